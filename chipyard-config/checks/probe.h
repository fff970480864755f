/*
 * Each probe tries one access. With `twin`, it makes the legitimate form of that access instead.
 * Built with SC_MONOLITHIC, the same source has no divisions, so every access gets through.
 */
#ifndef PROBE_H
#define PROBE_H

#include <securecells.h>

/* SC_MAIN probes. The owner has what is probed for, and the bystander is a third party. */
#define OWNER 2
#define BYSTANDER 3

#define SECRET 0x5ec2e7

struct probe {
	const char *name;
	/* Null if the access got through, or else why not. A fault is caught, and is that reason. */
	const char *(*attempt)(bool twin);
};

extern const struct probe memory_probes[], switch_probes[], transfer_probes[];

/* Ends the program as an error: the probe has shown nothing. */
void require(bool condition, const char *what);

static inline const char *got_secret(long value)
{
	require(value == SECRET, "the access gave the wrong value, and no fault");
	return NULL;
}

#endif
