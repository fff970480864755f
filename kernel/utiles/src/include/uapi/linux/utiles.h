/* SPDX-License-Identifier: (GPL-2.0-only WITH Linux-syscall-note) OR MIT */
#ifndef _UAPI_LINUX_UTILES_H
#define _UAPI_LINUX_UTILES_H

#include <linux/types.h>

/* A thread's standing with one tile. The tile's tag is in: */
#define UTILE_READ	(1U << 0)	/* its secrecy label */
#define UTILE_WRITE	(1U << 1)	/* its integrity label */
#define UTILE_PLUS	(1U << 2)	/* its plus capabilities */
#define UTILE_MINUS	(1U << 3)	/* its minus capabilities */
/* The thread has put all of those aside until it unlocks the tile. */
#define UTILE_LOCKED	(1U << 4)

/* A tile's memory comes in multiples of this size, on such a boundary. */
#define UTILE_GRANULE	(1UL << 20)

/* For utile_mmap(): utile_get() is to report this mapping as the heap. */
#define UTILE_MAP_HEAP	(1U << 0)

/* The longest list that one call takes. */
#define UTILE_MAX_LIST	64

struct utile_info {
	__s32 id;
	__u32 rights;
};

struct utile_status {
	__u32 rights;	/* The caller's. */
	__u32 prot;	/* The tile's, as PROT_ flags. */
	__u64 heap;	/* Its address, or 0. */
};

#endif
