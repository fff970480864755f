// SPDX-License-Identifier: MIT
/*
 * A plug-in for QEMU that counts a guest's events. It needs -icount, under which one thread runs
 * every processor. Its argument is output=DESCRIPTOR.
 *
 * Until the guest's init says that it has booted, it only looks for that mark.
 */
#include <stdio.h>
#include <string.h>

#include "measured.h"
#include "processor.h"

#define LONGEST_INSTRUCTION 16
#define LINES_IN_PAGE (1 << (PAGE_SHIFT - LINE_SHIFT))

EXPORTED int qemu_plugin_version = PLUGIN_VERSION;

const struct architecture *architecture;
uint64_t counts[EVENTS];

/* All that a block's callback needs, in place of a pointer. A block lies in one page. */
union fetch {
	void *packed;
	struct {
		/* Processes share a block at unlike addresses, so this is from where the host has it. */
		uint64_t page : 40;
		uint64_t first_line : 6, more_lines : 6, mode : 2, instructions : 10;
	};
};

static plugin_id self;
static bool has_booted;

static size_t qemu_cpu_size;
static void *last_qemu_cpu;
static struct processor *cpu;

/* The guest's clock can be read only between blocks, so a mark waits for the end of its own. */
static struct {
	uint64_t what, argument, instructions_after;
	struct reading reading;
} marks[16];
static size_t waiting_marks;

/* QEMU's own count already includes the block that is about to run. */
static void count_instructions(union fetch next)
{
	static int64_t counted;
	int64_t now = icount_get_raw() - next.instructions;

	counts[cpu && cpu->mode == USER ? USER_INSTRUCTIONS : KERNEL_INSTRUCTIONS] += now - counted;
	counted = now;
}

static void finish_marks(void)
{
	for (size_t i = 0; i < waiting_marks; i++) {
		struct reading *reading = &marks[i].reading;

		reading->counts[USER_INSTRUCTIONS] = counts[USER_INSTRUCTIONS] - marks[i].instructions_after;
		reading->idle_ns = icount_get() - icount_get_raw();
		parts_mark(marks[i].what, marks[i].argument, reading);
		if (marks[i].what == MEASURED_STEP)
			processors_start_step();
	}
	waiting_marks = 0;
}

static void __attribute__((noinline)) catch_up(union fetch next)
{
	count_instructions(next);
	last_qemu_cpu = current_cpu;
	cpu = processor_find();
	if (cpu->is_space_stale)
		processor_follow_space(cpu);
	finish_marks();
	counts[KERNEL_ENTRIES] += cpu->mode == USER && next.mode != USER;
	cpu->mode = next.mode;
}

/* Makes the next block call catch_up(). */
static void fall_behind(void)
{
	last_qemu_cpu = NULL;
}

static inline __attribute__((always_inline)) void run_block(union fetch fetch, unsigned int lines)
{
	struct recent_page *page;
	uint64_t first_line;

	if (current_cpu != last_qemu_cpu || cpu->mode != fetch.mode)
		catch_up(fetch);
	if (fetch.mode == FIRMWARE) {
		first_line = fetch.page * LINES_IN_PAGE;
	} else {
		page = processor_recent(&cpu->code, fetch.page);
		if (!page)
			page = processor_translate(cpu, &cpu->code, fetch.page,
						   guest_register(architecture->pc));
		first_line = page->first_line;
	}
	for (unsigned int line = 0; line < lines; line++)
		processor_use_line(cpu, &cpu->code, first_line + fetch.first_line + line);
}

/* The usual lengths have callbacks of their own, with no loop for the host to mispredict. */
static void on_block_of_one_line(unsigned int, void *fetch)
{
	run_block((union fetch){ fetch }, 1);
}

static void on_block_of_two_lines(unsigned int, void *fetch)
{
	run_block((union fetch){ fetch }, 2);
}

static void on_longer_block(unsigned int, void *data)
{
	union fetch fetch = { data };

	run_block(fetch, fetch.more_lines + 1);
}

static void __attribute__((noinline)) use_new_page(uint64_t address)
{
	struct recent_page *page = processor_translate(cpu, &cpu->data, address >> PAGE_SHIFT, address);

	processor_use_line(cpu, &cpu->data, page->first_line + (address >> LINE_SHIFT) % LINES_IN_PAGE);
}

static void on_access_through_tlb(unsigned int, uint32_t, uint64_t address, void *)
{
	struct recent_page *page = processor_recent(&cpu->data, address >> PAGE_SHIFT);

	if (page)
		processor_use_line(cpu, &cpu->data,
				   page->first_line + (address >> LINE_SHIFT) % LINES_IN_PAGE);
	else
		use_new_page(address);
}

static void on_physical_access(unsigned int, uint32_t, uint64_t address, void *)
{
	processor_use_line(cpu, &cpu->data, address >> LINE_SHIFT);
}

static void on_zeroing(unsigned int, void *number)
{
	on_access_through_tlb(0, 0, guest_register(&architecture->registers[(uintptr_t)number]), NULL);
}

/*
 * While its helpers have callbacks, QEMU takes memory for a device's, which has no tags: it would
 * drop each one that is stored, and check none. Translated code has callbacks of its own.
 */
static void on_use_of_tags(unsigned int, void *)
{
	struct end_of_cpu *end = (struct end_of_cpu *)((char *)current_cpu + qemu_cpu_size) - 1;

	end->callbacks_for_helpers = NULL;
}

static void on_space_write(unsigned int, void *)
{
	cpu->is_space_stale = true;
	fall_behind();
}

