// SPDX-License-Identifier: GPL-2.0-only
/* Small services of the guest. */
#include <sched.h>
#include <stdarg.h>

#include "probe.h"

/* With one processor, everything stays on it. */
void run_on_cpu(int cpu)
{
	cpu_set_t set;

	CPU_ZERO(&set);
	CPU_SET(cpu % sysconf(_SC_NPROCESSORS_ONLN), &set);
	TRY(sched_setaffinity(0, sizeof(set), &set));
}

bool is_hybrid(void)
{
	int fd = TRY(open("/proc/cmdline", O_RDONLY));
	char arguments[PAGE] = "";

	TRY(read(fd, arguments, sizeof(arguments) - 1));
	close(fd);
	return !strstr(arguments, "midas=pages") && !strstr(arguments, "midas=off");
}

/* The file stays open, since reading its path would count. */
long read_counter(const char *name)
{
	static int fd;
	char text[512] = "\n", key[64], *line;

	if (!fd)
		fd = TRY(open("/proc/midas", O_RDONLY));
	TRY(pread(fd, text + 1, sizeof(text) - 2, 0));
	snprintf(key, sizeof(key), "\n%s ", name);
	line = strstr(text, key);
	if (!line)
		errx(1, "/proc/midas has no counter %s", name);
	return atol(line + strlen(key));
}

void write_text(const char *path, const char *format, ...)
{
	int fd = open(path, O_WRONLY);
	va_list arguments;

	va_start(arguments, format);
	if (fd < 0 || vdprintf(fd, format, arguments) < 0)
		err(1, "%s", path);
	va_end(arguments);
	close(fd);
}

void *map_memory(void *address, size_t size, int protection, int flags, int fd)
{
	flags |= (fd < 0 ? MAP_ANONYMOUS : 0) | (address ? MAP_FIXED : 0);
	return (void *)TRY(mmap(address, size, protection, flags, fd, 0));
}

void *map_private(size_t size)
{
	return map_memory(NULL, size, READ_WRITE, MAP_PRIVATE, -1);
}

void reap(pid_t child)
{
	int status;

	TRY(waitpid(child, &status, 0));
	if (status)
		errx(1, "a child ended with status %#x", status);
}

/* In this thread; 0 for none. It needs CONFIG_FAULT_INJECTION. */
void fail_nth_allocation(int nth)
{
	static __thread int fd;

	if (!fd)
		fd = TRY(open("/proc/thread-self/fail-nth", O_WRONLY));
	/* Disarming may itself be hit. */
	while (write(fd, &"0123456789"[nth], 1) < 0)
		if (errno != ENOMEM && errno != EFAULT)
			err(1, "fail-nth");
}
