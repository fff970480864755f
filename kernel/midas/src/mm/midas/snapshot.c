// SPDX-License-Identifier: GPL-2.0-only
/*
 * Midas: one call's view of one page of user addresses.
 *
 * A call finds its snapshots by address, never through the page tables. So it
 * does not matter what is mapped there later, or whether anything is.
 */
#include <linux/bitmap.h>
#include <linux/mm.h>
#include <linux/moduleparam.h>
#include <linux/slab.h>

#include "counters.h"
#include "extras.h"
#include "read.h"
#include "snapshot.h"
#include "version.h"

/**
 * struct midas_snapshot - It belongs to one task, and needs no lock.
 * @node: In &midas_extras.snapshots.
 * @address: The start of the page.
 * @version: Its contents, if Midas can see every write to the page.
 * @excerpt: Otherwise, a private page that gets each byte when it is first read.
 * @fetched: With @excerpt, a bit for each byte that it has.
 */
struct midas_snapshot {
	struct rb_node node;
	unsigned long address;
	struct midas_version *version;
	u8 *excerpt;
	unsigned long fetched[];
};

/* Each snapshot keeps at most one page, so this bounds a call's memory. */
static unsigned long midas_max_snapshots;
module_param_named(max_snapshots, midas_max_snapshots, ulong, 0644);

/* The default has room for the largest reads that are not payload: a module, or a new kernel. */
static int __init midas_limit_init(void)
{
	if (!midas_max_snapshots)
		midas_max_snapshots = max(SZ_64M / PAGE_SIZE, totalram_pages() / 16);
	return 0;
}
early_initcall(midas_limit_init);

struct midas_snapshot *midas_find_snapshot(const struct midas_extras *extras,
					   unsigned long address)
{
	struct rb_node *node = extras->snapshots.rb_node;

	address &= PAGE_MASK;
	while (node) {
		struct midas_snapshot *snapshot = rb_entry(node, struct midas_snapshot, node);

		if (address == snapshot->address)
			return snapshot;
		node = address < snapshot->address ? node->rb_left : node->rb_right;
	}
	return NULL;
}

static void midas_insert_snapshot(struct midas_extras *extras, struct midas_snapshot *snapshot)
{
	struct rb_node **link = &extras->snapshots.rb_node, *parent = NULL;

	while (*link) {
		parent = *link;
		if (snapshot->address < rb_entry(parent, struct midas_snapshot, node)->address)
			link = &parent->rb_left;
		else
			link = &parent->rb_right;
	}
	rb_link_node(&snapshot->node, parent, link);
	rb_insert_color(&snapshot->node, &extras->snapshots);
	extras->nr_snapshots++;
}

static struct midas_snapshot *midas_alloc_snapshot(unsigned long address)
{
	struct midas_version *version = NULL;
	struct midas_snapshot *snapshot;
	gfp_t gfp = midas_gfp();

	if (gfpflags_allow_blocking(gfp))
		version = midas_get_version(address);

	snapshot = kzalloc(sizeof(*snapshot) + (version ? 0 : PAGE_SIZE / BITS_PER_BYTE), gfp);
	if (!snapshot) {
		if (version)
			midas_put_version(version);
		return NULL;
	}

	snapshot->address = address;
	snapshot->version = version;
	if (!version) {
		snapshot->excerpt = (u8 *)__get_free_page(gfp);
		if (!snapshot->excerpt) {
			kfree(snapshot);
			return NULL;
		}
		midas_count(MIDAS_EXCERPTS);
	}
	return snapshot;
}

/* Returns NULL if there is no memory, or the call has had its share. The read must then fail. */
struct midas_snapshot *midas_take_snapshot(struct midas_call *call, unsigned long address)
{
	struct midas_extras *extras = midas_extras(call);
	struct midas_snapshot *snapshot = NULL;

	if (extras->nr_snapshots < READ_ONCE(midas_max_snapshots))
		snapshot = midas_alloc_snapshot(address & PAGE_MASK);
	if (!snapshot) {
		call->flags |= MIDAS_STARVED;
		return NULL;
	}

	midas_insert_snapshot(extras, snapshot);
	midas_count(MIDAS_SNAPSHOTS);
	midas_count(MIDAS_LIVE_SNAPSHOTS);
	return snapshot;
}

/*
 * Fetches what is missing between two offsets, and returns the offset that it
 * reached. It touches no other byte, since the page may be a device's registers.
 */
static unsigned long midas_fill_excerpt(struct midas_snapshot *snapshot, unsigned long offset,
					unsigned long end)
{
	while ((offset = find_next_zero_bit(snapshot->fetched, end, offset)) < end) {
		unsigned long size = find_next_bit(snapshot->fetched, end, offset) - offset;
		unsigned long left;

		left = midas_read_live(snapshot->excerpt + offset, snapshot->address + offset,
				       size);
		bitmap_set(snapshot->fetched, offset, size - left);
		offset += size - left;
		if (left)
			break;
	}
	return offset;
}

/* Reads within the page, as midas_read() does. */
unsigned long midas_read_snapshot(struct midas_call *call, struct midas_snapshot *snapshot,
				  void *to, unsigned long from, unsigned long size)
{
	unsigned long offset = offset_in_page(from), available;

	if (snapshot->version) {
		if (midas_read_version(snapshot->version, to, offset, size))
			return 0;
		call->flags |= MIDAS_STARVED;
		return size;
	}

	available = midas_fill_excerpt(snapshot, offset, offset + size) - offset;
	if (to)
		memcpy(to, snapshot->excerpt + offset, available);
	return size - available;
}

void midas_release_snapshots(struct midas_extras *extras)
{
	struct midas_snapshot *snapshot, *next;

	rbtree_postorder_for_each_entry_safe(snapshot, next, &extras->snapshots, node) {
		if (snapshot->version)
			midas_put_version(snapshot->version);
		else
			free_page((unsigned long)snapshot->excerpt);
		kfree(snapshot);
		midas_uncount(MIDAS_LIVE_SNAPSHOTS);
		cond_resched();
	}
}
