/* SPDX-License-Identifier: GPL-2.0-only */
/* A probe has a clique try for the secret, and returns what it found. It leaks, as it may be ended. */
#ifndef _HAKC_TEST_PROBES_H
#define _HAKC_TEST_PROBES_H

#include <linux/types.h>

struct hakc_probe {
	const char *name;
	u64 (*run)(void);
};

#define PROBE(function) { #function, function }

/* Each ends with an empty probe. */
extern const struct hakc_probe clique_probes[], grant_probes[];

/* Whether to make the legitimate form of the access, and the number of the attempt. */
extern bool is_twin;
extern unsigned int attempt;

/* Memory of the kernel's, full of the secret. */
u64 *kernel_secret(size_t size);

#endif
