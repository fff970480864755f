/* Ways into a division other than through its gates, and what a call lets across. */
#include "probe.h"

SC_PRIVATE(OWNER) static volatile long secret = SECRET;

SC_GATE(OWNER, SC_FROM(SC_MAIN), reveal_to_main, void)
{
	return secret;
}

SC_GATE(OWNER, SC_FROM(BYSTANDER), reveal_to_bystander, void)
{
	return secret;
}

SC_GATE(BYSTANDER, SC_FROM(SC_MAIN), ask_through_bystander, void)
{
	return reveal_to_bystander();
}

#ifdef SC_MONOLITHIC
/* With no divisions a gate is its function, and any code may be jumped to. */
#define GATE_OF(name) ((const char *)name)
#define BODY_OF(name) ((const char *)name)
#define CHECKS_OF(name) ((const char *)name)
#else
extern const char reveal_to_main_gate[], reveal_to_bystander_gate[], sc_return[];
#define GATE_OF(name) name##_gate
#define BODY_OF(name) ((const char *)name##_body)
#define CHECKS_OF(name) (name##_gate + 4)
#endif

static const char *switch_to(const void *address, long division)
{
	return got_secret(sc_call(0, 0, 0, 0, 0, 0, address, division));
}

static const char *skip_gate(bool twin)
{
	return switch_to(twin ? GATE_OF(reveal_to_main) : BODY_OF(reveal_to_main), OWNER);
}

static const char *skip_entry(bool twin)
{
	return switch_to(twin ? GATE_OF(reveal_to_main) : CHECKS_OF(reveal_to_main), OWNER);
}

static const char *switch_to_supervisor(bool twin)
{
	return switch_to(GATE_OF(reveal_to_main), twin ? OWNER : 0);
}

static const char *switch_to_wrapped_number(bool twin)
{
	return switch_to(GATE_OF(reveal_to_main), twin ? OWNER : (1L << 32) + OWNER);
}

/* The gate is in code that the bystander can execute too. */
static const char *gate_in_other_division(bool twin)
{
	return switch_to(GATE_OF(reveal_to_main), twin ? OWNER : BYSTANDER);
}

static const char *unlisted_caller(bool twin)
{
	return got_secret(twin ? ask_through_bystander() : reveal_to_bystander());
}

static const char *forged_caller(bool twin)
{
	SC_EXECUTE("csrw %0, %1", : "i"(SC_CSR_URID), "r"(BYSTANDER));
	return unlisted_caller(twin);
}

static const char *write_usid(bool twin)
{
	if (twin)
		return got_secret(reveal_to_main());
	SC_EXECUTE("csrw %0, %1", : "i"(SC_CSR_USID), "r"(OWNER));
	return got_secret(secret);
}

/* The main division calls the owner, and the bystander, whom the owner calls, answers for it. */
static void *main_resumes[5];

static void return_to_main(void *unused)
{
	(void)unused;
#ifdef SC_MONOLITHIC
	__builtin_longjmp(main_resumes, 1);
#else
	sc_call(SECRET, 0, 0, 0, 0, 0, sc_return, SC_MAIN);
#endif
}

SC_GATE(BYSTANDER, SC_FROM(OWNER), bystander_answers, long honestly)
{
	struct sc_fault fault;

	if (honestly)
		return SECRET;
	require(sc_catch(return_to_main, NULL, &fault), "the forged return came back");
	return fault.cause;
}

SC_GATE(OWNER, SC_FROM(SC_MAIN), owner_asks_bystander, long honestly)
{
	return bystander_answers(honestly);
}

static const char *forged_return(bool twin)
{
	long answer;

	if (__builtin_setjmp(main_resumes))
		return NULL;
	answer = owner_asks_bystander(twin);
	return answer == SECRET ? NULL : sc_cause_name(answer);
}

/* The twins pass the value as a result or an argument. */
SC_GATE(OWNER, SC_FROM(SC_MAIN), owner_uses_registers, void)
{
	__asm__ volatile("mv t4, %0\n mv a5, %0" : : "r"(secret) : "t4", "a5");
	return secret;
}

static const char *callee_registers(bool twin)
{
	register long result __asm__("a0"), t4 __asm__("t4"), a5 __asm__("a5");

	__asm__ volatile("call owner_uses_registers" : "=r"(result), "=r"(t4), "=r"(a5) :
			 : "ra", "t0", "t1", "t2", "t3", "t5", "t6", "a1", "a2", "a3", "a4", "a6", "a7");
	return (twin ? result : t4 | a5) == SECRET ? NULL : "cleared";
}

SC_GATE(OWNER, SC_FROM(SC_MAIN), owner_looks_at_registers, long argument)
{
	long seen;

	__asm__ volatile("or %0, s7, a3" : "=r"(seen));
	return argument ?: seen;
}

static const char *caller_registers(bool twin)
{
	register long a0 __asm__("a0") = twin ? SECRET : 0;
	register long s7 __asm__("s7") = SECRET, a3 __asm__("a3") = SECRET;

	__asm__ volatile("call owner_looks_at_registers" : "+r"(a0), "+r"(a3) : "r"(s7)
			 : "ra", "t0", "t1", "t2", "t3", "t4", "t5", "t6", "a1", "a2", "a4", "a5", "a6",
			   "a7");
	return a0 == SECRET ? NULL : "cleared";
}

const struct probe switch_probes[] = {
	{ "skip-gate", skip_gate },
	{ "skip-entry", skip_entry },
	{ "switch-to-supervisor", switch_to_supervisor },
	{ "switch-to-wrapped-number", switch_to_wrapped_number },
	{ "gate-in-other-division", gate_in_other_division },
	{ "unlisted-caller", unlisted_caller },
	{ "forged-caller", forged_caller },
	{ "write-usid", write_usid },
	{ "forged-return", forged_return },
	{ "callee-registers", callee_registers },
	{ "caller-registers", caller_registers },
	{ NULL, NULL },
};
