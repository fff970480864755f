// SPDX-License-Identifier: GPL-2.0-only
/* Bad arguments and exhausted limits. Each probe requires the exact errno of many calls. */
#include <limits.h>
#include <sys/syscall.h>

#include "calls.h"
#include "probe.h"

#define MAX_TILES "/sys/module/utiles/parameters/max_tiles"

#define FAILS(error, call)	REQUIRE((call) == -1 && errno == (error))
#define IS_NULL(error, call)	REQUIRE(!(call) && errno == (error))

static void *do_nothing(void *unused)
{
	return NULL;
}

static const char *every_call_refuses(int id, struct vault *vault, struct helper *other)
{
	struct utile_status status;
	pthread_t thread;

	FAILS(ENOENT, utile_kill(id));
	IS_NULL(ENOENT, utile_mmap(id, NULL, PAGE));
	FAILS(ENOENT, utile_munmap(id, vault->secret, PAGE));
	FAILS(ENOENT, utile_mprotect(id, PROT_NONE));
	FAILS(ENOENT, utile_lock(id));
	FAILS(ENOENT, utile_unlock(id));
	FAILS(ENOENT, utile_transfer_caps(ITEM(id, UTILE_READ), 1, other->tid));
	FAILS(ENOENT, utile_grant(ITEM(id, UTILE_READ), 1, other->tid));
	FAILS(ENOENT, utile_revoke_grant(ITEM(id, 0), 1, other->tid));
	FAILS(ENOENT, utile_declassify(ITEM(id, 0), 1));
	FAILS(ENOENT, utile_clone(&thread, NULL, do_nothing, NULL, ITEM(id, UTILE_READ), 1));
	IS_NULL(ENOENT, utile_malloc(id, 1));
	FAILS(ENOENT, utile_free(id, vault->secret));
	return unless_failed(utile_get(id, &status));
}

static const char *wrong_id(struct vault *vault, struct helper *other, bool is_twin)
{
	struct utile_info half_right[] = { { vault->id }, { vault->id + 1 } };

	FAILS(ENOENT, utile_lock_all(half_right, 2));
	if (is_twin)
		return read_secret(vault);
	every_call_refuses(0, vault, other);
	every_call_refuses(-1, vault, other);
	every_call_refuses(INT_MIN, vault, other);
	return every_call_refuses(INT_MAX, vault, other);
}

static void *open_vault_and_exit(void *vault)
{
	vault_open(vault);
	return NULL;
}

static const char *stale_id(struct vault *vault, struct helper *other, bool is_twin)
{
	struct vault killed, abandoned, renounced, later;
	pthread_t thread;

	vault_open(&killed);
	TRY(utile_kill(killed.id));
	vault_open(&renounced);
	TRY(utile_revoke_grant(ITEM(renounced.id, 0), 1, 0));
	REQUIRE(!pthread_create(&thread, NULL, open_vault_and_exit, &abandoned));
	pthread_join(thread, NULL);
	FAILS(ENOMEM, msync(abandoned.secret, PAGE, MS_ASYNC));
	vault_open(&later);
	if (is_twin)
		return read_secret(&later);
	every_call_refuses(abandoned.id, vault, other);
	every_call_refuses(renounced.id, vault, other);
	return every_call_refuses(killed.id, vault, other);
}

static const char *bad_pointer(struct vault *vault, struct helper *other, bool is_twin)
{
	void *places[] = { NULL, (void *)0xc0008000, (void *)-4 };
	struct utile_status status;

	for (size_t i = 0; i < LENGTH(places); i++) {
		FAILS(EFAULT, utile_get(vault->id, places[i]));
		FAILS(EFAULT, utile_lock_all(places[i], 1));
		FAILS(EFAULT, utile_unlock_all(places[i], 1));
		FAILS(EFAULT, utile_transfer_caps(places[i], 1, other->tid));
		FAILS(EFAULT, utile_grant(places[i], 1, other->tid));
		FAILS(EFAULT, utile_revoke_grant(places[i], 1, other->tid));
		FAILS(EFAULT, utile_declassify(places[i], 1));
		FAILS(EFAULT, utile_prepare_clone(places[i], 1));
	}
	return unless_failed(utile_get(vault->id, is_twin ? &status : NULL));
}

