// SPDX-License-Identifier: GPL-2.0-only
/* The kernel does not reach private memory for another domain. */
#include <sys/resource.h>
#include <sys/stat.h>

#include "probe.h"

/* The address of a private secret, or for a twin of an ambient one. */
static uintptr_t secret_address(void)
{
	uint64_t *secret;

	if (is_twin) {
		secret = (uint64_t *)TRY(mmap(NULL, 1, PROT_READ | PROT_WRITE,
					      MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
		*secret = SECRET;
		return (uintptr_t)secret;
	}
	capac_enter(OWNER, 0);
	secret = new_secret();
	capac_exit();
	return (uintptr_t)secret;
}

static const char *write_out(uintptr_t address)
{
	int fd = TRY(memfd_create("copy", 0));

	return unless_failed(write(fd, (void *)address, sizeof(uint64_t))) ?: read_file(fd);
}

static const char *tagged_buffer(void)
{
	return write_out(secret_address());
}

static const char *untagged_buffer(void)
{
	return write_out(ADDRESS(secret_address()));
}

static const char *read_into(void)
{
	int fd = TRY(open(PUBLIC_FILE, O_RDONLY));

	return unless_failed(read(fd, (void *)ADDRESS(secret_address()), sizeof(uint64_t)));
}

static const char *proc_mem(void)
{
	int fd = TRY(open("/proc/self/mem", O_RDONLY));
	uint64_t found;

	return unless_failed(pread(fd, &found, sizeof(found), ADDRESS(secret_address()))) ?:
	       unless_hidden(found);
}

static const char *unlisted_call(void)
{
	uint64_t found;
	uintptr_t to[] = { (uintptr_t)&found, 8 }, from[] = { ADDRESS(secret_address()), 8 };

	if (is_twin)
		return proc_mem();
	return unless_failed(syscall(SYS_process_vm_readv, (long)getpid(), to, 1L, from, 1L, 0L)) ?:
	       unless_hidden(found);
}

/* A program that it starts is not monitored, and may be root. */
static const char *traced_by_child(void)
{
	char command[128];
	int status;

	snprintf(command, sizeof(command), "true 2>/dev/null </proc/%d/%s", getpid(),
		 is_twin ? "status" : "mem");
	status = TRY(system(command));
	return status ? "a refusal" : NULL;
}

static const char *priority_futex(void)
{
	enum { WAKE = 129, TRYLOCK_PI = 136 };
	uint32_t *word = (uint32_t *)secret_address() + 4;

	return unless_failed(syscall(SYS_futex, word, is_twin ? WAKE : TRYLOCK_PI, 0L, NULL));
}

static const char *unmapped(void)
{
	return unless_failed(munmap(PAGE_OF(secret_address()), 1));
}

static const char *mapped_over(void)
{
	return unless_failed((long)mmap(PAGE_OF(secret_address()), 1, PROT_READ | PROT_WRITE,
					MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0));
}

static const char *discarded(void)
{
	return unless_failed(madvise(PAGE_OF(secret_address()), 1, MADV_DONTNEED));
}

static const char *core_dump(void)
{
	const uint64_t mark[] = { SECRET, getpid() };
	const char *core;
	struct stat status;
	int fd;

	if (!TRY(fork())) {
		uint64_t *secret = (uint64_t *)secret_address();

		secret[2] = ~mark[0];
		secret[3] = ~mark[1];
		TRY(setrlimit(RLIMIT_CORE, &(struct rlimit){ RLIM_INFINITY, RLIM_INFINITY }));
		abort();
	}
	wait(NULL);
	fd = TRY(open("core", O_RDONLY));
	TRY(fstat(fd, &status));
	core = (const char *)TRY(mmap(NULL, status.st_size, PROT_READ, MAP_PRIVATE, fd, 0));
	for (off_t at = 0; (at = lseek(fd, at, SEEK_DATA)) >= 0; at += 4096) {
		const uint64_t *words = (const uint64_t *)(core + at);

		for (int i = 0; i < 4096 / 8 - 3; i++) {
			if (words[i] == SECRET && words[i + 2] == ~mark[0] && words[i + 3] == ~mark[1])
				return NULL;
		}
	}
	return "its absence";
}

const struct probe door_probes[] = {
	{ "tagged-buffer", tagged_buffer },
	{ "untagged-buffer", untagged_buffer },
	{ "read-into", read_into },
	{ "proc-mem", proc_mem },
	{ "unlisted-call", unlisted_call },
	{ "traced-by-child", traced_by_child },
	{ "priority-futex", priority_futex },
	{ "unmapped", unmapped },
	{ "mapped-over", mapped_over },
	{ "discarded", discarded },
	{ "core-dump", core_dump },
	{}
};
