/* SPDX-License-Identifier: MIT */
/* Reading the guest's physical memory, and the registers of the processor that runs. */
#ifndef GUEST_H
#define GUEST_H

#include <stdint.h>

#include "qemu.h"

/* QEMU's name for a register. It is looked up at its first use. */
struct guest_register {
	const char *name;
	struct handle *handle;
};

/* A PC keeps the last part of 4 GiB for devices, and moves the memory that would lie there. */
#define PC_HOLE_FROM_SIZE 0xe0000000ULL
#define PC_HOLE_START 0xc0000000ULL

/* @start is its physical address. */
void guest_find_memory(uint64_t start);
/* Up to 8 bytes. What is not memory reads as 0. */
uint64_t guest_load(uint64_t address, unsigned int size);
uint64_t guest_register(struct guest_register *which);

#endif
