// SPDX-License-Identifier: MIT
#define _GNU_SOURCE
#include <search.h>
#include <stdlib.h>
#include <string.h>

#include "sampler.h"

/* The newest first. A child shares its parent's list, so none is ever freed. */
struct mapping {
	const struct mapping *older;
	uint64_t start, size, offset;
	const struct symbols *symbols;
};

struct process {
	uint32_t pid;
	const char *name;
	const struct mapping *mappings;
};

static int by_pid(const void *a, const void *b)
{
	uint32_t first = ((const struct process *)a)->pid, second = ((const struct process *)b)->pid;

	return (first > second) - (first < second);
}

static struct process *process_of(uint32_t pid)
{
	static void *known;
	struct process blank = { .pid = pid, .name = "[kernel or init]" }, *process;
	struct process **found = tfind(&blank, &known, by_pid);

	if (found)
		return *found;
	process = ALLOCATED(malloc(sizeof(*process)));
	*process = blank;
	ALLOCATED(tsearch(process, &known, by_pid));
	return process;
}

void process_forked(uint32_t pid, uint32_t parent)
{
	struct process *child = process_of(pid);

	*child = *process_of(parent);
	child->pid = pid;
}

void process_named(uint32_t pid, const char *name, int by_exec)
{
	struct process *process = process_of(pid);
	char *copy = ALLOCATED(strdup(name));

	for (char *bad = copy; (bad = strpbrk(bad, ";\n\r"));)
		*bad = '_';
	process->name = copy;
	if (by_exec)
		process->mappings = NULL;
}

void process_mapped(uint32_t pid, uint64_t start, uint64_t size, uint64_t offset, const char *file)
{
	struct process *process = process_of(pid);
	struct mapping *mapping = ALLOCATED(malloc(sizeof(*mapping)));

	*mapping = (struct mapping){ process->mappings, start, size, offset, symbols_of_file(file) };
	process->mappings = mapping;
}

const char *process_name(uint32_t pid)
{
	return process_of(pid)->name;
}

const char *process_function(uint32_t pid, uint64_t address)
{
	for (const struct mapping *map = process_of(pid)->mappings; map; map = map->older)
		if (address - map->start < map->size)
			return symbols_find(map->symbols, address - map->start + map->offset);
	return "[unknown]";
}
