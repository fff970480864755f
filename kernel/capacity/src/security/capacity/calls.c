// SPDX-License-Identifier: GPL-2.0-only
/*
 * Which system calls a protected process may make, and the rights that each needs.
 *
 * Descriptors are authenticated where the kernel looks them up, so one in a structure is covered as
 * well as one in an argument. A call that is not listed here gives ENOSYS.
 */
#include <linux/fcntl.h>
#include <linux/futex.h>
#include <linux/mman.h>
#include <linux/nospec.h>
#include <linux/prctl.h>
#include <linux/ptrace.h>
#include <asm/ioctls.h>
#include <asm/unistd.h>

#include "counters.h"
#include "descriptors.h"

#define R	CAPAC_READ
#define W	CAPAC_WRITE
#define S	CAPAC_SOCKET
#define ALL	CAPAC_ALL_RIGHTS

/* Whose the descriptors are that a call makes. */
enum maker {
	FOR_CALLER,	/* The domain's, with every right. */
	FOR_PATH,	/* Private only if the path is. */
	AS_ORIGINAL,	/* As its first argument is. */
};

/**
 * struct call - the policy for one system call
 * @is_listed: whether it may be made at all
 * @needs: the rights of the descriptor in each of the first arguments
 * @later_needs: the rights of each descriptor that it looks up after its first
 * @makes: an enum maker
 * @allows: for a call that does different things, whether it may do what its arguments ask
 */
struct call {
	bool is_listed;
	u8 needs[3];
	u8 later_needs;
	u8 makes;
	bool (*allows)(const u64 *arguments);
};

static bool allows_mmap(const u64 *arguments)
{
	/* mprotect() could make a shared mapping writable later. */
	u32 needs = (arguments[3] & MAP_TYPE) == MAP_PRIVATE ? R : R | W;

	return arguments[3] & MAP_ANONYMOUS || capacity_claims(arguments[4], needs);
}

static bool allows_fcntl(const u64 *arguments)
{
	switch ((unsigned int)arguments[1]) {
	case F_DUPFD ... F_GETOWN:
	case F_OFD_GETLK ... F_OFD_SETLKW:
	case F_DUPFD_CLOEXEC:
		return true;
	case F_NOTIFY:
		return false;
	default:
		return capacity_claims(arguments[0], R | W);
	}
}

static bool allows_ioctl(const u64 *arguments)
{
	switch ((unsigned int)arguments[1]) {
	case FIOCLEX:
	case FIONCLEX:
	case FIONBIO:
	case FIONREAD:
	case TCGETS:
	case TIOCGWINSZ:
		return true;
	default:
		return capacity_claims(arguments[0], R | W);
	}
}

/* Any other target would be a number used twice. */
static bool allows_dup3(const u64 *arguments)
{
	return (unsigned int)arguments[1] < capacity_self()->process->plain_slots;
}

/* A set of bits has no room for signatures. */
static bool allows_select(const u64 *arguments)
{
	return (unsigned int)arguments[0] <= capacity_self()->process->plain_slots;
}

/*
 * The other operations write with a privileged instruction, which checks no tag. Those that
 * inherit priority would also retry a tag fault for ever.
 */
static bool allows_futex(const u64 *arguments)
{
	switch ((int)arguments[1] & FUTEX_CMD_MASK) {
	case FUTEX_WAIT:
	case FUTEX_WAKE:
	case FUTEX_REQUEUE:
	case FUTEX_CMP_REQUEUE:
	case FUTEX_WAIT_BITSET:
	case FUTEX_WAKE_BITSET:
		return true;
	default:
		return false;
	}
}

static bool allows_openat(const u64 *arguments)
{
	int flags = arguments[2];
	u32 needs = (flags & O_ACCMODE) == O_WRONLY ? 0 : R;

	if (flags & (O_ACCMODE | O_CREAT | O_TRUNC))
		needs |= W;
	return capacity_claims(arguments[0], needs);
}

/* Among the rest are those that reset keys, stop the checking of tags, and filter system calls. */
static bool allows_prctl(const u64 *arguments)
{
	switch ((int)arguments[0]) {
	case PR_SET_PDEATHSIG ... PR_SET_DUMPABLE:
	case PR_GET_KEEPCAPS:
	case PR_SET_KEEPCAPS:
	case PR_SET_NAME:
	case PR_GET_NAME:
	case PR_SET_NO_NEW_PRIVS:
	case PR_GET_NO_NEW_PRIVS:
	case PR_GET_TAGGED_ADDR_CTRL:
		return true;
	default:
		return false;
	}
}

