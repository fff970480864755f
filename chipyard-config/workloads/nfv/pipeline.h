/* A packet's way from the driver through the firewall to the NAT, in each arrangement. */
#ifndef PIPELINE_H
#define PIPELINE_H

#include <securecells.h>

#include "packet.h"

#define DRIVER SC_MAIN
#define FIREWALL 2
#define NAT 3

enum handover { BY_POINTER, BY_COPY, BY_TRANSFER };

struct trip {
	struct packet *packet;
	struct packet *firewalls_copy, *nats_copy; /* For BY_COPY. Every trip has the same two. */
	long size, tuned;
};

struct pipeline {
	/* The driver holds the cells at first, and the pipeline hands them to whom it must. */
	void (*prepare)(enum handover handover, const struct trip *trips, int count);
	/* For each handover: takes a generated packet, and says whether the NAT sent it on. */
	bool (*forward[3])(const struct trip *trip);
};

extern const struct pipeline pipeline; /* From shared.c, or from isolated.c. */

#endif
