// SPDX-License-Identifier: MIT
/* Fails if a program has a pacga outside a gate, where it could make a token for any entry. */
#include <elf.h>
#include <err.h>
#include <fcntl.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>

#define IS_PACGA(word)	(((word) & 0xffe0fc00) == 0x9ac03000)
#define PACGA_IN_GATE	2

/* As capac_enter() writes it. The first is compared without its constant. */
static const uint32_t gate[] = {
	0xd2800000,	/* mov x0, #domain */
	0x10000082,	/* adr x2, 1f */
	0x9ac23002,	/* pacga x2, x0, x2 */
	0xd2804b28,	/* mov x8, #601 */
	0xd4000001,	/* svc #0 */
	0xd2800002,	/* 1: mov x2, #0 */
};

static bool is_in_gate(const uint32_t *code, size_t count, size_t at)
{
	const uint32_t *first = code + at - PACGA_IN_GATE;

	return at >= PACGA_IN_GATE && (size_t)(code + count - first) * 4 >= sizeof(gate) &&
	       (*first & ~(0xf << 5)) == *gate && !memcmp(first + 1, gate + 1, sizeof(gate) - 4);
}

static int count_strays(const char *name, const char *file, const Elf64_Phdr *segment)
{
	const uint32_t *code = (const uint32_t *)(file + segment->p_offset);
	size_t count = segment->p_filesz / 4;
	int strays = 0;

	for (size_t at = 0; at < count; at++) {
		if (IS_PACGA(code[at]) && !is_in_gate(code, count, at)) {
			warnx("%s has a pacga at %#lx. Only capac_enter() may use that instruction.",
			      name, segment->p_vaddr + at * 4);
			strays++;
		}
	}
	return strays;
}

static bool fits(size_t offset, size_t length, size_t size)
{
	return offset <= size && length <= size - offset;
}

int main(int argc, char **argv)
{
	const Elf64_Ehdr *header;
	const Elf64_Phdr *segments;
	struct stat status;
	const char *file;
	int fd, strays = 0;

	if (argc != 2)
		errx(2, "usage: capacity-scan PROGRAM");
	fd = open(argv[1], O_RDONLY);
	if (fd < 0 || fstat(fd, &status))
		err(2, "%s", argv[1]);
	file = mmap(NULL, status.st_size, PROT_READ, MAP_PRIVATE, fd, 0);
	header = (const Elf64_Ehdr *)file;
	if (file == MAP_FAILED || !fits(0, sizeof(*header), status.st_size) ||
	    memcmp(file, ELFMAG, SELFMAG) || header->e_machine != EM_AARCH64 || !header->e_phnum ||
	    !fits(header->e_phoff, header->e_phnum * sizeof(*segments), status.st_size))
		errx(2, "%s is not a program for arm64", argv[1]);

	segments = (const Elf64_Phdr *)(file + header->e_phoff);
	for (int i = 0; i < header->e_phnum; i++) {
		if (!fits(segments[i].p_offset, segments[i].p_filesz, status.st_size))
			errx(2, "%s is cut short", argv[1]);
		if (segments[i].p_type == PT_LOAD && segments[i].p_flags & PF_X)
			strays += count_strays(argv[1], file, &segments[i]);
	}
	return strays > 0;
}
