/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef _HAKC_HEAP_H
#define _HAKC_HEAP_H

/* The bytes from @address to the end of its object of kmalloc() or a cache, or 0 if it is in none. */
unsigned long hakc_rest_of_object(unsigned long address);

#endif
