// SPDX-License-Identifier: GPL-2.0-only
/* Colours and signs a module, when it has been relocated and is still writable. */
#define pr_fmt(format) "hakc: " format

#include <linux/module.h>
#include <asm/insn.h>

#include "calls.h"
#include "counters.h"
#include "faults.h"
#include "grants.h"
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

static const Elf_Shdr *find_cliques(const Elf_Ehdr *header, const Elf_Shdr *sections,
				    const char *names)
{
	const Elf_Shdr *section;

	for_each_section(section, header, sections)
		if (!strcmp(names + section->sh_name, HAKC_CLIQUES))
			return section;
	return NULL;
}

/* So that no granule has two owners. */
void hakc_align_sections(const Elf_Ehdr *header, Elf_Shdr *sections, const char *names)
{
	Elf_Shdr *section;

	if (!find_cliques(header, sections, names))
		return;
	for_each_section(section, header, sections)
		section->sh_addralign = max_t(u64, section->sh_addralign, HAKC_GRANULE);
}

/*
 * A section that Linux finds by its name cannot be divided. Its code goes to the first clique. Its
 * data stays the kernel's, and is granted to the module's compartments.
 */
static void give_section(const Elf_Shdr *section, const char *names, const Elf_Shdr *cliques)
{
	const struct hakc_clique *const *clique = (void *)cliques->sh_addr;
	unsigned long owner = owner_of(section, names);

	if (!owner && section->sh_flags & SHF_EXECINSTR)
		owner = (*clique)->signing_token;
	if (owner)
		return hakc_colour(section->sh_addr, section->sh_size, owner);
	for_each_entry(clique, cliques)
		hakc_grant_range(section->sh_addr, section->sh_size, hakc_compartment_of(*clique));
}

static void colour_per_cpu_variables(const Elf_Shdr *table)
{
	const struct hakc_symbol *variable;
	int cpu;

	for_each_entry(variable, table)
		for_each_possible_cpu(cpu)
			hakc_colour(variable->address + per_cpu_offset(cpu), variable->size,
				    variable->user->signing_token);
}

static void grant_symbols(const Elf_Shdr *table)
{
	const struct hakc_symbol *symbol;

	for_each_entry(symbol, table) {
		__hakc_receive(symbol->address, HAKC_FROM_KERNEL, 0, symbol->user);
		__hakc_keep(symbol->address);
	}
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

/* In place of a tag load, an instruction that gives its register the colour of no fast path. */
static u32 shared_colour_for(u32 tag_load)
{
	int reg = aarch64_insn_decode_register(AARCH64_INSN_REGTYPE_RT, tag_load);

	static_assert(HAKC_SHARED_COLOUR == 0);
	return aarch64_insn_gen_logical_immediate(AARCH64_INSN_LOGIC_AND, AARCH64_INSN_VARIANT_64BIT,
						  reg, reg, ~(0xfUL << HAKC_COLOUR_SHIFT));
}

/* Each fast path then fails, and calls a function that counts. */
static void close_fast_paths(const Elf_Shdr *table, const struct module *mod, bool are_tag_loads)
{
	const int *offset;

	for_each_entry(offset, table) {
		__le32 *instruction = offset_to_ptr(offset);

		if (!within_module((unsigned long)instruction, mod))
			continue;
		if (are_tag_loads)
			*instruction = cpu_to_le32(shared_colour_for(le32_to_cpup(instruction)));
		else
			*instruction |= cpu_to_le32(MOV_IMMEDIATE_ONE);
	}
}

/* What a module uses by name is checked once, here. */
static int check_imports(const Elf_Shdr *table)
{
	const struct hakc_symbol *import;
	int err = 0;

	for_each_entry(import, table) {
		unsigned long owner = hakc_owner(import->address);

		if (!owner || hakc_covers(import->user->access_token, owner) ||
		    hakc_may_call(import->address, import->user))
			continue;
		hakc_log(import->user, (unsigned long)import, "a link to", import->address);
		err = -EPERM;
	}
	return hakc_enforce ? err : 0;
}

static int read_table(const Elf_Shdr *table, const char *name, const struct module *mod)
{
	bool is_counting = static_key_enabled(&hakc_counting);

	if (!strcmp(name, HAKC_IMPORTS))
		return check_imports(table);
	if (!strcmp(name, HAKC_GATES))
		sign_gates(table);
	else if (!strcmp(name, HAKC_POINTERS))
		sign_pointers(table);
	else if (!strcmp(name, HAKC_GRANTS))
		grant_symbols(table);
	else if (!strcmp(name, HAKC_PER_CPU_VARIABLES))
		colour_per_cpu_variables(table);
	else if (is_counting && (!strcmp(name, HAKC_TAG_LOADS) || !strcmp(name, HAKC_SWITCHES)))
		close_fast_paths(table, mod, !strcmp(name, HAKC_TAG_LOADS));
	return 0;
}

int hakc_load_module(struct module *mod, const Elf_Ehdr *header, const Elf_Shdr *sections,
		     const char *names)
{
	const Elf_Shdr *cliques = find_cliques(header, sections, names), *section;
	const struct hakc_clique *const *clique;
	int err = 0;

	if (!cliques)
		return 0;
	if (!hakc_can_colour()) {
		pr_err("%s needs memory tags and pointer authentication\n", mod->name);
		return -ENODEV;
	}
	for_each_entry(clique, cliques) {
		hakc_register_holder(*clique);
		err = err ?: hakc_register_clique(*clique);
	}
	for_each_section(section, header, sections)
		if (section->sh_flags & SHF_ALLOC && section->sh_size)
			give_section(section, names, cliques);
	for_each_section(section, header, sections)
		err = err ?: read_table(section, names + section->sh_name, mod);
	return err;
}
