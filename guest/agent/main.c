// SPDX-License-Identifier: MIT
/*
 * agent run FOLDER    Runs the step on standard input, once, and prints its result.
 * agent start FOLDER  The same, but leaves the result to a later `run`.
 * agent stop FOLDER   Ends that step.
 * agent emulated      Succeeds on a processor that QEMU emulates.
 *
 * A step runs apart from the connection that asked for it, and holds a lock on
 * its folder. So after a drop, the same command waits for the same result.
 */
#define _GNU_SOURCE
#include <err.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>
#ifdef __x86_64__
#include <cpuid.h>
#endif

#include "agent.h"

static char *next_field(void)
{
	char *field = NULL;
	size_t room = 0;
	ssize_t size = getdelim(&field, &room, '\0', stdin);

	if (size <= 0 || field[size - 1])
		errx(1, "the step was cut short");
	return field;
}

/* Its variables go in our environment and never on the disk, since they may be secrets. */
static void read_step(struct step *step)
{
	char *field;

	step->timeout_ns = atoll(next_field());
	step->output_limit = atoll(next_field());
	CPU_ZERO(&step->cpus);
	for (char *cpu = strtok(next_field(), ","); cpu; cpu = strtok(NULL, ","))
		CPU_SET(atoi(cpu), &step->cpus);
	step->counters = next_field();
	step->directory = next_field();
	step->command = next_field();
	while (*(field = next_field()))
		putenv(field);
}

static int lock(const char *path, int mode)
{
	int fd = open(path, O_RDONLY | O_CLOEXEC);

	if (fd < 0 || flock(fd, mode))
		err(1, "locking %s", path);
	return fd;
}

static void detach(const struct step *step)
{
	FILE *started = fopen("pid", "we"), *result = fopen("draft", "we");
	int null = open("/dev/null", O_RDWR | O_CLOEXEC);
	pid_t pid;

	/* hold.sh waits for this lock before it undoes anything. */
	int running = lock("..", LOCK_SH);

	pid = started && result ? fork() : -1;
	if (pid < 0)
		err(1, "starting the step");
	if (pid) {
		fprintf(started, "%d", pid);
		fclose(started);
		close(running);
		return;
	}
	setsid();
	for (int fd = 0; fd < 3; fd++)
		dup2(null, fd);
	step_run(step, result);
	_exit(fclose(result) || rename("draft", "result"));
}

static int run(const char *folder, int waits)
{
	static char chunk[1 << 16];
	struct step step;
	FILE *result;
	size_t size;
	int fd;

	read_step(&step);
	mkdir(folder, 0700);
	if (chdir(folder))
		err(1, "%s", folder);
	if (!waits && !access("pid", F_OK))
		return 0;
	fd = lock(".", LOCK_EX);
	if (access("pid", F_OK))
		detach(&step);
	close(fd);
	if (!waits)
		return 0;
	lock(".", LOCK_EX);

	result = fopen("result", "r");
	if (!result)
		errx(1, "the step left no result. Something killed it, or the disk is full.");
	while ((size = fread(chunk, 1, sizeof(chunk), result)))
		fwrite(chunk, 1, size, stdout);
	return fclose(stdout) != 0;
}

static int stop(const char *folder)
{
	FILE *started;
	int pid;

	/* Only while the lock is held is the number still the step's. */
	if (chdir(folder) || !flock(open(".", O_RDONLY), LOCK_EX | LOCK_NB))
		return 0;
	started = fopen("pid", "r");
	if (started && fscanf(started, "%d", &pid) == 1 && access("result", F_OK))
		kill(pid, SIGTERM);
	lock(".", LOCK_EX);
	return 0;
}

static int is_emulated(void)
{
	unsigned int vendor[4] = { 0 };

#ifdef __x86_64__
	__cpuid(0x40000000, vendor[3], vendor[0], vendor[1], vendor[2]);
#endif
	return !memcmp(vendor, "TCGTCGTCGTCG", 12);
}

int main(int argc, char **argv)
{
	if (argc == 3 && (!strcmp(argv[1], "run") || !strcmp(argv[1], "start")))
		return run(argv[2], !strcmp(argv[1], "run"));
	if (argc == 3 && !strcmp(argv[1], "stop"))
		return stop(argv[2]);
	if (argc == 2 && !strcmp(argv[1], "emulated"))
		return !is_emulated();
	errx(2, "usage: agent run|start|stop FOLDER | emulated");
}
