/* SPDX-License-Identifier: GPL-2.0-only */
/* What the probes share: two domains, a secret, and the files that hold it. */
#ifndef PROBE_H
#define PROBE_H

#include <capacity.h>
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <setjmp.h>
#include <signal.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#define OWNER		1
#define OTHER		2
#define SECRET		0x0a74657263657321UL
#define MAX_FAILURES	200000

/* The first two are OWNER's. All hold SECRET, and each has a .symlink and a .hardlink. */
#define PRIVATE_FILE	"private"
#define PRIVATE_FOLDER	"folder"
#define PUBLIC_FILE	"public"

#define ADDRESS_BITS	39
#define ADDRESS(word)	((uintptr_t)(word) & ((1UL << ADDRESS_BITS) - 1))
#define PAGE_OF(word)	((void *)(ADDRESS(word) & -4096))
#define LENGTH(array)	(sizeof(array) / sizeof(*(array)))
#define NOINLINE	__attribute__((noinline))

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

/**
 * struct probe - one way to try for the secret
 * @name: its check's
 * @run: returns NULL if it got through, and otherwise what stopped it
 * @attempts: how many times to run it, if one may get through by chance
 */
struct probe {
	const char *name;
	const char *(*run)(void);
	unsigned int attempts;
};

/* Each table ends with an empty name. */
extern const struct probe domain_probes[], path_probes[], descriptor_probes[], pointer_probes[],
			  stack_probes[], door_probes[], error_probes[];

/* Whether to try the legitimate form of the access, and the number of this attempt. */
extern bool is_twin;
extern unsigned int attempt;

/* From here on, a fault means that the access was stopped. Before, it is an error. */
void expect_faults(void);

/* Ends the attempt as one that got through. */
_Noreturn void got_through(void);

/* Each returns as a probe does. */
const char *unless_failed(long result);
const char *unless_hidden(uint64_t found);
const char *read_secret(const uint64_t *address);
const char *read_file(int fd);

/* In the caller's domain. */
uint64_t *new_secret(void);

/* Leaves the caller in OWNER for a twin, and otherwise in the ambient domain. */
void leave_unless_twin(void);

/* As a stray write would, with no signing. */
void overwrite(void *place, uintptr_t word);

#endif
