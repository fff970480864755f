// SPDX-License-Identifier: MIT
/* The frames of DOM_PRIV_FUNC, which are tagged where they lie on the stack. */
#include <sys/auxv.h>
#include <sys/mman.h>

#include "internal.h"

#ifdef __CAPACITY__
/* The C library's. */
extern int __capac_stack_protection;
extern _Thread_local uintptr_t __capac_lowest_frame;

int __capac_start_frames(void)
{
	/* The kernel puts these bytes above the first frame. */
	uintptr_t top = getauxval(AT_RANDOM) & -getauxval(AT_PAGESZ);

	__capac_stack_protection = TAGGED;
	return mprotect((void *)top, 1, PROT_READ | PROT_WRITE | TAGGED | PROT_GROWSDOWN);
}

void *__capac_open_frame(void *frame, size_t size)
{
	unsigned int domain = capac_domain();
	uintptr_t *tagged = (uintptr_t *)with_tag((uintptr_t)frame, domain);

	if (domain == CAPAC_AMBIENT)
		return frame;
	wipe_and_tag((uintptr_t)tagged, size);
	if (tag_at((uintptr_t)frame) != domain)
		__capac_abort("a DOM_PRIV_FUNC ran on a stack that the program itself allocated.");
	*tagged = __capac_lowest_frame;
	__capac_lowest_frame = (uintptr_t)frame;
	return tagged;
}

void __capac_close_frame(uintptr_t *tagged, size_t size)
{
	if (tag_in((uintptr_t)tagged) == CAPAC_AMBIENT)
		return;
	__capac_lowest_frame = *tagged;
	wipe_and_tag(with_tag((uintptr_t)tagged, CAPAC_AMBIENT), size);
}
#else
int __capac_start_frames(void)
{
	return 0;
}
#endif
