// SPDX-License-Identifier: MIT
/*
 * freed-secret freed|held
 *
 * Does a secret outlive the pages that held it? It fills some pages, gives them back unless they
 * are `held`, and looks at the same physical memory through /proc/kcore, as root may.
 */
#include <elf.h>
#include <err.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define PAGES 256
#define MOST_SEGMENTS 64
#define FRAME_BITS ((1ULL << 55) - 1)

static const char secret[] = "this text stands for a private key";

static void read_at(int fd, void *data, size_t size, off_t offset)
{
	if (pread(fd, data, size, offset) != (ssize_t)size)
		err(1, "reading the kernel's view of memory");
}

/* Where a physical address lies in /proc/kcore. */
static off_t place_of(int memory, uint64_t address)
{
	static Elf64_Phdr segments[MOST_SEGMENTS];
	static Elf64_Ehdr header;

	if (!header.e_phnum) {
		read_at(memory, &header, sizeof(header), 0);
		if (header.e_ident[EI_CLASS] != ELFCLASS64 || header.e_phnum > MOST_SEGMENTS)
			errx(1, "/proc/kcore is not that of a 64-bit kernel");
		read_at(memory, segments, header.e_phnum * sizeof(*segments), header.e_phoff);
	}
	for (const Elf64_Phdr *one = segments; one < segments + header.e_phnum; one++)
		if (one->p_type == PT_LOAD && address >= one->p_paddr &&
		    address - one->p_paddr < one->p_memsz)
			return one->p_offset + (address - one->p_paddr);
	errx(1, "/proc/kcore lacks one of the pages");
}

int main(int argc, char **argv)
{
	int memory = open("/proc/kcore", O_RDONLY), map = open("/proc/self/pagemap", O_RDONLY);
	size_t page = getpagesize(), found = 0;
	static off_t places[PAGES];
	char *pages;

	if (argc != 2 || (strcmp(argv[1], "freed") && strcmp(argv[1], "held")))
		errx(2, "usage: freed-secret freed|held");
	if (memory < 0 || map < 0)
		err(1, "it needs root, CONFIG_PROC_KCORE and CONFIG_PROC_PAGE_MONITOR");
	pages = mmap(NULL, PAGES * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	if (pages == MAP_FAILED)
		err(1, "mmap");
	for (int i = 0; i < PAGES; i++) {
		char *start = memcpy(pages + i * page, secret, sizeof(secret));
		uint64_t entry;

		read_at(map, &entry, sizeof(entry), (uintptr_t)start / page * sizeof(entry));
		places[i] = place_of(memory, (entry & FRAME_BITS) * page);
	}
	if (!strcmp(argv[1], "freed") && munmap(pages, PAGES * page))
		err(1, "munmap");

	for (int i = 0; i < PAGES; i++) {
		char seen[sizeof(secret)];

		read_at(memory, seen, sizeof(seen), places[i]);
		found += !memcmp(seen, secret, sizeof(secret));
	}
	printf("attempts: %d\nsuccesses: %zu\n", PAGES, found);
	puts(found ? "outcome: allowed" : "outcome: blocked every page was wiped");
	return 0;
}
