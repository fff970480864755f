// SPDX-License-Identifier: GPL-2.0-only
/* Running a script in one system call, while the probe goes on. */
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/uio.h>

#include "probe.h"

static int open_device(void)
{
	int fd = open("/dev/test_midas", O_RDWR);

	if (fd < 0)
		err(1, "/dev/test_midas, from the module test_midas");
	return fd;
}

void call_open(struct call *call, enum entry entry)
{
	*call = (struct call){ .device = open_device(), .entry = entry };
}

/* Returns the step's own buffer, which shares no page with anything. */
uint8_t *call_add(struct call *call, enum test_midas_op op, void *address, size_t size)
{
	size_t index = call->script.count++;

	if (index == TEST_MIDAS_MAX_STEPS)
		errx(1, "the script is too long");
	call->results[index] = size ? map_private(size) : NULL;
	call->script.steps[index] = (struct test_midas_step){
		.op = op,
		.size = size,
		.address = (uintptr_t)address,
		.result = (uintptr_t)call->results[index],
	};
	return call->results[index];
}

/* It allows everything, but sends this thread's calls along the entry's path for tracing. */
static void install_filter(void)
{
	struct sock_filter allow = BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW);
	struct sock_fprog program = { .len = 1, .filter = &allow };

	TRY(prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program));
}

static long enter(const struct call *call)
{
	static const struct iovec byte = { "", 1 };

	switch (call->entry) {
#ifdef __x86_64__
	case BY_INT80:
		return call_int80(IOCTL_32, call->device, TEST_MIDAS_RUN, NULL);
#endif
	case BY_WRITE:
		return write(call->device, "", 1);
	case BY_WRITEV:
		return writev(call->device, &byte, 1);
	case BY_PWRITEV:
		return pwritev(call->device, &byte, 1, 0);
	default:
		return ioctl(call->device, TEST_MIDAS_RUN);
	}
}

static void *run(void *argument)
{
	struct call *call = argument;

	run_on_cpu(1);
	if (call->entry == BY_FILTERED_IOCTL)
		install_filter();
	if (call->fail_nth)
		fail_nth_allocation(call->fail_nth);
	call->error = enter(call) < 0 ? errno : 0;
	if (call->fail_nth)
		fail_nth_allocation(0);
	return NULL;
}

void call_start(struct call *call)
{
	TRY(ioctl(call->device, TEST_MIDAS_LOAD, &call->script));
	errno = pthread_create(&call->thread, NULL, run, call);
	if (errno)
		err(1, "pthread_create");
}

/* Returns false if the call ended instead. */
bool call_await_pause(struct call *call)
{
	if (!ioctl(call->device, TEST_MIDAS_AWAIT_PAUSE))
		return true;
	if (errno != ECANCELED)
		err(1, "waiting for the call to pause");
	return false;
}

void call_resume(struct call *call)
{
	TRY(ioctl(call->device, TEST_MIDAS_RESUME));
}

/* Returns the call's errno. One that was not resumed in time had blocked its writer. */
int call_finish(struct call *call)
{
	pthread_join(call->thread, NULL);
	if (call->error == ETIMEDOUT)
		errx(1, "the writer was blocked while the call waited for it");
	return call->error;
}

void call_close(struct call *call)
{
	for (size_t i = 0; i < call->script.count; i++)
		if (call->results[i])
			munmap(call->results[i], call->script.steps[i].size);
	close(call->device);
}

int call_page_kind(void *address)
{
	int device = open_device();
	int kind = TRY(ioctl(device, TEST_MIDAS_PAGE_KIND, address));

	close(device);
	return kind;
}
