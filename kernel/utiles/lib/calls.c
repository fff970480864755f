// SPDX-License-Identifier: MIT
#include <unistd.h>

#include "calls.h"

static void *map(int id, void *addr, size_t len, unsigned int flags)
{
	long result = syscall(SYS_utile_mmap, id, addr, len, flags);

	return result == -1 ? NULL : (void *)result;
}

int utile_create(void)
{
	return syscall(SYS_utile_create);
}

int utile_kill(int id)
{
	return syscall(SYS_utile_kill, id);
}

void *utile_mmap(int id, void *addr, size_t len)
{
	return map(id, addr, len, 0);
}

void *utile_map_heap(int id)
{
	return map(id, NULL, UTILE_GRANULE, UTILE_MAP_HEAP);
}

int utile_munmap(int id, void *addr, size_t len)
{
	return syscall(SYS_utile_munmap, id, addr, len);
}

int utile_mprotect(int id, int prot)
{
	return syscall(SYS_utile_mprotect, id, prot);
}

int utile_get(int id, struct utile_status *status)
{
	return syscall(SYS_utile_get, id, status);
}

int utile_lock_all(const struct utile_info *tiles, unsigned int count)
{
	return syscall(SYS_utile_lock, tiles, count);
}

int utile_unlock_all(const struct utile_info *tiles, unsigned int count)
{
	return syscall(SYS_utile_unlock, tiles, count);
}

int utile_lock(int id)
{
	return utile_lock_all(&(struct utile_info){ .id = id }, 1);
}

int utile_unlock(int id)
{
	return utile_unlock_all(&(struct utile_info){ .id = id }, 1);
}

int utile_transfer_caps(const struct utile_info *tiles, unsigned int count, pid_t tid)
{
	return syscall(SYS_utile_transfer_caps, tiles, count, tid);
}

int utile_grant(const struct utile_info *tiles, unsigned int count, pid_t tid)
{
	return syscall(SYS_utile_grant, tiles, count, tid);
}

int utile_revoke_grant(const struct utile_info *tiles, unsigned int count, pid_t tid)
{
	return syscall(SYS_utile_revoke_grant, tiles, count, tid);
}

int utile_declassify(const struct utile_info *tiles, unsigned int count)
{
	return syscall(SYS_utile_declassify, tiles, count);
}

int utile_prepare_clone(const struct utile_info *tiles, unsigned int count)
{
	return syscall(SYS_utile_prepare_clone, tiles, count);
}
