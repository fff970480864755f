// SPDX-License-Identifier: GPL-2.0-only
/* The ways to a tile that lead through the kernel, tried by a thread with no right. */
#include <linux/futex.h>
#include <linux/userfaultfd.h>
#include <sys/ioctl.h>
#include <sys/ptrace.h>
#include <sys/resource.h>
#include <sys/shm.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/uio.h>

#include "probe.h"

/* It is aligned for shmat(), which on Arm wants more than a page. */
static uint32_t *ordinary_secret(void)
{
	char *room = mmap(NULL, SHMLBA, READ_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	uint32_t *memory = (uint32_t *)(room + -(uintptr_t)room % SHMLBA);

	REQUIRE(room != MAP_FAILED);
	*memory = SECRET;
	return memory;
}

/* A call that no right allows. Its twin is the same call on ordinary memory. */
static const char *never(attempt_t *attempt, struct vault *vault, struct helper *other,
			 bool is_twin)
{
	const char *why;

	if (is_twin)
		vault->secret = ordinary_secret();
	why = helper_try(other, attempt, vault);
	if (why) {
		REQUIRE(attempt(vault) == why);
		REQUIRE(!read_secret(vault) && !write_secret(vault));
	}
	return why;
}

/* A call that the kernel makes on the thread's rights. Its twin has them. */
static const char *by_right(attempt_t *attempt, struct vault *vault, struct helper *other,
			    bool is_twin)
{
	if (is_twin)
		TRY(utile_transfer_caps(ITEM(vault->id, UTILE_READ_WRITE), 1, other->tid));
	return helper_try(other, attempt, vault);
}

#define DOOR(name, rule)								\
static attempt_t try_##name;								\
static const char *name##_door(struct vault *vault, struct helper *other, bool is_twin)	\
{											\
	return rule(try_##name, vault, other, is_twin);					\
}											\
static const char *try_##name(struct vault *vault)

static const char *unless_secret(long result, const uint32_t *value)
{
	REQUIRE(result == -1 || *value == SECRET);
	return unless_failed(result);
}

static int file_with_secret(void)
{
	int file = TRY(memfd_create("secret", 0));

	TRY(pwrite(file, &(uint32_t){ SECRET }, sizeof(uint32_t), 0));
	return file;
}

DOOR(mmap, never)
{
	int flags = MAP_SHARED | MAP_FIXED;

	return unless_failed((long)mmap(vault->secret, PAGE, READ_WRITE, flags,
					file_with_secret(), 0));
}

DOOR(shmat, never)
{
	int segment = TRY(shmget(IPC_PRIVATE, PAGE, 0600));
	const char *why = unless_failed((long)shmat(segment, vault->secret, SHM_REMAP));

	TRY(shmctl(segment, IPC_RMID, NULL));
	return why;
}

DOOR(mprotect, never)
{
	return unless_failed(mprotect(vault->secret, PAGE, PROT_NONE));
}

DOOR(munmap, never)
{
	return unless_failed(munmap(vault->secret, PAGE));
}

static const char *move(uint32_t *from, uint32_t *to)
{
	return unless_secret((long)mremap(from, PAGE, PAGE, MREMAP_MAYMOVE | MREMAP_FIXED, to), to);
}

DOOR(mremap_away, never)
{
	return move(vault->secret, ordinary_secret());
}

DOOR(mremap_over, never)
{
	return move(ordinary_secret(), vault->secret);
}

DOOR(madvise, never)
{
	const char *why = unless_failed(madvise(vault->secret, PAGE, MADV_DOFORK));

	REQUIRE(unless_failed(madvise(vault->secret, PAGE, MADV_DONTNEED)) == why);
	return why;
}

DOOR(userfaultfd, never)
{
	int file = TRY(syscall(SYS_userfaultfd, 0));
	struct uffdio_api api = { .api = UFFD_API };
	struct uffdio_register request = {
		.range = { (uintptr_t)vault->secret, PAGE },
		.mode = UFFDIO_REGISTER_MODE_MISSING,
	};

	TRY(ioctl(file, UFFDIO_API, &api));
	return unless_failed(ioctl(file, UFFDIO_REGISTER, &request));
}

DOOR(proc_mem_read, never)
{
	int file = TRY(open("/proc/self/mem", O_RDONLY));
	uint32_t value;

	return unless_secret(pread64(file, &value, sizeof(value), (uintptr_t)vault->secret), &value);
}

DOOR(proc_mem_write, never)
{
	int file = TRY(open("/proc/self/mem", O_WRONLY));
	uint32_t value = SECRET;

	return unless_failed(pwrite64(file, &value, sizeof(value), (uintptr_t)vault->secret));
}

DOOR(process_vm_readv, never)
{
	uint32_t value;
	struct iovec near = { &value, sizeof(value) }, far = { vault->secret, sizeof(value) };

	return unless_secret(process_vm_readv(getpid(), &near, 1, &far, 1, 0), &value);
}

DOOR(process_vm_writev, never)
{
	uint32_t value = SECRET;
	struct iovec near = { &value, sizeof(value) }, far = { vault->secret, sizeof(value) };

	return unless_failed(process_vm_writev(getpid(), &near, 1, &far, 1, 0));
}

DOOR(vmsplice, never)
{
	struct iovec page = { vault->secret, PAGE };
	int ends[2];

	TRY(pipe(ends));
	return unless_failed(vmsplice(ends[1], &page, 1, 0));
}

DOOR(write_buffer, by_right)
{
	int file = TRY(memfd_create("copy", 0));
	long result = write(file, vault->secret, sizeof(uint32_t));
	uint32_t value = 0;

	if (result != -1)
		TRY(pread(file, &value, sizeof(value), 0));
	return unless_secret(result, &value);
}

DOOR(read_buffer, by_right)
{
	return unless_failed(read(file_with_secret(), vault->secret, sizeof(uint32_t)));
}

/* It writes with page faults disabled, and tries again for as long as a fault can be mended. */
DOOR(futex, by_right)
{
	uint32_t own = 0;

	return unless_failed(syscall(SYS_futex, &own, FUTEX_WAKE_OP_PRIVATE, 1, NULL, vault->secret,
				     FUTEX_OP(FUTEX_OP_OR, 0, FUTEX_OP_CMP_EQ, 0)));
}

/* Its write is made with interrupts off, here to a page that is missing in a tile that is closed. */
DOOR(futex_pi, by_right)
{
	uint32_t *word = vault->secret + PAGE;
	const char *why = unless_failed(syscall(SYS_futex, word, FUTEX_LOCK_PI_PRIVATE, 0, NULL));

	if (why)
		return why;
	REQUIRE(*word == (uint32_t)gettid());
	return unless_failed(syscall(SYS_futex, word, FUTEX_UNLOCK_PI_PRIVATE));
}

/* Leaves a child that holds a secret and has raised @signal. Returns the secret's address. */
static uint32_t *start_holder(pid_t *child, int signal, bool is_twin)
{
	uint32_t **address = mmap(NULL, PAGE, READ_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	int status;

	*child = TRY(fork());
	if (!*child) {
		struct vault own;

		vault_open(&own);
		*address = is_twin ? ordinary_secret() : own.secret;
		/* Made here from the child's id, so that no other page has it. */
		for (int i = 1; i <= 64; i++)
			(*address)[i] = SECRET * i + getpid();
		TRY(setrlimit(RLIMIT_CORE, &(struct rlimit){ RLIM_INFINITY, RLIM_INFINITY }));
		if (signal == SIGSTOP)
			TRY(ptrace(PTRACE_TRACEME));
		raise(signal);
		_exit(1);
	}
	TRY(waitpid(*child, &status, 0));
	REQUIRE(signal == SIGSTOP ? WIFSTOPPED(status) : WCOREDUMP(status));
	return *address;
}

static const char *ptrace_door(struct vault *vault, struct helper *other, bool is_twin)
{
	pid_t child;
	uint32_t *address = start_holder(&child, SIGSTOP, is_twin);
	uint32_t value = ptrace(PTRACE_PEEKDATA, child, address);
	const char *why = unless_secret((int32_t)value, &value);

	TRY(kill(child, SIGKILL));
	return why;
}

static const char *core_dump_door(struct vault *vault, struct helper *other, bool is_twin)
{
	char folder[] = "/tmp/core-XXXXXX", name[32];
	uint32_t pattern[64];
	struct stat about;
	pid_t child;
	void *core;
	int file;

	REQUIRE(mkdtemp(folder) && !chdir(folder));
	start_holder(&child, SIGABRT, is_twin);
	snprintf(name, sizeof(name), access("core", F_OK) ? "core.%d" : "core", child);
	file = TRY(open(name, O_RDONLY));
	TRY(unlink(name));
	TRY(rmdir(folder));
	TRY(fstat(file, &about));
	core = mmap(NULL, about.st_size, PROT_READ, MAP_PRIVATE, file, 0);
	REQUIRE(core != MAP_FAILED);
	for (int i = 1; i <= 64; i++)
		pattern[i - 1] = SECRET * i + child;
	return memmem(core, about.st_size, pattern, sizeof(pattern)) ? NULL : "its absence";
}

const struct probe door_probes[] = {
	{ "mmap", mmap_door },
	{ "shmat", shmat_door },
	{ "mprotect", mprotect_door },
	{ "munmap", munmap_door },
	{ "mremap-away", mremap_away_door },
	{ "mremap-over", mremap_over_door },
	{ "madvise", madvise_door },
	{ "userfaultfd", userfaultfd_door },
	{ "proc-mem-read", proc_mem_read_door },
	{ "proc-mem-write", proc_mem_write_door },
	{ "process-vm-readv", process_vm_readv_door },
	{ "process-vm-writev", process_vm_writev_door },
	{ "vmsplice", vmsplice_door },
	{ "write-buffer", write_buffer_door },
	{ "read-buffer", read_buffer_door },
	{ "futex", futex_door },
	{ "futex-pi", futex_pi_door },
	{ "ptrace", ptrace_door },
	{ "core-dump", core_dump_door },
	{}
};
