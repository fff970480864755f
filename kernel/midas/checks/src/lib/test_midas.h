/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The interface of /dev/test_midas. A test loads a script of steps, and one
 * system call runs it. A step reads user memory, or waits while the test
 * changes that memory.
 */
#ifndef _TEST_MIDAS_H
#define _TEST_MIDAS_H

#include <linux/ioctl.h>
#include <linux/types.h>

enum test_midas_op {
	/* Each of these reads @size bytes at @address, and leaves what it saw at @result. */
	TEST_MIDAS_COPY,
	TEST_MIDAS_COPY_UNCHECKED,
	TEST_MIDAS_COPY_STRUCT,
	TEST_MIDAS_COPY_IN_USER,
	TEST_MIDAS_GET_USER,
	TEST_MIDAS_GET_USER_UNCHECKED,
	TEST_MIDAS_GET_USER_UNSAFE,
	TEST_MIDAS_STRNCPY,
	TEST_MIDAS_STRNLEN,
	TEST_MIDAS_CHECK_ZEROED,
	TEST_MIDAS_IOVEC,
	TEST_MIDAS_ITER,
	TEST_MIDAS_ITER_ATOMIC,
	TEST_MIDAS_ITER_NOCACHE,
	TEST_MIDAS_ITER_FLUSHCACHE,
	TEST_MIDAS_ITER_CHECKSUM,
	/* Copies @size bytes from @result to @address. */
	TEST_MIDAS_PUT,
	/* Ends TEST_MIDAS_AWAIT_PAUSE, and waits for TEST_MIDAS_RESUME. */
	TEST_MIDAS_PAUSE,
};

#define TEST_MIDAS_MAX_SIZE	(64 * 1024)
#define TEST_MIDAS_MAX_STEPS	128

struct test_midas_step {
	__u32 op;
	__u32 size;
	__u64 address;
	__u64 result;
};

struct test_midas_script {
	__u64 count;
	struct test_midas_step steps[TEST_MIDAS_MAX_STEPS];
};

/* What TEST_MIDAS_PAGE_KIND returns. */
enum test_midas_page_kind {
	TEST_MIDAS_PAGE_ABSENT,
	TEST_MIDAS_PAGE_ORDINARY,
	TEST_MIDAS_PAGE_HUGE,
	TEST_MIDAS_PAGE_ZERO,
};

#define TEST_MIDAS_LOAD		_IOW('M', 0, struct test_midas_script)
/* Runs the script, and fails as its first failing step did. So does any write call. */
#define TEST_MIDAS_RUN		_IO('M', 1)
/* Fails with ECANCELED if the script ended instead. */
#define TEST_MIDAS_AWAIT_PAUSE	_IO('M', 2)
#define TEST_MIDAS_RESUME	_IO('M', 3)

/* These take an address. They hold its page for writing, as I/O in flight does. */
#define TEST_MIDAS_GET_PAGE	_IO('M', 4)
#define TEST_MIDAS_PIN_PAGE	_IO('M', 5)
/* Fills the held page with the given byte, and lets it go. */
#define TEST_MIDAS_FILL_PAGE	_IO('M', 6)

#define TEST_MIDAS_PAGE_KIND	_IO('M', 7)
#define TEST_MIDAS_DEDUPE_COUNT	_IO('M', 8)

#ifdef __KERNEL__
#include <linux/atomic.h>

/* From the test-only patch to fs/ioctl.c. */
extern atomic_long_t dedupe_differing_fetches;
#endif

#endif /* _TEST_MIDAS_H */