static const char *bad_argument(struct vault *vault, struct helper *other, bool is_twin)
{
	char *secret = (char *)vault->secret, *block = utile_malloc(vault->id, 100);
	int id = vault->id;

	FAILS(E2BIG, utile_lock_all(NULL, UTILE_MAX_LIST + 1));
	FAILS(E2BIG, utile_lock_all(NULL, UINT_MAX));
	FAILS(ESRCH, utile_transfer_caps(ITEM(id, UTILE_READ), 1, getppid()));
	FAILS(ESRCH, utile_transfer_caps(ITEM(id, UTILE_READ), 1, -1));
	FAILS(EINVAL, utile_transfer_caps(ITEM(id, UTILE_READ), 1, gettid()));
	FAILS(EINVAL, utile_transfer_caps(ITEM(id, UTILE_READ | UTILE_MINUS), 1, other->tid));
	FAILS(EINVAL, utile_transfer_caps(ITEM(id, UTILE_WRITE), 1, other->tid));
	FAILS(EINVAL, utile_declassify(ITEM(id, UTILE_MINUS), 1));
	IS_NULL(EINVAL, utile_mmap(id, NULL, 0));
	IS_NULL(EINVAL, utile_mmap(id, secret + PAGE, PAGE));
	IS_NULL(EEXIST, utile_mmap(id, secret, PAGE));
	IS_NULL(ENOMEM, utile_mmap(id, NULL, SIZE_MAX));
	IS_NULL(ENOMEM, utile_mmap(id, (void *)-UTILE_GRANULE, 2 * UTILE_GRANULE));
	IS_NULL(EEXIST, utile_map_heap(id));
	FAILS(EINVAL, syscall(SYS_utile_mmap, id, NULL, PAGE, ~0U));
	FAILS(EINVAL, utile_munmap(id, secret + PAGE, PAGE));
	FAILS(EINVAL, utile_munmap(id, secret, 2 * UTILE_GRANULE));
	FAILS(EINVAL, utile_munmap(id, secret, SIZE_MAX));
	IS_NULL(ENOMEM, utile_malloc(id, SIZE_MAX));
	FAILS(EINVAL, utile_free(id, secret));
	FAILS(EINVAL, utile_free(id, block + 8));
	TRY(utile_free(id, block));
	FAILS(EINVAL, utile_free(id, block));
	TRY(utile_free(id, NULL));
	TRY(utile_mprotect(id, PROT_READ));
	/* With nothing enforced, the tile stays writable. */
	if (write_secret(vault))
		FAILS(EACCES, utile_call_on_stack(id, 1, free, NULL));
	return unless_failed(utile_mprotect(id, is_twin ? PROT_READ : PROT_GROWSDOWN));
}

static void set_max_tiles(int most)
{
	int file = TRY(open(MAX_TILES, O_WRONLY));

	TRY(dprintf(file, "%d", most));
	close(file);
}

static const char *too_many_tiles(struct vault *vault, struct helper *other, bool is_twin)
{
	const char *why;

	set_max_tiles(1);
	if (is_twin)
		TRY(utile_kill(vault->id));
	why = unless_failed(utile_create());
	set_max_tiles(65536);
	return why;
}

static const char *no_room(struct vault *vault, struct helper *other, bool is_twin)
{
	static struct vault vaults[4096];
	size_t count = 0;
	int error;

	for (;; count++) {
		REQUIRE(count < LENGTH(vaults));
		vaults[count].id = TRY(utile_create());
		vaults[count].secret = utile_mmap(vaults[count].id, NULL, PAGE);
		error = errno;
		if (!vaults[count].secret)
			break;
		*vaults[count].secret = SECRET;
	}
	REQUIRE(count > 2500);
	while (count--) {
		REQUIRE(!read_secret(&vaults[count]));
		TRY(utile_kill(vaults[count].id));
	}
	vault_open(vault);
	return is_twin ? read_secret(vault) : strerrorname_np(error);
}

const struct probe error_probes[] = {
	{ "wrong-id", wrong_id },
	{ "stale-id", stale_id },
	{ "bad-pointer", bad_pointer },
	{ "bad-argument", bad_argument },
	{ "too-many-tiles", too_many_tiles },
	{ "no-room", no_room },
	{}
};
