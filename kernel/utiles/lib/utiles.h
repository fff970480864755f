/* SPDX-License-Identifier: MIT */
/*
 * Memory compartments for threads.
 *
 * A call that fails returns -1 or NULL, and sets errno. These apply to all:
 *
 *   ENOENT      No tile has this id, or it has been destroyed.
 *   EPERM       The caller lacks the capability.
 *   EACCES      The caller has locked the tile.
 *   EINVAL      An argument is malformed.
 *   EFAULT      A list or a result lies where the caller cannot reach.
 *   E2BIG       A list is longer than UTILE_MAX_LIST.
 *   ESRCH       @tid is no thread of this process.
 *   ENOMEM      There is no memory, or no room in the address space.
 *   ENOSYS      The kernel has no uTiles.
 *   EOPNOTSUPP  It has, but its lsm= argument leaves them out.
 *
 * A call that takes a list does all of it, or none.
 */
#ifndef UTILES_H
#define UTILES_H

#include <linux/utiles.h>
#include <pthread.h>
#include <stdbool.h>
#include <stddef.h>
#include <sys/types.h>

#ifdef __cplusplus
extern "C" {
#endif

#define UTILE_READ_WRITE (UTILE_READ | UTILE_WRITE)

/*
 * Returns the id of a new tile, with no memory. The caller has every right to
 * it. Past utiles.max_tiles, it fails with ENOSPC.
 */
int utile_create(void);

/* Unmaps and forgets a tile. That also happens when its last holder has gone. Needs minus. */
int utile_kill(int id);

/*
 * Adds @len bytes of zeroes, rounded up to UTILE_GRANULE. @addr is NULL, or a
 * multiple of the granule where nothing is mapped (EEXIST). Needs minus.
 */
void *utile_mmap(int id, void *addr, size_t len);

/* Removes the whole of what one utile_mmap() added. Needs minus. */
int utile_munmap(int id, void *addr, size_t len);

/*
 * Sets what any thread can do with any of the tile's pages. All but PROT_NONE
 * imply PROT_READ. To PROT_NONE and back takes the same time for any size.
 * Needs minus.
 */
int utile_mprotect(int id, int prot);

/* Gives the caller's rights and the tile's permissions, locked or not. */
int utile_get(int id, struct utile_status *status);

/*
 * A thread that has locked a tile cannot reach or change it until it unlocks
 * it. Other threads are not affected. Locks do not nest.
 */
int utile_lock(int id);
int utile_unlock(int id);
int utile_lock_all(const struct utile_info *tiles, unsigned int count);
int utile_unlock_all(const struct utile_info *tiles, unsigned int count);

/*
 * Gives another thread the plus capability of each tile, and the labels in
 * `rights`: UTILE_READ, or UTILE_READ_WRITE if the caller may write. With
 * UTILE_LOCKED, a tile that is new to that thread starts locked. If it already
 * has the tile through the caller, it gains the rights and keeps its first
 * giver. If it has it otherwise, this fails with EEXIST.
 */
int utile_transfer_caps(const struct utile_info *tiles, unsigned int count, pid_t tid);

/* The same with the minus capability too, so that @tid acts for the caller. Needs minus. */
int utile_grant(const struct utile_info *tiles, unsigned int count, pid_t tid);

/*
 * Takes each tile from a thread that has it through the caller, and from all
 * that have it through that thread. When it returns, none of them has access.
 * With a @tid of 0 the caller gives up its own hold, and the others keep theirs.
 */
int utile_revoke_grant(const struct utile_info *tiles, unsigned int count, pid_t tid);

/*
 * Sets the caller's labels for each tile to `rights`. Adding UTILE_READ needs
 * plus. Dropping it declassifies, adding UTILE_WRITE endorses, and those and
 * dropping UTILE_WRITE need minus.
 */
int utile_declassify(const struct utile_info *tiles, unsigned int count);

/*
 * As pthread_create(), and the thread starts with these rights, which may
 * include UTILE_MINUS. Any other new thread starts with none. Join it with
 * pthread_join(). @attributes must not put its stack in a tile, since the C
 * library keeps its record of the thread there: use utile_call_on_stack().
 */
int utile_clone(pthread_t *thread, const pthread_attr_t *attributes, void *(*start)(void *),
		void *argument, const struct utile_info *tiles, unsigned int count);

/* The @tid of a running thread. */
pid_t utile_tid(pthread_t thread);

/*
 * Calls @function on a new stack of at least @size bytes in the tile, and then
 * unmaps that. It must return, and must not lock this tile. Needs minus. No
 * other task can use that stack, so @function must not call fork(), system(),
 * popen(), posix_spawn(), or setuid() and its like.
 */
int utile_call_on_stack(int id, size_t size, void (*function)(void *), void *argument);

/*
 * A tile's heap, which any thread that may write to the tile can use. Its
 * records are in the tile too. Starting or growing it needs minus, and it
 * shrinks only with the tile's end. Freeing what is no block fails with EINVAL.
 */
void *utile_malloc(int id, size_t size);
int utile_free(int id, void *block);

/*
 * Those two ask the kernel where the heap is, each time. These do not, so they
 * are quicker, and a thread that has lost its right gets SIGSEGV in place of
 * an error.
 */
struct utile_heap;
struct utile_heap *utile_heap_of(int id);
void *utile_heap_alloc(struct utile_heap *heap, size_t size);
void *utile_heap_realloc(struct utile_heap *heap, void *block, size_t size);
int utile_heap_free(struct utile_heap *heap, void *block);
bool utile_heap_owns(struct utile_heap *heap, const void *address);

#ifdef __cplusplus
}
#endif

#endif
