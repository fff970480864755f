// SPDX-License-Identifier: GPL-2.0-only
/*
 * Midas: a protected read.
 *
 * Each byte comes from the first record that the call made of its address.
 * The cache is asked first, since it takes nothing from a page that already
 * has a snapshot, and so whatever it holds is the older record.
 */
#include <linux/midas.h>
#include <linux/mm.h>

#include "cache.h"
#include "read.h"
#include "snapshot.h"

static unsigned long midas_read_into_cache(struct midas_call *call, void *to, unsigned long from,
					   unsigned long size)
{
	u8 *bytes = midas_cache_free_end(call, from);
	unsigned long left = midas_read_live(bytes, from, size);

	if (left < size) {
		midas_cache_commit(call, from, size - left);
		if (to)
			memcpy(to, bytes, size - left);
	}
	return left;
}

/* Shortens *@size to bytes that have one source, and returns how many of those are left. */
static unsigned long midas_read_piece(struct midas_call *call, void *to, unsigned long from,
				      unsigned long *size, bool may_cache)
{
	struct midas_snapshot *snapshot = NULL;
	const u8 *cached;

	*size = min(*size, PAGE_SIZE - offset_in_page(from));

	if (call->flags & MIDAS_EXTRAS) {
		if (midas_range_holds(&call->extras.staging, from, size))
			return to ? midas_read_live(to, from, *size) : 0;
		snapshot = midas_find_snapshot(&call->extras, from);
	}

	cached = midas_cache_find(call, from, size);
	if (cached) {
		if (to)
			memcpy(to, cached, *size);
		return 0;
	}

	if (!snapshot && may_cache && midas_cache_has_room(call, from, *size))
		return midas_read_into_cache(call, to, from, *size);

	if (!snapshot)
		snapshot = midas_take_snapshot(call, from);
	return snapshot ? midas_read_snapshot(call, snapshot, to, from, *size) : *size;
}

/**
 * midas_read() - Read user memory as the current call first saw it.
 * @to: Where the bytes go, or NULL to only make a record of them.
 * @from: A range that has passed access_ok().
 * @size: Its length.
 *
 * Context: A protected call. May sleep, unless page faults are disabled.
 * Return: The number of bytes that were not read.
 */
unsigned long midas_read(void *to, const void __user *from, unsigned long size)
{
	struct midas_call *call = &current->midas;
	bool may_cache = (call->flags & MIDAS_CACHE) && size <= MIDAS_SMALL_READ;
	unsigned long done = 0, left = 0;

	while (done < size && !left) {
		unsigned long piece = size - done;

		left = midas_read_piece(call, to ? to + done : NULL, (unsigned long)from + done,
					&piece, may_cache);
		done += piece - left;
	}
	return size - done;
}
