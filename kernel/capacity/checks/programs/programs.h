/* SPDX-License-Identifier: GPL-2.0-only */
/* Each program prints what it computes, and no address. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define NOINLINE	__attribute__((noinline))
#define LENGTH(array)	(sizeof(array) / sizeof(*(array)))

/* Hides a value from the optimizer, so that what it points to stays in memory. */
#define HIDDEN(value) ({ __auto_type value_ = (value); __asm__ volatile("" : "+r"(value_)); value_; })
