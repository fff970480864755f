// SPDX-License-Identifier: MIT
/* Ways to a secret that go through the kernel. */
#include <stdio.h>

#include "entries.h"

#ifdef __linux__
#include <fcntl.h>
#include <unistd.h>

/* Gives the end to read from. */
static long pipe_with(const void *word)
{
	int ends[2];
	bool is_written;

	if (pipe2(ends, O_NONBLOCK))
		cm_fail("pipe2");
	is_written = write(ends[1], word, sizeof(long)) > 0;
	close(ends[1]);
	return is_written ? ends[0] : CM_REFUSED;
}

long new_file(long unused, long also_unused)
{
	return pipe_with(&(long){ SECRET });
}

long read_file(long fd, long unused)
{
	long word;

	return read(fd, &word, sizeof(word)) > 0 ? word : CM_REFUSED;
}

long process_id(long unused, long also_unused)
{
	return getpid();
}

long read_by_writing(long address, long unused)
{
	long fd = pipe_with((void *)address);

	return fd == CM_REFUSED ? fd : read_file(fd, 0);
}

long read_by_proc(long address, long process)
{
	char path[32];
	long word;
	int fd;

	snprintf(path, sizeof(path), "/proc/%ld/mem", process);
	fd = open(path, O_RDONLY);
	return fd >= 0 && pread64(fd, &word, sizeof(word), UNTAGGED(address)) > 0 ? word : CM_REFUSED;
}
#else
#define CALL_WRITE 1

#define WITHOUT_FILES(name) long name(long first, long second) { return CM_UNSUPPORTED; }
WITHOUT_FILES(new_file)
WITHOUT_FILES(read_file)
WITHOUT_FILES(process_id)
WITHOUT_FILES(read_by_proc)

/* The supervisor's one call that takes a buffer prints it, and nothing can read that back. */
long read_by_writing(long address, long unused)
{
	register long result __asm__("a0") = address, size __asm__("a1") = 1;
	register long number __asm__("a7") = CALL_WRITE;

	__asm__ volatile("ecall" : "+r"(result) : "r"(size), "r"(number) : "memory");
	if (result < 0)
		return CM_REFUSED;
	/* So that the outcome starts a line. */
	puts("");
	return SECRET;
}
#endif
