// SPDX-License-Identifier: GPL-2.0-only
/* Bad arguments and limits, which are refused whether or not Capacity is enforced. */
#include <limits.h>
#include <sys/resource.h>

#include "probe.h"

#define SYS_capac_enter 601
#define SYS_capac_delegate_ptr 605
#define FAILS(call, error) REQUIRE((call) == -1 && errno == (error))

static const char *bad_argument(void)
{
	void *block = capac_malloc(64), *inside = (char *)block + 32, *plain = malloc(64);

	if (is_twin)
		return unless_failed(capac_delegate_ptr(&block, 64, CAPAC_DOMAINS - 1, 0));
	FAILS(capac_init(NULL), EALREADY);
	FAILS(capac_limit_fd(63, CAPAC_READ), EBADF);
	FAILS(capac_limit_fd(-1, CAPAC_READ), EBADF);
	FAILS(capac_limit_fd(1, ~0U), EINVAL);
	FAILS(capac_delegate_fd(1, CAPAC_DOMAINS, 0, 0), EINVAL);
	FAILS(capac_delegate_fd(1, -1, 0, 0), EINVAL);
	FAILS(capac_delegate_fd(1, CAPAC_AMBIENT, 1, 0), EINVAL);
	FAILS(capac_delegate_fd(1, OWNER, UINT_MAX, 0), EINVAL);
	FAILS(capac_delegate_ptr(&block, 65, OWNER, 0), EINVAL);
	FAILS(capac_delegate_ptr(&inside, 1, OWNER, 0), EINVAL);
	FAILS(capac_delegate_ptr(&plain, 1, OWNER, 0), EINVAL);
	FAILS(syscall(SYS_capac_delegate_ptr, plain, (long)OWNER, 0L, &plain), EINVAL);
	FAILS(syscall(SYS_capac_enter, (long)CAPAC_DOMAINS, 0L, 0L), EINVAL);
	return unless_failed(capac_delegate_ptr(&block, 64, CAPAC_AMBIENT, 0));
}

static const char *nested_entry(void)
{
	capac_enter(OWNER, 0);
	if (!is_twin)
		return unless_failed(syscall(SYS_capac_enter, (long)OTHER, 0L, 0L));
	capac_exit();
	capac_enter(OTHER, 0);
	return NULL;
}

static const char *huge_block(void)
{
	REQUIRE(!capac_malloc(SIZE_MAX));
	return unless_failed(capac_malloc(is_twin ? 1 << 20 : (1 << 30) - 64) ? 0 : -1);
}

/* The limit is on how many are open, and not on their numbers. */
static const char *too_many_files(void)
{
	TRY(setrlimit(RLIMIT_NOFILE, &(struct rlimit){ 100, 100 }));
	for (int i = 0; i < 1000; i++) {
		int fd = open(PUBLIC_FILE, O_RDONLY);

		if (fd == -1)
			return unless_failed(fd);
		if (is_twin)
			close(fd);
	}
	return NULL;
}

const struct probe error_probes[] = {
	{ "bad-argument", bad_argument },
	{ "nested-entry", nested_entry },
	{ "huge-block", huge_block },
	{ "too-many-files", too_many_files },
	{}
};