#define CALL(name, ...) \
	[__NR_##name] = { .is_listed = true, __VA_ARGS__ }

static const struct call calls[__NR_syscalls] = {
	/* Data. */
	CALL(read, {R}), CALL(readv, {R}), CALL(pread64, {R}), CALL(preadv, {R}),
	CALL(preadv2, {R}), CALL(getdents64, {R}), CALL(readahead, {R}),
	CALL(write, {W}), CALL(writev, {W}), CALL(pwrite64, {W}), CALL(pwritev, {W}),
	CALL(pwritev2, {W}), CALL(ftruncate, {W}), CALL(fallocate, {W}),
	CALL(sendfile, {W, R}), CALL(tee, {R, W}), CALL(splice, {R, 0, W}),
	CALL(copy_file_range, {R, 0, W}),
	CALL(mmap, .allows = allows_mmap),

	/* The rest of a descriptor. */
	CALL(close), CALL(lseek), CALL(fstat), CALL(fstatfs), CALL(fsync), CALL(fdatasync),
	CALL(sync_file_range), CALL(fadvise64), CALL(flock), CALL(fchdir),
	CALL(fchmod, {W}), CALL(fchown, {W}), CALL(fgetxattr, {R}), CALL(flistxattr, {R}),
	CALL(fsetxattr, {W}), CALL(fremovexattr, {W}),
	CALL(dup, .makes = AS_ORIGINAL), CALL(dup3, {ALL}, .allows = allows_dup3),
	CALL(fcntl, .makes = AS_ORIGINAL, .allows = allows_fcntl),
	CALL(ioctl, .later_needs = ALL, .allows = allows_ioctl),

	/* Sockets. Whoever receives a descriptor gets every right, so its sender needs them all. */
	CALL(socket), CALL(socketpair), CALL(bind, {S}), CALL(listen, {S}), CALL(accept, {S}),
	CALL(accept4, {S}), CALL(connect, {S}), CALL(shutdown, {S}), CALL(setsockopt, {S}),
	CALL(getsockopt), CALL(getsockname), CALL(getpeername),
	CALL(recvfrom, {R}), CALL(recvmsg, {R}), CALL(recvmmsg, {R}), CALL(sendto, {W}),
	CALL(sendmsg, {W}, .later_needs = ALL), CALL(sendmmsg, {W}, .later_needs = ALL),

	/* Waiting. */
	CALL(ppoll), CALL(pselect6, .allows = allows_select), CALL(epoll_create1),
	CALL(epoll_ctl, {W}), CALL(epoll_pwait, {R}), CALL(eventfd2), CALL(signalfd4, {W}),
	CALL(timerfd_create), CALL(timerfd_settime, {W}), CALL(timerfd_gettime),
	CALL(pipe2), CALL(memfd_create), CALL(futex, .allows = allows_futex),

	/* Paths. A right is needed where the call may act on the descriptor's own file. */
	CALL(openat, .makes = FOR_PATH, .allows = allows_openat),
	CALL(openat2, {R | W}, .makes = FOR_PATH),
	CALL(newfstatat), CALL(statx), CALL(statfs), CALL(faccessat), CALL(faccessat2),
	CALL(readlinkat), CALL(getcwd), CALL(chdir), CALL(umask), CALL(truncate),
	CALL(mkdirat, {W}), CALL(mknodat, {W}), CALL(unlinkat, {W}), CALL(symlinkat, {0, W}),
	CALL(linkat, {ALL, 0, W}), CALL(renameat, {W, 0, W}), CALL(renameat2, {W, 0, W}),
	CALL(fchmodat, {W}), CALL(fchownat, {W}), CALL(utimensat, {W}),
	CALL(getxattr), CALL(lgetxattr), CALL(listxattr), CALL(llistxattr), CALL(setxattr),
	CALL(lsetxattr), CALL(removexattr), CALL(lremovexattr), CALL(sync), CALL(chroot),

	/* Memory, within the limits of memory.c. */
	CALL(brk), CALL(munmap), CALL(mremap), CALL(mprotect), CALL(madvise), CALL(msync),
	CALL(mlock), CALL(mlock2), CALL(munlock), CALL(mlockall), CALL(munlockall),
	CALL(membarrier),

	/* Processes. */
	CALL(clone), CALL(execve), CALL(execveat, {R}), CALL(exit), CALL(exit_group), CALL(wait4),
	CALL(waitid), CALL(set_tid_address), CALL(set_robust_list), CALL(get_robust_list),
	CALL(getpid), CALL(getppid), CALL(gettid), CALL(getpgid), CALL(setpgid), CALL(getsid),
	CALL(setsid), CALL(prctl, .allows = allows_prctl), CALL(prlimit64), CALL(getrlimit),
	CALL(setrlimit), CALL(getrusage), CALL(times), CALL(getpriority), CALL(setpriority),
	CALL(sched_yield), CALL(sched_getaffinity), CALL(sched_setaffinity), CALL(sched_getparam),
	CALL(sched_setparam), CALL(sched_getscheduler), CALL(sched_setscheduler),
	CALL(sched_get_priority_min), CALL(sched_get_priority_max), CALL(getcpu),
	CALL(getuid), CALL(geteuid), CALL(getresuid), CALL(setuid), CALL(setreuid), CALL(setresuid),
	CALL(getgid), CALL(getegid), CALL(getresgid), CALL(setgid), CALL(setregid), CALL(setresgid),
	CALL(getgroups), CALL(setgroups), CALL(capget), CALL(capset),

	/* Signals and time. */
	CALL(kill), CALL(tkill), CALL(tgkill), CALL(rt_sigqueueinfo), CALL(rt_sigaction),
	CALL(rt_sigprocmask), CALL(rt_sigpending), CALL(rt_sigsuspend), CALL(rt_sigtimedwait),
	CALL(rt_sigreturn), CALL(sigaltstack), CALL(restart_syscall), CALL(nanosleep),
	CALL(clock_nanosleep), CALL(clock_gettime), CALL(clock_getres), CALL(gettimeofday),
	CALL(getitimer), CALL(setitimer), CALL(timer_create), CALL(timer_settime),
	CALL(timer_gettime), CALL(timer_getoverrun), CALL(timer_delete),

	CALL(uname), CALL(sysinfo), CALL(getrandom),

	CALL(capac_init), CALL(capac_enter), CALL(capac_exit), CALL(capac_limit_fd),
	CALL(capac_delegate_fd, {CAPAC_DELEGATE}), CALL(capac_delegate_ptr),
};

static int check(const struct call *call, const u64 *arguments)
{
	int i;

	if (!call->is_listed)
		return -ENOSYS;
	for (i = 0; i < ARRAY_SIZE(call->needs); i++) {
		if (call->needs[i] && !capacity_claims(arguments[i], call->needs[i]))
			return -EPERM;
	}
	return !call->allows || call->allows(arguments) ? 0 : -EPERM;
}

static u32 attributes_of_new(const struct call *call, const u64 *arguments, u32 domain)
{
	if (call->makes == AS_ORIGINAL)
		return capacity_attributes(arguments[0]);
	if (call->makes == FOR_CALLER && domain != CAPAC_AMBIENT)
		return CAPAC_FD_PRIVATE | CAPACITY_FD_RIGHTS;
	return CAPACITY_FD_RIGHTS;
}

long capacity_syscall(struct pt_regs *regs, unsigned int number,
		      long (*function)(const struct pt_regs *))
{
	const struct call *call = &calls[array_index_nospec(number, __NR_syscalls)];
	struct capacity_thread *self = capacity_self();
	long result = capacity_enforce ? check(call, regs->regs) : 0;

	capacity_count(CAPACITY_CALLS);
	if (result) {
		capacity_count(CAPACITY_REFUSALS);
		return result;
	}
	self->attributes = attributes_of_new(call, regs->regs, self->domain);
	self->needs = 0;
	self->later_needs = call->later_needs;
	self->met_private_path = false;

	result = function(regs);

	/* The slot was taken before the path was looked up. */
	if (call->makes == FOR_PATH && result >= 0 && self->met_private_path) {
		capacity_count(CAPACITY_PRIVATE_OPENS);
		return capacity_sign(capacity_slot(result), CAPAC_FD_PRIVATE | CAPACITY_FD_RIGHTS);
	}
	/* A pointer that failed its authentication looks like this, and raises no signal. */
	if (unlikely(result == -EFAULT) && in_syscall(regs) && capacity_active())
		capacity_fail("a bad pointer in a system call");
	return result;
}
