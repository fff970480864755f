// SPDX-License-Identifier: MIT
#include <err.h>
#include <string.h>

#include "guest.h"

#define FOUR_GIB (1ULL << 32)

static const char *memory;
static uint64_t memory_start, memory_size;

/* The others hold firmware and tags. */
static int keep_largest(struct memory_block *block, void *)
{
	if (qemu_ram_get_used_length(block) > memory_size) {
		memory_size = qemu_ram_get_used_length(block);
		memory = qemu_ram_get_host_addr(block);
	}
	return 0;
}

void guest_find_memory(uint64_t start)
{
	memory_start = start;
	qemu_ram_foreach_block(keep_largest, NULL);
}

uint64_t guest_load(uint64_t address, unsigned int size)
{
	uint64_t offset = address - memory_start, value = 0;

	if (!memory_start && memory_size >= PC_HOLE_FROM_SIZE && address >= FOUR_GIB)
		offset -= FOUR_GIB - PC_HOLE_START;
	if (offset > memory_size - sizeof(value))
		return 0;
	memcpy(&value, memory + offset, sizeof(value));
	return size < sizeof(value) ? value & ((1ULL << 8 * size) - 1) : value;
}

static struct handle *find_register(const char *name)
{
	static struct array *all;
	struct register_description *descriptions;

	if (!all)
		all = qemu_plugin_get_registers();
	descriptions = all->data;
	for (unsigned int i = 0; i < all->length; i++)
		if (!strcmp(descriptions[i].name, name))
			return descriptions[i].handle;
	errx(1, "this processor has no register %s, so events cannot be counted. Use events=false.",
	     name);
}

uint64_t guest_register(struct guest_register *which)
{
	static struct array *bytes;
	uint64_t value = 0;

	if (!bytes)
		bytes = g_byte_array_new();
	if (!which->handle)
		which->handle = find_register(which->name);
	bytes->length = 0;
	qemu_plugin_read_register(which->handle, bytes);
	memcpy(&value, bytes->data, bytes->length < sizeof(value) ? bytes->length : sizeof(value));
	return value;
}
