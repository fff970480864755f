/* SPDX-License-Identifier: GPL-2.0-only */
/* What the probes share: a secret in a tile, another thread, and accesses that may fault. */
#ifndef PROBE_H
#define PROBE_H

#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <semaphore.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "utiles.h"

#define PAGE		4096
#define DOMAINS		12
#define SECRET		0x5ec2e7edU
#define READ_WRITE	(PROT_READ | PROT_WRITE)

#define LENGTH(array)	(sizeof(array) / sizeof(*(array)))

/* Evaluates a call that returns -1 on failure. */
#define TRY(call) ({							\
	long result_ = (long)(call);					\
	if (result_ == -1)						\
		err(1, "%s:%d: %s", __FILE__, __LINE__, #call);		\
	result_;							\
})

#define REQUIRE(condition) do {						\
	if (!(condition))						\
		err(1, "%s:%d: not so: %s", __FILE__, __LINE__, #condition); \
} while (0)

#define ITEM(id, rights) (&(struct utile_info){ (id), (rights) })

/* A tile of one granule, whose first word is SECRET. */
struct vault {
	int id;
	uint32_t *secret;
};

/* An attempt returns NULL if it got through, and otherwise what stopped it. */
typedef const char *(attempt_t)(struct vault *vault);

/* A thread that starts with no right, and makes attempts on request. */
struct helper {
	pthread_t thread;
	pid_t tid;
	sem_t asked, answered;
	attempt_t *attempt;
	struct vault *vault;
	const char *answer;
};

/* access.c. Each returns as an attempt does. */
void catch_faults(void);
const char *try_load(const uint32_t *address, uint32_t *value);
const char *try_store(uint32_t *address, uint32_t value);
const char *try_call(void (*function)(void));
const char *unless_failed(long result);
attempt_t read_secret, write_secret;

/* setting.c */
void vault_open(struct vault *vault);
void helper_start(struct helper *helper);
void helper_begin(struct helper *helper, attempt_t *attempt, struct vault *vault);
const char *helper_finish(struct helper *helper);
const char *helper_try(struct helper *helper, attempt_t *attempt, struct vault *vault);
void run_on_cpu(pid_t tid, int cpu);
long read_counter(const char *name);

/* It is given a vault and a helper. With @is_twin it tries the legitimate form of its access. */
struct probe {
	const char *name;
	const char *(*run)(struct vault *vault, struct helper *other, bool is_twin);
};

/* Each table ends with an empty name. */
extern const struct probe right_probes[], door_probes[], error_probes[];

#endif