static void on_flush(unsigned int, void *operand)
{
	counts[TLB_FLUSHES] += architecture->flush((uintptr_t)operand);
}

static void on_translation(plugin_id, struct block *block);

static void start_counting(plugin_id id)
{
	has_booted = true;
	qemu_cpu_size = object_class_by_name("cpu")->type->instance_size;
	guest_find_memory(architecture->memory_start);
	qemu_plugin_register_vcpu_tb_trans_cb(id, on_translation);
}

static void on_mark(unsigned int, void *instructions_after)
{
	const unsigned int *numbers = architecture->mark_registers;
	uint64_t what = guest_register(&architecture->registers[numbers[0]]);

	if (!has_booted && what == MEASURED_BOOTED)
		qemu_plugin_reset(self, start_counting); /* All code is then translated anew. */
	if (!has_booted || waiting_marks == LENGTH(marks))
		return;
	marks[waiting_marks].what = what;
	marks[waiting_marks].argument = guest_register(&architecture->registers[numbers[1]]);
	marks[waiting_marks].instructions_after = (uintptr_t)instructions_after;
	memcpy(marks[waiting_marks].reading.counts, counts, sizeof(counts));
	waiting_marks++;
	fall_behind();
}

/* Not by an inline addition, which QEMU 10.0 miscompiles for any processor but the first. */
static void on_event(unsigned int, void *event)
{
	counts[(uintptr_t)event]++;
}

static void watch_instruction(struct instruction *instruction, enum mode mode, size_t after)
{
	static on_execution *const actions[] = {
		[MARK] = on_mark,
		[WRITES_SPACE] = on_space_write,
		[FLUSHES] = on_flush,
		[ZEROES_LINE] = on_zeroing,
	};
	uint8_t bytes[LONGEST_INSTRUCTION] = { 0 };
	size_t size = qemu_plugin_insn_data(instruction, bytes, sizeof(bytes));
	struct decoded decoded = architecture->decode(bytes, size);

	if (decoded.action == MARK)
		decoded.operand = after;
	if (decoded.action == MARK || (decoded.action && has_booted))
		qemu_plugin_register_vcpu_insn_exec_cb(instruction, actions[decoded.action],
						       READS_REGISTERS, (void *)decoded.operand);
	if (!has_booted)
		return;
	if (decoded.may_use_tags)
		qemu_plugin_register_vcpu_insn_exec_cb(instruction, on_use_of_tags,
						       READS_NO_REGISTERS, NULL);
	if (decoded.event)
		qemu_plugin_register_vcpu_insn_exec_cb(instruction, on_event, READS_NO_REGISTERS,
						       (void *)(uintptr_t)decoded.event);
	qemu_plugin_register_vcpu_mem_cb(instruction,
					 mode == FIRMWARE ? on_physical_access : on_access_through_tlb,
					 READS_NO_REGISTERS, LOADS_AND_STORES, NULL);
}

static union fetch fetch_of(struct block *block, enum mode mode)
{
	/* Pages are numbered from this one, so that the host's own layout changes no count. */
	static uintptr_t origin;
	struct instruction *first = qemu_plugin_tb_get_insn(block, 0);
	struct instruction *last = qemu_plugin_tb_get_insn(block, qemu_plugin_tb_n_insns(block) - 1);
	uint64_t start = qemu_plugin_insn_vaddr(first);
	uint64_t end = qemu_plugin_insn_vaddr(last) + qemu_plugin_insn_size(last) - 1;
	uintptr_t on_host = (uintptr_t)qemu_plugin_insn_haddr(first) >> PAGE_SHIFT;

	if (!origin)
		origin = on_host;
	if (end >> PAGE_SHIFT != start >> PAGE_SHIFT)
		end = start | ((1 << PAGE_SHIFT) - 1);
	return (union fetch){
		.page = mode == FIRMWARE ? start >> PAGE_SHIFT : on_host - origin,
		.first_line = (start >> LINE_SHIFT) % LINES_IN_PAGE,
		.more_lines = (end >> LINE_SHIFT) - (start >> LINE_SHIFT),
		.mode = mode,
		.instructions = qemu_plugin_tb_n_insns(block),
	};
}

static void watch_block(struct block *block, union fetch fetch)
{
	on_execution *const usual[] = { on_block_of_one_line, on_block_of_two_lines };
	on_execution *call = fetch.more_lines < LENGTH(usual) ? usual[fetch.more_lines] : on_longer_block;

	qemu_plugin_register_vcpu_tb_exec_cb(block, call, READS_NO_REGISTERS, fetch.packed);
}

static void on_translation(plugin_id, struct block *block)
{
	size_t count = qemu_plugin_tb_n_insns(block);
	enum mode mode = architecture->mode();

	if (!has_booted && mode != USER)
		return;
	if (has_booted)
		watch_block(block, fetch_of(block, mode));
	for (size_t i = 0; i < count; i++)
		watch_instruction(qemu_plugin_tb_get_insn(block, i), mode, count - 1 - i);
}

EXPORTED int qemu_plugin_install(plugin_id id, const struct qemu_info *info, int argc, char **argv)
{
	const struct architecture *const known[] = { &x86_64, &armv7, &arm64, &riscv64 };
	int output;

	for (size_t i = 0; i < LENGTH(known); i++)
		if (!strcmp(known[i]->target, info->target))
			architecture = known[i];
	if (!architecture || argc != 1 || sscanf(argv[0], "output=%d", &output) != 1)
		return -1;
	self = id;
	parts_open(output, COMMON_EVENTS | architecture->own_events);
	qemu_plugin_register_vcpu_tb_trans_cb(id, on_translation);
	return 0;
}
