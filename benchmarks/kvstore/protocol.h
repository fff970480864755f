/* What a client and the interface send each other, in whole cipher blocks. */
#ifndef PROTOCOL_H
#define PROTOCOL_H

#include <stdint.h>

#define CIPHER_BLOCK_SIZE 16
#define LONGEST_KEY 11
#define LONGEST_VALUE 28

enum command { GET, SET };

/* Two blocks. It is the whole of a reply, where a length below 0 says why there is no value. */
union value {
	struct {
		int32_t length;
		char bytes[LONGEST_VALUE];
	};
	uint64_t words[4];
};

/* One block, and for a SET, the value. */
struct request {
	uint32_t key_length;
	char key[LONGEST_KEY];
	uint8_t command;
	union value value;
};

/* interface.c */
void serve(const struct request *request, union value *reply);

#endif
