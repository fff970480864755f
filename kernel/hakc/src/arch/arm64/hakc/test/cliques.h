/* SPDX-License-Identifier: GPL-2.0-only */
/* What hakc_outside can ask of the cliques. None of them checks what it is given. */
#ifndef _HAKC_TEST_CLIQUES_H
#define _HAKC_TEST_CLIQUES_H

#include <linux/list.h>

#include "message.h"

typedef u64 hakc_peek_t(const u64 *address);

/* The policy has its members signed. */
struct hakc_holder {
	u64 *pointer;
	hakc_peek_t *function;
	struct list_head link;
};

/* Each clique can allocate HAKC_SLOTS copies of the secret, and read a word. */
#define DECLARE_CLIQUE(name) \
	u64 *hakc_##name##_secret(void); \
	hakc_peek_t hakc_##name##_peek

DECLARE_CLIQUE(home);
DECLARE_CLIQUE(open);
DECLARE_CLIQUE(closed);
DECLARE_CLIQUE(alike);
DECLARE_CLIQUE(spare);
DECLARE_CLIQUE(door);
DECLARE_CLIQUE(inner);

/* These are in the clique "home". */
u64 hakc_home_index(const u64 *base, long index);
u64 hakc_home_walk(const u64 *base, long steps);
u64 hakc_home_copy(const u64 *base, long index);
u64 hakc_home_pass_on(const u64 *base, long index, hakc_peek_t *function);
u64 hakc_home_local(const u64 *wanted);
u64 hakc_home_call(hakc_peek_t *function, const u64 *argument);
u64 hakc_home_call_spare(bool call_door);
u64 *hakc_home_large_secret(size_t size);
void hakc_home_free(const void *memory);
struct hakc_holder *hakc_home_hold(u64 *pointer, hakc_peek_t *function);
u64 hakc_home_use(const struct hakc_holder *holder);
u64 hakc_home_follow(u64 *const *slot);
u64 hakc_home_lend(bool use_later);
u64 hakc_home_lend_member(void);
u64 hakc_home_lend_to_be_freed(void);
u64 hakc_home_ordinary_work(void);

struct hakc_holder *hakc_alike_hold(u64 *pointer, hakc_peek_t *function);

/* More compartments than there are colours. */
struct hakc_one_of_many {
	const u64 *table;
	u64 (*index)(long index);
};

extern const struct hakc_one_of_many hakc_many[HAKC_MANY];

#endif
