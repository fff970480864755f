// SPDX-License-Identifier: MIT
#define _GNU_SOURCE
#include <fcntl.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "sampler.h"

struct symbol {
	uint64_t start, end;
	const char *name;
};

struct symbols {
	struct symbols *next;
	const char *path;
	char *fallback; /* For an address in no function, as most are in a stripped file. */
	struct symbol *sorted;
	size_t count;
};

static void add(struct symbols *symbols, struct symbol symbol)
{
	if (!(symbols->count & (symbols->count + 1)))
		symbols->sorted = ALLOCATED(reallocarray(symbols->sorted, 2 * symbols->count + 1,
							 sizeof(symbol)));
	symbols->sorted[symbols->count++] = symbol;
}

/* The last of several names for one function is used, so that is the shortest. */
static int by_start(const void *a, const void *b)
{
	const struct symbol *first = a, *second = b;

	if (first->start != second->start)
		return first->start < second->start ? -1 : 1;
	return strlen(second->name) - strlen(first->name);
}

static struct symbols *sorted(struct symbols *symbols)
{
	if (symbols->count)
		qsort(symbols->sorted, symbols->count, sizeof(struct symbol), by_start);
	return symbols;
}

struct symbols *symbols_of_kernel(void)
{
	static struct symbols kernel = { .fallback = "[kernel]" };
	FILE *file = fopen("/proc/kallsyms", "re");
	char line[1024], *rest;

	if (!file)
		err(1, "the kernel needs CONFIG_KALLSYMS to be profiled");
	while (fgets(line, sizeof(line), file)) {
		uint64_t start = strtoull(line, &rest, 16);

		if (strlen(rest) > 3 && strchr("tTwW", rest[1])) {
			char *name = ALLOCATED(strndup(rest + 3, strcspn(rest + 3, "\t\n")));

			add(&kernel, (struct symbol){ start, UINT64_MAX, name });
		}
	}
	fclose(file);
	return sorted(&kernel);
}

static int fits(size_t file_size, uint64_t offset, uint64_t size)
{
	return offset <= file_size && size <= file_size - offset;
}

static void read_elf(struct symbols *symbols, const char *file, size_t size)
{
	const ElfW(Ehdr) *header = (void *)file;
	const ElfW(Shdr) *sections;

	if (size < sizeof(*header) || memcmp(file, ELFMAG, SELFMAG) ||
	    header->e_shentsize != sizeof(*sections) ||
	    !fits(size, header->e_shoff, header->e_shnum * sizeof(*sections)))
		return;
	sections = (void *)(file + header->e_shoff);
	for (const ElfW(Shdr) *table = sections; table < sections + header->e_shnum; table++) {
		const ElfW(Sym) *symbol = (void *)(file + table->sh_offset);
		const ElfW(Shdr) *names = sections + table->sh_link;

		if ((table->sh_type != SHT_SYMTAB && table->sh_type != SHT_DYNSYM) ||
		    table->sh_link >= header->e_shnum ||
		    !fits(size, table->sh_offset, table->sh_size) ||
		    !fits(size, names->sh_offset, names->sh_size))
			continue;
		for (size_t left = table->sh_size / sizeof(*symbol); left--; symbol++) {
			const ElfW(Shdr) *home = sections + symbol->st_shndx;
			uint64_t start;

			if (ELF64_ST_TYPE(symbol->st_info) != STT_FUNC || !symbol->st_size ||
			    symbol->st_shndx >= header->e_shnum || symbol->st_name >= names->sh_size)
				continue;
			start = symbol->st_value - home->sh_addr + home->sh_offset;
			add(symbols, (struct symbol){ start, start + symbol->st_size,
						      file + names->sh_offset + symbol->st_name });
		}
	}
}

struct symbols *symbols_of_file(const char *path)
{
	static struct symbols *known;
	struct symbols *symbols;
	struct stat status;
	int fd;

	for (symbols = known; symbols; symbols = symbols->next)
		if (!strcmp(symbols->path, path))
			return symbols;
	symbols = ALLOCATED(calloc(1, sizeof(*symbols)));
	symbols->path = ALLOCATED(strdup(path));
	if (asprintf(&symbols->fallback, *path == '[' ? "%s" : "[%s]", basename(path)) < 0)
		errx(1, "out of memory");
	symbols->next = known;
	known = symbols;

	fd = open(path, O_RDONLY | O_CLOEXEC);
	if (fd >= 0 && !fstat(fd, &status)) {
		char *file = mmap(NULL, status.st_size, PROT_READ, MAP_PRIVATE, fd, 0);

		if (file != MAP_FAILED)
			read_elf(symbols, file, status.st_size);
		/* The workload may yet rewrite the file. */
		for (size_t i = 0; i < symbols->count; i++)
			symbols->sorted[i].name = ALLOCATED(strdup(symbols->sorted[i].name));
		munmap(file, status.st_size);
	}
	close(fd);
	return sorted(symbols);
}

const char *symbols_find(const struct symbols *symbols, uint64_t address)
{
	size_t low = 0, high = symbols->count;

	while (low < high) {
		size_t middle = (low + high) / 2;

		if (symbols->sorted[middle].start <= address)
			low = middle + 1;
		else
			high = middle;
	}
	if (low && address < symbols->sorted[low - 1].end)
		return symbols->sorted[low - 1].name;
	return symbols->fallback;
}
