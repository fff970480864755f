/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The tiles of one address space.
 *
 * The order of locks is the mmap lock, then the space's. The space's guards
 * everything here, and the cpu_domain of each of its threads. It is a spinlock
 * because a user access with page faults disabled must be able to open a tile.
 * Its holder may wait for other processors, so it is taken with interrupts on.
 *
 * A tile's regions, its prot and its very existence change only under both
 * locks, the mmap lock for writing. So either keeps them still.
 */
#ifndef _SECURITY_UTILES_SPACE_H
#define _SECURITY_UTILES_SPACE_H

#include <linux/cpumask.h>
#include <linux/idr.h>
#include <linux/mm.h>
#include <linux/spinlock.h>
#include <uapi/linux/utiles.h>

struct utile_region {
	struct list_head in_tile;
	unsigned long start;
	unsigned long end;
};

/* A tile is its own tag: user space only ever sees the id. */
struct utile {
	struct utile_space *space;
	int id;
	struct list_head holds;
	struct list_head regions;
	unsigned long heap;
	unsigned int prot;		/* Of its pages. It is never PROT_NONE. */
	bool is_shut;			/* PROT_NONE, by closing its domain to all. */
	bool is_write_protected;	/* No entry of its page tables is writable. */
	unsigned int domain;		/* 0 while it has none. */
	struct list_head in_lru;
};

struct utile_space {
	struct mm_struct *mm;
	spinlock_t lock;		/* See above. */
	struct idr tiles;
	unsigned int nr_tiles;
	unsigned long used_domains;
	struct list_head lru;		/* Tiles with a domain, the stalest first. */
	struct cpumask stale_cpus;	/* Their DACR may allow more than it should. */
	struct utile *tile_at[TASK_SIZE / UTILE_GRANULE];
};

extern bool utiles_enabled;
extern bool utiles_enforce;

struct utile_space *utile_make_space(struct mm_struct *mm);
struct utile *utile_alloc(struct utile_space *space);
int utile_enter(struct utile *tile);
void utile_remove(struct utile *tile);
void utile_free(struct utile *tile);

static inline struct utile *utile_at(struct utile_space *space, unsigned long addr)
{
	return addr < TASK_SIZE ? READ_ONCE(space->tile_at[addr / UTILE_GRANULE]) : NULL;
}

#endif
