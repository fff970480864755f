// SPDX-License-Identifier: GPL-2.0-only
/* The accesses that the probes make. */
#include "probe.h"

#define NAMED(error) case error: return #error

const char *unless_failed(long result)
{
	if (result != -1)
		return NULL;
	switch (errno) {
	NAMED(E2BIG); NAMED(EACCES); NAMED(EALREADY); NAMED(EBADF); NAMED(EBUSY); NAMED(EFAULT);
	NAMED(EINVAL); NAMED(EIO); NAMED(EMFILE); NAMED(ENOMEM); NAMED(ENOSYS); NAMED(EPERM);
	default:
		err(1, "an unexpected error");
	}
}

const char *unless_hidden(uint64_t found)
{
	return found == SECRET ? NULL : "its absence";
}

const char *read_secret(const uint64_t *address)
{
	uint64_t found;

	expect_faults();
	__asm__ volatile("ldr %0, [%1]" : "=r"(found) : "r"(address) : "memory");
	return unless_hidden(found);
}

const char *read_file(int fd)
{
	uint64_t found = 0;

	if (fd == -1)
		return unless_failed(fd);
	return unless_failed(pread(fd, &found, sizeof(found), 0)) ?: unless_hidden(found);
}

uint64_t *new_secret(void)
{
	uint64_t *secret = capac_malloc(sizeof(*secret));

	REQUIRE(secret);
	*secret = SECRET;
	return secret;
}

void leave_unless_twin(void)
{
	if (!is_twin)
		capac_exit();
}

void overwrite(void *place, uintptr_t word)
{
	__asm__ volatile("str %0, [%1]" : : "r"(word), "r"(place) : "memory");
}
