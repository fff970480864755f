// SPDX-License-Identifier: GPL-2.0-only
/*
 * Labels, capabilities and acts-for links.
 *
 * A call that takes a list first checks all of it, so that it does all or
 * nothing. What it takes away is gone on every processor when it returns.
 */
#include <linux/sched.h>
#include <linux/slab.h>

#include "domains.h"
#include "holds.h"

#define LABELS (UTILE_READ | UTILE_WRITE)

#define for_each_item(item, list) \
	for ((item) = (list)->items; (item) < (list)->items + (list)->count; (item)++)

/* Returns a tile of which the caller has the plus capability, locked or not. */
struct utile *utile_find(struct utile_space *space, int id)
{
	struct utile *tile = id > 0 ? idr_find(&space->tiles, id) : NULL;

	if (!tile)
		return ERR_PTR(-ENOENT);
	if (utiles_enforce && !utile_hold_of(tile, current))
		return ERR_PTR(-EPERM);
	return tile;
}

/* Returns a tile that the caller has not locked, and of which it has @needed. */
struct utile *utile_authorize(struct utile_space *space, int id, u32 needed)
{
	struct utile *tile = utile_find(space, id);
	u32 rights;

	if (IS_ERR(tile) || !utiles_enforce)
		return tile;
	rights = utile_hold_of(tile, current)->rights;
	if (rights & UTILE_LOCKED)
		return ERR_PTR(-EACCES);
	/* An authority could endorse itself. */
	if (rights & UTILE_MINUS)
		rights |= UTILE_WRITE;
	return needed & ~rights ? ERR_PTR(-EPERM) : tile;
}

static struct utile_hold *checked_hold(struct utile_space *space, const struct utile_info *item,
				       struct task_struct *task)
{
	return utile_hold_of(idr_find(&space->tiles, item->id), task);
}

static bool acts_for(const struct utile_hold *hold, const struct utile_hold *authority)
{
	while (hold && hold != authority)
		hold = hold->acts_for;
	return hold;
}

static void attach(struct utile_hold *hold, struct utile *tile, struct task_struct *task)
{
	hold->tile = tile;
	hold->task = task;
	list_add_tail(&hold->in_tile, &tile->holds);
	hlist_add_head(&hold->in_task, &task->thread.utile_holds);
}

static void drop(struct utile_hold *hold)
{
	utile_close(hold);
	list_del(&hold->in_tile);
	hlist_del(&hold->in_task);
	kfree(hold);
}

/* Those who acted for it go on, for whoever it acted for. */
static void renounce(struct utile_hold *hold)
{
	struct utile_hold *other;

	list_for_each_entry(other, &hold->tile->holds, in_tile) {
		if (other->acts_for == hold)
			other->acts_for = hold->acts_for;
	}
	drop(hold);
}

static void drop_with_dependents(struct utile_hold *root)
{
	struct utile_hold *hold, *next;
	LIST_HEAD(doomed);

	list_for_each_entry_safe(hold, next, &root->tile->holds, in_tile) {
		if (acts_for(hold, root))
			list_move(&hold->in_tile, &doomed);
	}
	list_for_each_entry_safe(hold, next, &doomed, in_tile)
		drop(hold);
}

void utile_drop_all(struct utile *tile)
{
	struct utile_hold *hold, *next;

	list_for_each_entry_safe(hold, next, &tile->holds, in_tile)
		drop(hold);
}

/* Renounces one of a task's holds. Returns that tile's id, or 0 if it has no more. */
int utile_drop_first(struct utile_space *space, struct task_struct *task)
{
	struct utile_hold *hold;
	int id = 0;

	spin_lock(&space->lock);
	hold = hlist_entry_safe(task->thread.utile_holds.first, struct utile_hold, in_task);
	if (hold) {
		id = hold->tile->id;
		renounce(hold);
	}
	utile_sync_and_unlock(space);
	return id;
}

int utile_create(struct utile_space *space)
{
	struct utile_hold *hold = kzalloc(sizeof(*hold), GFP_KERNEL_ACCOUNT);
	struct utile *tile = hold ? utile_alloc(space) : NULL;
	int id;

	if (!tile) {
		kfree(hold);
		return -ENOMEM;
	}
	hold->rights = LABELS | UTILE_PLUS | UTILE_MINUS;

	idr_preload(GFP_KERNEL);
	spin_lock(&space->lock);
	id = utile_enter(tile);
	if (id > 0)
		attach(hold, tile, current);
	spin_unlock(&space->lock);
	idr_preload_end();

	if (id < 0) {
		utile_free(tile);
		kfree(hold);
	}
	return id;
}

static int may_give(struct utile_space *space, const struct utile_info *item,
		    struct task_struct *to)
{
	u32 needed = item->rights & (UTILE_WRITE | UTILE_MINUS);
	struct utile *tile = utile_authorize(space, item->id, needed);
	struct utile_hold *theirs;

