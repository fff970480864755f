// SPDX-License-Identifier: GPL-2.0-only
/* Midas: what stands in for each of the kernel's readers of user memory. */
#include <linux/export.h>
#include <linux/libnvdimm.h>
#include <linux/midas.h>
#include <linux/nospec.h>
#include <linux/pagemap.h>
#include <net/checksum.h>
#include <asm/midas_core.h>
#include <asm/word-at-a-time.h>

#include "alignment.h"
#include "cache.h"
#include "detector.h"
#include "read.h"

/* For a reader that has no kernel buffer of the right size. */
#define MIDAS_CHUNK	64UL

/* These two are out of line, so that the usual case has no registers to save. */
static noinline unsigned long midas_fetch_live(void *to, const void __user *from,
					       unsigned long size)
{
	return midas_read_live(to, (unsigned long)from, size);
}

static noinline unsigned long midas_fetch_slowly(void *to, const void __user *from,
						 unsigned long size)
{
	unsigned long left = midas_read(to, from, size);

	midas_note_fetch(from, size - left);
	return left;
}

/* Reads one @type from the user, for the caller and for the cache alike. */
#define midas_fetch_one(type)						\
do {									\
	type value;							\
									\
	midas_load_user(value, (const type __user *)(from + done), fault); \
	*(type *)(to + done) = value;					\
	*(type *)(bytes + done) = value;				\
	done += sizeof(type);						\
} while (0)

/*
 * The usual case in hybrid mode is a small read of bytes that are new to the
 * call. It makes one pass and calls nothing, which halves what it adds.
 */
static __always_inline unsigned long midas_fetch(void *to, const void __user *from,
						 unsigned long size)
{
	struct midas_call *call = &current->midas;
	u8 *bytes = midas_cache_free_end(call, (unsigned long)from);
	unsigned long done = 0;

	if (unlikely(!midas_cache_is_alone(call) || size > MIDAS_SMALL_READ ||
		     !midas_cache_admits(call, (unsigned long)from, size)))
		return midas_fetch_slowly(to, from, size);

	midas_open_user();
	if (midas_can_move(to, from, sizeof(u64))) {
		while (done < round_down(size, sizeof(u64)))
			midas_fetch_one(u64);
	} else if (midas_can_move(to, from, sizeof(u32))) {
		while (done < round_down(size, sizeof(u64)))
			midas_fetch_one(u32);
	}
	if (done < size) {
		if ((size & sizeof(u32)) && midas_can_move(to, from, sizeof(u32)))
			midas_fetch_one(u32);
		while (done < size)
			midas_fetch_one(u8);
	}
	midas_close_user();
	midas_cache_commit(call, (unsigned long)from, size);
	return 0;
fault:
	midas_close_user();
	return midas_fetch_slowly(to, from, size);
}

/*
 * A read with page faults disabled is left alone. It may come from a tracer or
 * an NMI that has interrupted Midas itself, or from code that waits for a change.
 */
unsigned long midas_copy_from_user(void *to, const void __user *from, unsigned long size)
{
	if (unlikely(!midas_guards(MIDAS_READS) || pagefault_disabled()))
		return midas_fetch_live(to, from, size);
	return midas_fetch(to, from, size);
}
EXPORT_SYMBOL(midas_copy_from_user);

struct midas_word midas_get_word(const void __user *from, unsigned long size)
{
	unsigned long value = 0;

	if (likely(access_ok(from, size))) {
		barrier_nospec();
		if (likely(!midas_copy_from_user(&value, from, size)))
			return (struct midas_word){ .value = value };
	}
	return (struct midas_word){ .error = -EFAULT };
}
EXPORT_SYMBOL(midas_get_word);

unsigned long midas_copy_in_user(void __user *to, const void __user *from, unsigned long size)
{
	u8 chunk[MIDAS_CHUNK];
	unsigned long done, length;

	for (done = 0; done < size; done += length) {
		length = min(size - done, MIDAS_CHUNK);
		if (midas_copy_from_user(chunk, from + done, length) ||
		    raw_copy_to_user(to + done, chunk, length))
			break;
	}
	return size - done;
}
EXPORT_SYMBOL(midas_copy_in_user);

