/* SPDX-License-Identifier: MIT */
#ifndef CAPACITY_IMPL_H
#define CAPACITY_IMPL_H

#include <limits.h>
#include <stdint.h>
#include <sys/socket.h>
#include <sys/uio.h>

#define unchecked_calls __attribute__((annotate("capacity.unchecked_calls")))

/* The kernel reads pointers unsigned, so it is given copies that last as long as the caller. */
struct raw_iovec {
	uintptr_t base;
	size_t length;
};

struct raw_msghdr {
	uintptr_t name;
	socklen_t name_length;
	uintptr_t iov;
	size_t iov_length;
	uintptr_t control;
	size_t control_length;
	int flags;
};

hidden void *__raw_iovec(struct raw_iovec *copy, const struct iovec *iov, size_t count);
hidden void *__raw_msghdr(struct raw_msghdr *copy, const struct msghdr *message);
hidden void *__raw_strings(uintptr_t *copy, char *const *strings);
hidden size_t __raw_strings_size(char *const *strings);

/* The kernel refuses a longer one before it reads it. */
static inline size_t __raw_iovec_size(size_t count)
{
	return count > IOV_MAX ? 0 : count * sizeof(struct raw_iovec);
}

#define raw_iovec(iov, count) __raw_iovec(__builtin_alloca(__raw_iovec_size(count)), iov, count)
#define raw_strings(list) __raw_strings(__builtin_alloca(__raw_strings_size(list)), list)
#define raw_msghdr(message) __raw_msghdr(__builtin_alloca(sizeof(struct raw_msghdr) + \
						__raw_iovec_size((message)->msg_iovlen)), message)

struct __pthread;

/* PROT_MTE once the process is protected. Such a stack cannot be unmapped, so it is used again. */
extern hidden int __capac_stack_protection;

/* These need the lock of the thread list, which an ending thread holds until it has gone. */
hidden void __keep_stack(struct __pthread *thread);
hidden void *__reuse_stack(size_t size, size_t guard);

#endif
