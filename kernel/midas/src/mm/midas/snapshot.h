/* SPDX-License-Identifier: GPL-2.0-only */
/* Midas: one call's view of one page of user addresses. */
#ifndef _MM_MIDAS_SNAPSHOT_H
#define _MM_MIDAS_SNAPSHOT_H

#include <linux/midas_types.h>

struct midas_snapshot;

struct midas_snapshot *midas_find_snapshot(const struct midas_extras *extras,
					   unsigned long address);
struct midas_snapshot *midas_take_snapshot(struct midas_call *call, unsigned long address);
unsigned long midas_read_snapshot(struct midas_call *call, struct midas_snapshot *snapshot,
				  void *to, unsigned long from, unsigned long size);
void midas_release_snapshots(struct midas_extras *extras);

#endif /* _MM_MIDAS_SNAPSHOT_H */
