// SPDX-License-Identifier: GPL-2.0-only
#include <linux/mman.h>
#include <linux/moduleparam.h>
#include <linux/slab.h>
#include <linux/utiles.h>

#include "counters.h"
#include "space.h"

static unsigned int max_tiles = 65536;
module_param(max_tiles, uint, 0644);
MODULE_PARM_DESC(max_tiles, "The most tiles that one process may have");

/* It lasts as long as @mm. Returns NULL if there is no memory. */
struct utile_space *utile_make_space(struct mm_struct *mm)
{
	struct utile_space *space = READ_ONCE(mm->context.utiles);

	if (space)
		return space;
	space = kzalloc(sizeof(*space), GFP_KERNEL_ACCOUNT);
	if (!space)
		return NULL;
	space->mm = mm;
	spin_lock_init(&space->lock);
	idr_init(&space->tiles);
	INIT_LIST_HEAD(&space->lru);
	if (cmpxchg(&mm->context.utiles, NULL, space))
		kfree(space);
	return mm->context.utiles;
}

void __utiles_free_space(struct mm_struct *mm)
{
	struct utile_space *space = mm->context.utiles;
	struct utile *tile;
	int id;

	idr_for_each_entry(&space->tiles, tile, id)
		utile_free(tile);
	idr_destroy(&space->tiles);
	kfree(space);
}

struct utile *utile_alloc(struct utile_space *space)
{
	struct utile *tile = kzalloc(sizeof(*tile), GFP_KERNEL_ACCOUNT);

	if (!tile)
		return NULL;
	tile->space = space;
	tile->prot = PROT_READ | PROT_WRITE;
	INIT_LIST_HEAD(&tile->holds);
	INIT_LIST_HEAD(&tile->regions);
	INIT_LIST_HEAD(&tile->in_lru);
	utile_count(UTILE_CREATED);
	return tile;
}

/* Returns the tile's new id. One comes round again only after INT_MAX others. */
int utile_enter(struct utile *tile)
{
	struct utile_space *space = tile->space;

	lockdep_assert_held(&space->lock);
	if (space->nr_tiles >= READ_ONCE(max_tiles))
		return -ENOSPC;
	tile->id = idr_alloc_cyclic(&space->tiles, tile, 1, 0, GFP_NOWAIT);
	if (tile->id > 0)
		space->nr_tiles++;
	return tile->id;
}

void utile_remove(struct utile *tile)
{
	lockdep_assert_held(&tile->space->lock);
	idr_remove(&tile->space->tiles, tile->id);
	tile->space->nr_tiles--;
}

void utile_free(struct utile *tile)
{
	struct utile_region *region, *next;

	list_for_each_entry_safe(region, next, &tile->regions, in_tile)
		kfree(region);
	kfree(tile);
	utile_count(UTILE_DESTROYED);
}
