/* Sends requests, counts what the server spends on them, and ends the program at a wrong reply. */
#ifndef CLIENT_H
#define CLIENT_H

#include "load.h"

struct totals {
	uint64_t requests, cycles, instructions, first_level_misses, second_level_misses;
};

void fill_store(long items);
struct totals send_requests(struct load *load, long count, long set_percent);
/* In a large store, few of the GETs in a short run would meet an item that it had SET. */
void read_back_latest_sets(void);

#endif
