/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef _SECURITY_UTILES_HOLDS_H
#define _SECURITY_UTILES_HOLDS_H

#include "space.h"

/*
 * What one thread has of one tag. A thread's labels and capabilities are the
 * holds that have each bit. It has the plus capability of all its holds.
 */
struct utile_hold {
	struct utile *tile;
	struct task_struct *task;	/* It drops its holds before it can go. */
	struct utile_hold *acts_for;	/* Who gave it first, or NULL for an owner. */
	u32 rights;
	struct list_head in_tile;
	struct hlist_node in_task;
};

struct utile_list {
	unsigned int count;
	struct utile_info items[UTILE_MAX_LIST];
};

/* These take the space's lock themselves. */
int utile_create(struct utile_space *space);
int utile_give(struct utile_space *space, const struct utile_list *list, struct task_struct *to);
int utile_revoke(struct utile_space *space, const struct utile_list *list,
		 struct task_struct *from);
int utile_relabel(struct utile_space *space, const struct utile_list *list);
int utile_set_locked(struct utile_space *space, const struct utile_list *list, bool locked);
int utile_drop_first(struct utile_space *space, struct task_struct *task);

/* These need it. */
struct utile *utile_find(struct utile_space *space, int id);
struct utile *utile_authorize(struct utile_space *space, int id, u32 needed);
void utile_drop_all(struct utile *tile);

static inline struct utile_hold *utile_hold_of(struct utile *tile, struct task_struct *task)
{
	struct utile_hold *hold;

	lockdep_assert_held(&tile->space->lock);
	list_for_each_entry(hold, &tile->holds, in_tile) {
		if (hold->task == task)
			return hold;
	}
	return NULL;
}

static inline bool utile_may_read(const struct utile_hold *hold)
{
	return hold && (hold->rights & (UTILE_READ | UTILE_LOCKED)) == UTILE_READ &&
	       !hold->tile->is_shut;
}

#endif
