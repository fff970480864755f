/* The query path: it unpacks a request, asks the store, and packs the reply. */
#include <string.h>

#include "boundary.h"

SC_SHARED struct mailbox mailbox;

/* As published, a copy of each block stands in for the cipher. */
static void cipher(void *to, const void *from, size_t size)
{
	for (size_t done = 0; done < size; done += CIPHER_BLOCK_SIZE)
		memcpy((char *)to + done, (const char *)from + done, CIPHER_BLOCK_SIZE);
}

static long answer(const struct request *request)
{
	struct request *plain = &mailbox.request;

	cipher(plain, request, CIPHER_BLOCK_SIZE);
	if (plain->key_length > LONGEST_KEY)
		return BAD_REQUEST;
	if (plain->command == GET)
		return ask_get(plain->key_length);
	if (plain->command != SET)
		return BAD_REQUEST;
	cipher(&plain->value, &request->value, sizeof(plain->value));
	if (plain->value.length < 0 || plain->value.length > LONGEST_VALUE)
		return BAD_REQUEST;
	return ask_set(plain->key_length, plain->value.length);
}

void serve(const struct request *request, union value *reply)
{
	/* Or its padding would carry some of the reply before. */
	for (size_t word = 0; word < sizeof(*reply) / sizeof(uint64_t); word++)
		mailbox.reply.words[word] = 0;
	mailbox.reply.length = answer(request);
	cipher(reply, &mailbox.reply, sizeof(*reply));
}
