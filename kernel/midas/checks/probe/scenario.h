/* SPDX-License-Identifier: GPL-2.0-only */
/* A double fetch of one object, with one write in between. */
#ifndef SCENARIO_H
#define SCENARIO_H

#include "probe.h"

#define REGION	(2 * PAGE)

/* The object, in its region of memory, and what a writer keeps for it. */
struct object {
	uint8_t *region;
	size_t offset;
	size_t size;
	uint8_t *at;
	const uint8_t *old;
	const uint8_t *new;
	int fd;
	pid_t child;
	int to_child;
};

/* A member that is left out means the plain case: a thread's store under copy_from_user(). */
struct scenario {
	/* Sets @region, and @fd if it is a file's. */
	void (*map)(struct object *object);
	/* Runs once the object has its old contents. */
	void (*prepare)(struct object *object);
	/* Changes the object, though not always to @new. */
	void (*write)(struct object *object);
	/* Runs after the call has ended. */
	void (*finish)(struct object *object);
	/* Makes the old contents, or the new. */
	void (*fill)(uint8_t *bytes, size_t size, bool is_new);
	/* Stores again just before the first fetch, to have a writable entry in the TLB. */
	bool warms_tlb;
	bool is_untouched;
	bool spans_pages;
	enum test_midas_op reader;
	enum entry entry;
};

#define SCENARIO(name, ...) { name, scenario_run, &(const struct scenario){ __VA_ARGS__ } }

void scenario_run(const void *scenario, bool is_twin);
void scenario_store(struct object *object);

#endif
