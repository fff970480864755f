// SPDX-License-Identifier: GPL-2.0-only
/* Each way in which the kernel reads user memory, and each kind of call that it does so in. */
#include <sys/uio.h>

#include "scenario.h"

static void fill_shorter_string(uint8_t *bytes, size_t size, bool is_new)
{
	memset(bytes, 'a', size);
	bytes[size - (is_new ? 9 : 1)] = '\0';
}

static void fill_zeros_first(uint8_t *bytes, size_t size, bool is_new)
{
	memset(bytes, 0, size);
	bytes[size - 1] = is_new;
}

static void fill_iovecs(uint8_t *bytes, size_t size, bool is_new)
{
	for (size_t i = 0; i < size / sizeof(struct iovec); i++)
		((struct iovec *)bytes)[i] = (struct iovec){ NULL, 1 + is_new };
}

const struct probe reader_probes[] = {
	SCENARIO("copy-from-user", .reader = TEST_MIDAS_COPY),
	SCENARIO("copy-from-user-unchecked", .reader = TEST_MIDAS_COPY_UNCHECKED),
	SCENARIO("copy-struct-from-user", .reader = TEST_MIDAS_COPY_STRUCT),
	SCENARIO("copy-in-user", .reader = TEST_MIDAS_COPY_IN_USER),
	SCENARIO("get-user", .reader = TEST_MIDAS_GET_USER),
	SCENARIO("get-user-unchecked", .reader = TEST_MIDAS_GET_USER_UNCHECKED),
	SCENARIO("get-user-unsafe", .reader = TEST_MIDAS_GET_USER_UNSAFE),
	SCENARIO("strncpy-from-user", .reader = TEST_MIDAS_STRNCPY, .spans_pages = true),
	SCENARIO("strnlen-user", .reader = TEST_MIDAS_STRNLEN, .fill = fill_shorter_string),
	SCENARIO("check-zeroed-user", .reader = TEST_MIDAS_CHECK_ZEROED, .fill = fill_zeros_first),
	SCENARIO("iovecs", .reader = TEST_MIDAS_IOVEC, .fill = fill_iovecs),
	SCENARIO("iterator", .reader = TEST_MIDAS_ITER),
	SCENARIO("iterator-atomic", .reader = TEST_MIDAS_ITER_ATOMIC),
	SCENARIO("iterator-nocache", .reader = TEST_MIDAS_ITER_NOCACHE),
	SCENARIO("iterator-flushcache", .reader = TEST_MIDAS_ITER_FLUSHCACHE),
	SCENARIO("iterator-checksum", .reader = TEST_MIDAS_ITER_CHECKSUM),

	SCENARIO("entry-seccomp", .entry = BY_FILTERED_IOCTL),
	SCENARIO("write-payload", .entry = BY_WRITE, .reader = TEST_MIDAS_ITER_ATOMIC),
	SCENARIO("pwritev-payload", .entry = BY_PWRITEV, .reader = TEST_MIDAS_ITER),
	SCENARIO("writev-iovecs", .entry = BY_WRITEV, .reader = TEST_MIDAS_IOVEC,
		 .fill = fill_iovecs),
	{}
};
