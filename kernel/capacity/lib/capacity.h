/* SPDX-License-Identifier: MIT */
/*
 * Capacity's API. A call that returns an int gives -1 and sets errno if it fails, to ESRCH before
 * capac_init().
 */
#ifndef CAPACITY_H
#define CAPACITY_H

#include <stddef.h>
#include <linux/capacity.h>

/*
 * A pointer that must be NULL or the domain's own. It suits a variable, a parameter or a member.
 * Within a function, so must any place that it fills only from these and from capac_malloc().
 */
#define DOM_PRIV		__attribute__((annotate("capacity.private")))

/* A function whose variables are private to the domain that calls it, and wiped when it returns. */
#define DOM_PRIV_FUNC		__attribute__((annotate("capacity.private_frame")))

/* A pointer that the kernel or assembly writes. It is not signed, and reaches nothing private. */
#define CAPAC_RAW		__attribute__((annotate("capacity.raw")))

/* A function whose indirect calls may reach a function of another type. */
#define CAPAC_UNCHECKED_CALLS	__attribute__((annotate("capacity.unchecked_calls")))

#define CAPAC_OWNER(domain)	(1U << (domain))

struct capac_path {
	const char *name;		/* It must exist. A directory covers every way through it. */
	unsigned int owners;		/* CAPAC_OWNER() of each domain that may open it. */
};

struct capac_config {
	const struct capac_path *paths;
	size_t path_count;		/* At most CAPAC_MAX_PATHS. */
	unsigned int max_failures;	/* That many end the process and its forks. 0 means 1. */
	unsigned int flags;		/* 0 or CAPAC_REUSE_NUMBERS. */
};

/*
 * Starts protection. Call it once, from the first thread and before there is a second. @config may
 * be NULL. Descriptors that are already open stay ambient, and are not signed.
 *
 * EOPNOTSUPP: the kernel or the processor lacks Capacity. EALREADY: a second call. EBUSY: there is
 * another thread. EPERM: the process is traced. E2BIG, EINVAL, ENOENT and so on: a bad path.
 */
int capac_init(const struct capac_config *config);

/*
 * Enters a domain, which is a constant from 1 to 14, as one of its instances, from 0 to
 * CAPAC_MAX_INSTANCE. Domains do not nest. If the entry is refused, the program aborts.
 */
#define capac_enter(domain, instance) do {						\
	_Static_assert((domain) > 0 && (domain) < CAPAC_DOMAINS, "a domain is 1 to 14");	\
	unsigned long __wanted = (instance);						\
	register unsigned long __instance __asm__("x1") = __wanted;			\
	register long __result __asm__("x0");						\
											\
	__asm__ volatile("mov x0, %2\n adr x2, 1f\n pacga x2, x0, x2\n"			\
			 "mov x8, #601\n svc #0\n 1: mov x2, #0"			\
			 : "=&r"(__result) : "r"(__instance), "i"(domain)		\
			 : "x2", "x8", "memory");					\
	if (__result)									\
		__capac_entry_failed(__result);						\
} while (0)

_Noreturn void __capac_entry_failed(long result);

/* Returns to the ambient domain. */
void capac_exit(void);

/* The caller's domain, which is CAPAC_AMBIENT outside any, and its instance. */
int capac_domain(void);
unsigned int capac_instance(void);

/*
 * Returns a descriptor with only those of @fd's rights that are in @rights, and closes @fd.
 * EBADF: @fd is not the caller's. EINVAL: an unknown right.
 */
int capac_limit_fd(int fd, unsigned int rights);

/*
 * Returns such a descriptor for an instance of a domain, or for all with CAPAC_AMBIENT and 0. The
 * caller keeps @fd, and each closes its own. EPERM: @fd lacks CAPAC_DELEGATE.
 */
int capac_delegate_fd(int fd, int domain, unsigned int instance, unsigned int rights);

/* Zeroed memory that is private to the caller's domain, or NULL with ENOMEM. */
void *capac_malloc(size_t size);

/* As realloc(), for such a block. What it adds is zeroed. */
void *capac_realloc(void *block, size_t size);

/* Wipes and frees a block. If it is not NULL or a live block of this domain, the program aborts. */
void capac_free(void *block);

/* Whether @pointer points into the private heap, and so is for capac_free() and not free(). */
int capac_is_heap(const void *pointer);

/*
 * Gives away the whole block of capac_malloc() to which *@location points, and signs that pointer
 * for its new owner. EINVAL: it is not a block of this domain with @size bytes, or no such owner.
 */
int capac_delegate_ptr(void **location, size_t size, int domain, unsigned int instance);

#endif