	if (IS_ERR(tile))
		return PTR_ERR(tile);
	theirs = utile_hold_of(tile, to);
	/* A hold has one link, and so one line of threads that can revoke it. */
	return theirs && !acts_for(theirs, utile_hold_of(tile, current)) ? -EEXIST : 0;
}

static void give(struct utile *tile, u32 rights, struct task_struct *to, struct list_head *spares)
{
	struct utile_hold *hold = utile_hold_of(tile, to);

	if (hold) {
		/* It keeps its link, or its old rights would outlive their giver's. */
		rights &= ~UTILE_LOCKED;
	} else {
		hold = list_first_entry(spares, struct utile_hold, in_tile);
		list_del(&hold->in_tile);
		attach(hold, tile, to);
		hold->acts_for = utile_hold_of(tile, current);
	}
	hold->rights |= rights | UTILE_PLUS;
}

/* @to is not the caller. */
int utile_give(struct utile_space *space, const struct utile_list *list, struct task_struct *to)
{
	const struct utile_info *item;
	struct utile_hold *hold, *next;
	LIST_HEAD(spares);
	int err = -ENOMEM;

	for_each_item(item, list) {
		hold = kzalloc(sizeof(*hold), GFP_KERNEL_ACCOUNT);
		if (!hold)
			goto free_spares;
		list_add(&hold->in_tile, &spares);
	}

	spin_lock(&space->lock);
	err = to->flags & PF_EXITING ? -ESRCH : 0;
	for_each_item(item, list)
		err = err ?: may_give(space, item, to);
	if (!err) {
		for_each_item(item, list)
			give(idr_find(&space->tiles, item->id), item->rights, to, &spares);
	}
	spin_unlock(&space->lock);

free_spares:
	list_for_each_entry_safe(hold, next, &spares, in_tile)
		kfree(hold);
	return err;
}

static int may_revoke(struct utile_space *space, int id, struct task_struct *from)
{
	struct utile *tile = utile_authorize(space, id, UTILE_PLUS);

	if (IS_ERR(tile) || !utiles_enforce)
		return PTR_ERR_OR_ZERO(tile);
	return acts_for(utile_hold_of(tile, from), utile_hold_of(tile, current)) ? 0 : -EPERM;
}

/* If @from is the caller, a tile may be left with no holder. */
int utile_revoke(struct utile_space *space, const struct utile_list *list,
		 struct task_struct *from)
{
	const struct utile_info *item;
	int err = 0;

	spin_lock(&space->lock);
	for_each_item(item, list)
		err = err ?: may_revoke(space, item->id, from);
	for_each_item(item, list) {
		struct utile_hold *hold = err ? NULL : checked_hold(space, item, from);

		if (hold && from == current)
			renounce(hold);
		else if (hold)
			drop_with_dependents(hold);
	}
	utile_sync_and_unlock(space);
	return err;
}

static int may_relabel(struct utile_space *space, const struct utile_info *item)
{
	struct utile *tile = utile_authorize(space, item->id, UTILE_PLUS);
	u32 old;

	if (IS_ERR(tile) || !utiles_enforce)
		return PTR_ERR_OR_ZERO(tile);
	old = utile_hold_of(tile, current)->rights;
	/* Plus adds secrecy. Declassifying, and any change of integrity, need minus. */
	return old & UTILE_MINUS || item->rights == ((old & LABELS) | (item->rights & UTILE_READ)) ?
	       0 : -EPERM;
}

int utile_relabel(struct utile_space *space, const struct utile_list *list)
{
	const struct utile_info *item;
	int err = 0;

	spin_lock(&space->lock);
	for_each_item(item, list)
		err = err ?: may_relabel(space, item);
	for_each_item(item, list) {
		struct utile_hold *hold = err ? NULL : checked_hold(space, item, current);

		if (hold) {
			hold->rights = (hold->rights & ~LABELS) | item->rights;
			utile_close(hold);
		}
	}
	spin_unlock(&space->lock);
	return err;
}

int utile_set_locked(struct utile_space *space, const struct utile_list *list, bool locked)
{
	const struct utile_info *item;
	int err = 0;

	spin_lock(&space->lock);
	for_each_item(item, list)
		err = err ?: PTR_ERR_OR_ZERO(utile_find(space, item->id));
	for_each_item(item, list) {
		struct utile_hold *hold = err ? NULL : checked_hold(space, item, current);

		if (hold && locked) {
			hold->rights |= UTILE_LOCKED;
			utile_close(hold);
		} else if (hold) {
			hold->rights &= ~UTILE_LOCKED;
			utile_open(hold);	/* It saves a fault, which decides otherwise. */
		}
	}
	spin_unlock(&space->lock);
	return err;
}
