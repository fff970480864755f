/* SPDX-License-Identifier: GPL-2.0-only */
/* Midas: what a task remembers of the user memory that its system call read. */
#ifndef _LINUX_MIDAS_TYPES_H
#define _LINUX_MIDAS_TYPES_H

#include <linux/rbtree.h>
#include <linux/types.h>

/* A call's policy: what its entry takes from a table. */
#define MIDAS_READS	0x01	/* reads are protected */
#define MIDAS_PAYLOAD	0x02	/* so is data read through an iov_iter */
#define MIDAS_CACHE	0x04	/* small reads go to the byte cache */
/* What it picks up on the way. */
#define MIDAS_EXTRAS	0x08	/* @extras is in use, and must be released */
#define MIDAS_STARVED	0x10	/* a read failed for lack of memory */

#define MIDAS_CACHE_RANGES	16
#define MIDAS_CACHE_BYTES	1024

/* The user addresses from @start up to, but not including, @end. */
struct midas_range {
	unsigned long start;
	unsigned long end;
};

/**
 * struct midas_extras - The state that most calls in hybrid mode never need.
 * @snapshots: The call's &struct midas_snapshot, by user address.
 * @nr_snapshots: Their number, which is limited.
 * @staging: User memory in which the kernel builds arguments for itself.
 * @fetches: The detector's log, or NULL.
 */
struct midas_extras {
	struct rb_root snapshots;
	unsigned int nr_snapshots;
	struct midas_range staging;
	struct midas_fetch_log *fetches;
};

/**
 * struct midas_call - One task's current system call. No other task touches it.
 * @flags: MIDAS_*, or 0 outside a protected call.
 * @nr_ranges: The entries of @ranges in use.
 * @nr_bytes: The bytes of @bytes in use.
 * @header: Those three, so that one store begins a call.
 * @ranges: The cached addresses. They never overlap.
 * @bytes: Their contents, in the order of @ranges, with only midas_padding() between.
 * @extras: Valid only with MIDAS_EXTRAS.
 */
struct midas_call {
	union {
		struct {
			u8 flags;
			u8 nr_ranges;
			u16 nr_bytes;
		};
		u32 header;
	};
	struct midas_range ranges[MIDAS_CACHE_RANGES];
	u8 bytes[MIDAS_CACHE_BYTES] __aligned(sizeof(u64));
	struct midas_extras extras;
};

#endif /* _LINUX_MIDAS_TYPES_H */