/* Goes on with a string of which @done bytes have been copied. */
static noinline long midas_finish_string(char *to, const char __user *from, unsigned long count,
					 unsigned long done)
{
	unsigned long size, length;
	char chunk[MIDAS_CHUNK];

	while (done < count) {
		/* The next page may not exist. */
		size = min3(count - done, MIDAS_CHUNK, PAGE_SIZE - offset_in_page(from + done));
		if (!access_ok(from + done, size))
			return -EFAULT;
		barrier_nospec();
		size -= midas_read(chunk, from + done, size);
		if (!size)
			return -EFAULT;

		length = strnlen(chunk, size);
		memcpy(to + done, chunk, min(length + 1, size));
		done += length;
		if (length < size)
			break;
	}
	midas_note_fetch(from, min(done + 1, count));
	return done;
}

/* Most strings are paths. Each word goes to the caller and to the cache in one pass. */
long midas_strncpy_from_user(char *to, const char __user *from, long count)
{
	const struct word_at_a_time constants = WORD_AT_A_TIME_CONSTANTS;
	unsigned long most = min_t(unsigned long, count, MIDAS_SMALL_READ / 2) & -sizeof(long);
	unsigned long start = (unsigned long)from, done, word, zeros;
	struct midas_call *call = &current->midas;
	u8 *bytes = midas_cache_free_end(call, start);

	if (unlikely(!midas_cache_is_alone(call) || !midas_cache_admits(call, start, most) ||
		     !midas_try_open_user(from, most)))
		return midas_finish_string(to, from, count, 0);

	if (!midas_can_move(to, from, sizeof(word))) {
		for (done = 0; done < most; done++) {
			midas_load_user(word, from + done, unfinished);
			bytes[done] = word;
			to[done] = word;
			if (!word) {
				midas_close_user();
				midas_cache_commit(call, start, done + 1);
				return done;
			}
		}
		goto unfinished;
	}

	for (done = 0; done < most; done += sizeof(word)) {
		midas_load_user(word, (const unsigned long __user *)(from + done), unfinished);
		*(unsigned long *)(bytes + done) = word;
		if (has_zero(word, &zeros, &constants)) {
			midas_close_user();
			zeros = create_zero_mask(prep_zero_mask(word, zeros, &constants));
			*(unsigned long *)(to + done) = word & zero_bytemask(zeros);
			done += find_zero(zeros);
			midas_cache_commit(call, start, done + 1);
			return done;
		}
		*(unsigned long *)(to + done) = word;
	}
unfinished:
	midas_close_user();
	midas_cache_commit(call, start, done);
	return midas_finish_string(to, from, count, done);
}

/* File writes read their payload with page faults disabled, and it is protected even so. */
unsigned long midas_copy_payload(void *to, const void __user *from, unsigned long size)
{
	/* A driver may borrow the non-temporal copy for kernel memory, even in an interrupt. */
	if (unlikely((unsigned long)from >= TASK_SIZE_MAX))
		return midas_fetch_live(to, from, size);
	return midas_fetch(to, from, size);
}
EXPORT_SYMBOL(midas_copy_payload);

unsigned long midas_copy_payload_flushcache(void *to, const void __user *from, unsigned long size)
{
	unsigned long left = midas_copy_payload(to, from, size);

	arch_wb_cache_pmem(to, size - left);
	return left;
}
EXPORT_SYMBOL(midas_copy_payload_flushcache);

/* The sum starts from all ones, so that zero can stand for a fault. */
__wsum midas_csum_payload(const void __user *from, void *to, int size)
{
	if (!access_ok(from, size))
		return 0;
	barrier_nospec();
	return midas_copy_payload(to, from, size) ? 0 : csum_partial(to, size, (__force __wsum)~0U);
}

/*
 * A file write calls this, copies with page faults disabled, and starts over
 * if the copy fell short. So this must fail whenever the copy always would.
 */
int midas_fault_in_payload(const char __user *from, int size)
{
	struct midas_call *call = &current->midas;
	u8 flags = call->flags;
	int error;

	if (flags & MIDAS_PAYLOAD)
		return !access_ok(from, size) || midas_read(NULL, from, size) ? -EFAULT : 0;

	/* The payload is exempt, and so are the bytes that are touched to bring it in. */
	call->flags = 0;
	error = fault_in_pages_readable(from, size);
	call->flags = flags;
	return error;
}
