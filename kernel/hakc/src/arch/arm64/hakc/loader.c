// SPDX-License-Identifier: GPL-2.0-only
/* Colours and signs a module, when it has been relocated and is still writable. */
#define pr_fmt(format) "hakc: " format

#include <linux/module.h>

#include "counters.h"
#include "signatures.h"
#include "violations.h"

#define MOV_IMMEDIATE_ONE BIT(5)

#define for_each_section(section, header, sections) \
	for (section = (sections); section < (sections) + (header)->e_shnum; section++)

#define for_each_entry(entry, section) \
	for (entry = (void *)(section)->sh_addr; \
	     (unsigned long)(entry + 1) <= (section)->sh_addr + (section)->sh_size; entry++)

/* The signing token of the clique that a section is named for, or 0. */
static unsigned long owner_of(const Elf_Shdr *section, const char *names)
{
	const char *suffix = strstr(names + section->sh_name, HAKC_CLIQUE_INFIX);
	unsigned int compartment, colour;

	if (!(section->sh_flags & SHF_ALLOC) || !suffix ||
	    sscanf(suffix, HAKC_CLIQUE_INFIX "%u.%u", &compartment, &colour) != 2)
		return 0;
	return HAKC_TOKEN(compartment, BIT(colour % HAKC_COLOURS));
}

static bool has_cliques(const Elf_Ehdr *header, const Elf_Shdr *sections, const char *names)
{
	const Elf_Shdr *section;

	for_each_section(section, header, sections)
		if (!strcmp(names + section->sh_name, HAKC_IMPORTS))
			return true;
	return false;
}

/* So that no block has two owners. */
void hakc_align_sections(const Elf_Ehdr *header, Elf_Shdr *sections, const char *names)
{
	Elf_Shdr *section;

	if (!has_cliques(header, sections, names))
		return;
	for_each_section(section, header, sections)
		section->sh_addralign = max_t(u64, section->sh_addralign, HAKC_BLOCK);
}

static void sign_gates(const Elf_Shdr *table)
{
	const unsigned long *gate;

	for_each_entry(gate, table)
		if (hakc_owner(*gate))
			hakc_sign_gate(*gate);
}

static void sign_pointers(const Elf_Shdr *table)
{
	unsigned long **slot;

	for_each_entry(slot, table)
		**slot = hakc_sign_data(**slot, hakc_compartment(hakc_owner((unsigned long)*slot)));
}

/* Each fast path then finds a colour, and calls a function that counts. */
static void close_fast_paths(const Elf_Shdr *table, const struct module *mod)
{
	const int *offset;

	for_each_entry(offset, table)
		if (within_module((unsigned long)offset_to_ptr(offset), mod))
			*(__le32 *)offset_to_ptr(offset) |= cpu_to_le32(MOV_IMMEDIATE_ONE);
}

/* What a module uses by name is checked once, here. */
static int check_imports(const Elf_Shdr *table)
{
	const struct hakc_import *import;
	int err = 0;

	for_each_entry(import, table) {
		if (hakc_covers(import->user->access_token, hakc_owner(import->address)) ||
		    hakc_may_call(import->address, import->user))
			continue;
		hakc_log(import->user, (unsigned long)import, "a link to", import->address);
		err = -EPERM;
	}
	return hakc_enforce ? err : 0;
}

int hakc_load_module(struct module *mod, const Elf_Ehdr *header, const Elf_Shdr *sections,
		     const char *names)
{
	const Elf_Shdr *section;
	int err = 0;

	if (!has_cliques(header, sections, names))
		return 0;
	if (!hakc_can_colour()) {
		pr_err("%s needs memory tags and pointer authentication\n", mod->name);
		return -ENODEV;
	}
	for_each_section(section, header, sections) {
		unsigned long owner = owner_of(section, names);

		if (owner && section->sh_size) {
			hakc_flag_pages(section->sh_addr, section->sh_size);
			hakc_colour(section->sh_addr, section->sh_size, owner);
		}
	}
	for_each_section(section, header, sections) {
		const char *name = names + section->sh_name;

		if (!strcmp(name, HAKC_GATES))
			sign_gates(section);
		else if (!strcmp(name, HAKC_POINTERS))
			sign_pointers(section);
		else if (!strcmp(name, HAKC_IMPORTS))
			err = check_imports(section);
		else if (!strcmp(name, HAKC_FAST_PATHS) && static_key_enabled(&hakc_counting))
			close_fast_paths(section, mod);
	}
	return err;
}
