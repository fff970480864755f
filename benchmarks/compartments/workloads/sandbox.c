// SPDX-License-Identifier: MIT
/* Usage: EFFORT. zlib is a compartment with a heap of its own, and deflates a text in pieces. */
#include <string.h>

#include "arguments.h"
#define Z_SOLO
#include "zlib.h"

#define TEXT_SIZE	8192
#define PIECE		512
#define WINDOW_BITS	12
#define MEMORY_LEVEL	4

enum { OPEN, DEFLATE, INFLATE };

struct mailbox {
	unsigned char text[TEXT_SIZE], packed[TEXT_SIZE];
};

struct sandbox {
	z_stream deflater, inflater;
	long mailbox;
	size_t used;
	_Alignas(16) char heap[1 << 16];
};

static void *allocate(void *opaque, unsigned int count, unsigned int size)
{
	struct sandbox *own = opaque;

	own->used += ((size_t)count * size + 15) & -16;
	return own->used > sizeof(own->heap) ? NULL : own->heap + sizeof(own->heap) - own->used;
}

static void release(void *opaque, void *block)
{
}

static long open_sandbox(long mailbox, long level)
{
	long region = cm_must(cm_alloc(sizeof(struct sandbox), CM_READ_WRITE));
	struct sandbox *own = cm_open(region);

	own->mailbox = mailbox;
	own->deflater = own->inflater = (z_stream){ .zalloc = allocate, .zfree = release, .opaque = own };
	if (deflateInit2(&own->deflater, level, Z_DEFLATED, WINDOW_BITS, MEMORY_LEVEL, 0) != Z_OK ||
	    inflateInit2(&own->inflater, WINDOW_BITS) != Z_OK)
		cm_fail("zlib did not start");
	return region;
}

static long deflate_piece(long region, long offset)
{
	struct sandbox *own = cm_open(region);
	struct mailbox *mailbox = cm_open(own->mailbox);
	z_stream *stream = &own->deflater;

	if (!offset) {
		deflateReset(stream);
		stream->next_out = mailbox->packed;
		stream->avail_out = TEXT_SIZE;
	}
	stream->next_in = mailbox->text + offset;
	stream->avail_in = PIECE;
	return deflate(stream, offset + PIECE == TEXT_SIZE ? Z_FINISH : Z_NO_FLUSH);
}

static long inflate_all(long region, long size)
{
	struct sandbox *own = cm_open(region);
	struct mailbox *mailbox = cm_open(own->mailbox);

	own->inflater.next_in = mailbox->packed;
	own->inflater.next_out = mailbox->text;
	own->inflater.avail_in = own->inflater.avail_out = size;
	return inflate(&own->inflater, Z_FINISH);
}

CM_ENTRIES([OPEN] = open_sandbox, [DEFLATE] = deflate_piece, [INFLATE] = inflate_all);

/* Words of a small vocabulary, the same on every target. */
static void write_text(unsigned char *text)
{
	uint32_t choice = 1, letters = 0;

	for (int i = 0; i < TEXT_SIZE; i++) {
		if (letters) {
			text[i] = 'a' + letters % 26;
			letters /= 26;
			continue;
		}
		text[i] = ' ';
		choice = choice * 1664525 + 1013904223;
		letters = (choice >> 25) * 2654435761U >> (choice >> 25) % 20;
	}
}

int cm_main(int argc, char **argv)
{
	long public = cm_must(cm_alloc(sizeof(struct mailbox), CM_READ_WRITE | CM_PUBLIC));
	long texts = effort(argc, argv), other = cm_must(cm_create());
	long region = cm_must(cm_call(other, OPEN, public, Z_DEFAULT_COMPRESSION));
	struct mailbox *mailbox = cm_open(public);
	static unsigned char original[TEXT_SIZE];
	uint64_t started = 0;

	write_text(original);
	memcpy(mailbox->text, original, TEXT_SIZE);
	cm_end_set_up();
	/* The first is not timed. */
	for (long text = 0; text <= texts; text++) {
		started = text == 1 ? cm_clock() : started;
		for (long offset = 0; offset < TEXT_SIZE; offset += PIECE)
			if (cm_call(other, DEFLATE, region, offset) < Z_OK)
				cm_fail("deflate failed");
	}
	cm_report(started, texts);
	memset(mailbox->text, 0, TEXT_SIZE);
	if (cm_call(other, INFLATE, region, TEXT_SIZE) != Z_STREAM_END ||
	    memcmp(mailbox->text, original, TEXT_SIZE))
		cm_fail("the text came back wrong");
	return 0;
}
