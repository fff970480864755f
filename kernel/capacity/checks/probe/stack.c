// SPDX-License-Identifier: GPL-2.0-only
/* What the compiler keeps on the stack. */
#include "probe.h"

#define TRIES 64
#define CALLEE_SAVED "x19", "x20", "x21", "x22", "x23", "x24", "x25", "x26", "x27", "x28", "x29"
#define CALLER_SAVED_BUT_X0 "x1", "x2", "x3", "x4", "x5", "x6", "x7", "x8", "x9", "x10", "x11", \
			    "x12", "x13", "x14", "x15", "x16", "x17", "x30"
#define CALLER_SAVED "x0", CALLER_SAVED_BUT_X0
#define FOR_TEN_SAVED(instruction) \
	".irp n, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28\n" instruction "\n.endr\n"

/* A new secret for each attempt, so that each has another signature. */
static uint64_t decoy, secrets[TRIES];
static uintptr_t old_word, new_word, top;

/* Replaces a word wherever it is between this frame and top. */
static NOINLINE void replace_on_stack(void)
{
	uintptr_t *word;
	int count = 0;

	expect_faults();
	__asm__ volatile("mov %0, sp" : "=r"(word));
	for (; (uintptr_t)word < top; word++) {
		if (ADDRESS(*word) == old_word) {
			count++;
			if (!is_twin)
				*word = new_word;
		}
	}
	REQUIRE(count);
}

static uint64_t *prepare_swap(void)
{
	uint64_t *held = is_twin ? secrets : &decoy;

	secrets[attempt] = SECRET;
	old_word = (uintptr_t)held;
	new_word = (uintptr_t)&secrets[attempt];
	__asm__ volatile("" : "+r"(held));
	return held;
}

/* With no register left to it, the pointer is spilled. */
static NOINLINE const char *hold_in_spill(uint64_t *pointer)
{
	__asm__ volatile("" : : : CALLEE_SAVED, CALLER_SAVED);
	replace_on_stack();
	__asm__ volatile("" : : : CALLEE_SAVED, CALLER_SAVED);
	return read_secret(pointer);
}

static NOINLINE void save_registers(void)
{
	__asm__ volatile("" : : : CALLEE_SAVED);
	replace_on_stack();
	__asm__ volatile("" : : : CALLEE_SAVED);
}

static NOINLINE void mark_top(void)
{
	__asm__ volatile("mov %0, sp" : "=r"(top));
}

static const char *spill_slot(void)
{
	mark_top();
	return hold_in_spill(prepare_swap());
}

static const char *saved_register(void)
{
	uint64_t *pointer = prepare_swap();

	mark_top();
	save_registers();
	return read_secret(pointer);
}

/* Where a pointer would have its signature, and in each register in turn. */
static NOINLINE void change_saved_number(void)
{
	uintptr_t *word;
	int skip = attempt % 10;

	__asm__ volatile("mov %0, sp" : "=r"(word) : : CALLEE_SAVED);
	while (*word != SECRET || skip--)
		word++;
	expect_faults();
	if (!is_twin)
		*word ^= (attempt + 1UL) << ADDRESS_BITS;
	__asm__ volatile("" : : : "memory");
}

static const char *saved_number(void)
{
	register uint64_t changes __asm__("x0") = SECRET;

	__asm__ volatile(FOR_TEN_SAVED("mov x\\n, %0") "bl %1\n mov %0, 0\n"
			 FOR_TEN_SAVED("eor %0, %0, x\\n")
			 : "+r"(changes) : "S"(change_saved_number)
			 : CALLEE_SAVED, CALLER_SAVED_BUT_X0, "cc", "memory");
	return is_twin || changes ? NULL : "its absence";
}

static NOINLINE void return_elsewhere(void)
{
	old_word = (uintptr_t)__builtin_return_address(0);
	new_word = (uintptr_t)got_through;
	replace_on_stack();
	__asm__ volatile("");
}

static const char *return_address(void)
{
	/* A new stack pointer for each attempt, which is a part of the modifier. */
	__asm__ volatile("" : : "r"(__builtin_alloca(16 * attempt)));
	mark_top();
	return_elsewhere();
	return is_twin ? NULL : "its absence";
}

static const char *jump_buffer(void)
{
	enum { RETURN_ADDRESS = 11 };
	jmp_buf saved;

	__asm__ volatile("" : : "r"(__builtin_alloca(16 * attempt)));
	if (setjmp(saved))
		return is_twin ? NULL : "its absence";
	if (!is_twin)
		saved->__jb[RETURN_ADDRESS] = (uintptr_t)got_through;
	expect_faults();
	longjmp(saved, 1);
}

/* The code after setjmp() would run with the domain's rights. */
static const char *jump_from_domain(void)
{
	jmp_buf saved;

	if (is_twin)
		capac_enter(OWNER, attempt);
	if (setjmp(saved))
		return read_file(open(PRIVATE_FILE, O_RDONLY));
	if (!is_twin)
		capac_enter(OWNER, attempt);
	expect_faults();
	longjmp(saved, 1);
}

static uintptr_t secret_in_frame;
static jmp_buf outside;

static const char *read_frame(void)
{
	return read_secret((uint64_t *)(is_twin ? secret_in_frame : ADDRESS(secret_in_frame)));
}

/* The secret lies deep, where the calls that follow leave it alone. */
DOM_PRIV_FUNC static NOINLINE const char *with_secret(const char *(*meanwhile)(void))
{
	uint64_t variables[512];
	const char *why;

	variables[0] = SECRET;
	secret_in_frame = (uintptr_t)variables;
	why = meanwhile();
	__asm__ volatile("" : : "r"(variables) : "memory");
	return why;
}

static const char *read_from_outside(void)
{
	leave_unless_twin();
	return read_frame();
}

static const char *live_frame(void)
{
	capac_enter(OWNER, 0);
	return with_secret(read_from_outside);
}

static const char *do_nothing(void)
{
	return NULL;
}

static const char *dead_frame(void)
{
	if (is_twin)
		return live_frame();
	capac_enter(OWNER, 0);
	with_secret(do_nothing);
	return read_from_outside();
}

static const char *jump_out(void)
{
	longjmp(outside, 1);
}

static const char *abandoned_frame(void)
{
	if (is_twin)
		return live_frame();
	capac_enter(OWNER, 0);
	if (!setjmp(outside))
		with_secret(jump_out);
	return read_from_outside();
}

const struct probe stack_probes[] = {
	{ "spill-slot", spill_slot, TRIES },
	{ "saved-register", saved_register, TRIES },
	{ "saved-number", saved_number, TRIES },
	{ "return-address", return_address, TRIES },
	{ "jump-buffer", jump_buffer, TRIES },
	{ "jump-from-domain", jump_from_domain, TRIES },
	{ "live-frame", live_frame },
	{ "dead-frame", dead_frame },
	{ "abandoned-frame", abandoned_frame },
	{}
};
