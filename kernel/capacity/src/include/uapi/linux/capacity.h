/* SPDX-License-Identifier: GPL-2.0-only WITH Linux-syscall-note */
#ifndef _UAPI_LINUX_CAPACITY_H
#define _UAPI_LINUX_CAPACITY_H

#include <linux/types.h>

/* A domain's number is its memory tag. The last tag is left for the allocator's own data. */
#define CAPAC_AMBIENT		0
#define CAPAC_DOMAINS		15
#define CAPAC_MAX_INSTANCE	0x7fffffffU
#define CAPAC_MAX_PATHS		64

/* A descriptor's rights. */
#define CAPAC_READ		0x1
#define CAPAC_WRITE		0x2
#define CAPAC_SOCKET		0x4
#define CAPAC_DELEGATE		0x8
#define CAPAC_ALL_RIGHTS	0xf

/* A signed descriptor: 8 bits of signature, whether it is private, its rights, and its number. */
#define CAPAC_FD_NUMBERS	(1 << 18)
#define CAPAC_FD_RIGHTS_SHIFT	18
#define CAPAC_FD_PRIVATE	(1 << 22)
#define CAPAC_FD_MAC_SHIFT	23
#define CAPAC_FD_MAC_BITS	8

/*
 * The context, which the kernel keeps in x18. Its top byte is that of the domain's pointers, and
 * the whole is the modifier that signs them. The low bits are the program's own.
 */
#define CAPAC_CONTEXT_OWN_BITS		0xffffUL
#define CAPAC_CONTEXT_INSTANCE_SHIFT	25
#define CAPAC_TAG_SHIFT			56
#define CAPAC_PRIVATE_POINTER		(1UL << 63)

/* After the last number, start again with those that are free. Otherwise that is EMFILE. */
#define CAPAC_REUSE_NUMBERS	0x1

struct capac_kernel_path {
	__u64 name;
	__u64 owners;		/* A bit for each domain that may open it. */
};

/* A signal's handler may send a thread that it found from @begin up to @end to @target. */
struct capac_cancellation {
	__u64 begin, end, target;
};

struct capac_kernel_config {
	__u64 paths;
	__u64 signatures;	/* Room for a __u64 for each domain, in read-only memory. */
	__u32 path_count;
	__u32 max_failures;
	__u64 flags;
	struct capac_cancellation cancellation;
};

#endif /* _UAPI_LINUX_CAPACITY_H */
