// SPDX-License-Identifier: MIT
#include "capacity_impl.h"

void *__raw_iovec(struct raw_iovec *copy, const struct iovec *iov, size_t count)
{
	for (size_t i = 0; i < __raw_iovec_size(count) / sizeof(*copy); i++)
		copy[i] = (struct raw_iovec){ (uintptr_t)iov[i].iov_base, iov[i].iov_len };
	return copy;
}

void *__raw_msghdr(struct raw_msghdr *copy, const struct msghdr *message)
{
	void *iov = __raw_iovec((void *)(copy + 1), message->msg_iov, message->msg_iovlen);

	*copy = (struct raw_msghdr){
		.name = (uintptr_t)message->msg_name,
		.name_length = message->msg_namelen,
		.iov = (uintptr_t)iov,
		.iov_length = message->msg_iovlen,
		.control = (uintptr_t)message->msg_control,
		.control_length = message->msg_controllen,
	};
	return copy;
}

size_t __raw_strings_size(char *const *strings)
{
	size_t count = 0;

	while (strings && strings[count])
		count++;
	return (count + 1) * sizeof(*strings);
}

void *__raw_strings(uintptr_t *copy, char *const *strings)
{
	size_t i;

	for (i = 0; strings && strings[i]; i++)
		copy[i] = (uintptr_t)strings[i];
	copy[i] = 0;
	return copy;
}
