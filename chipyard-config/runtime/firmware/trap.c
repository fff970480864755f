/* Every trap but an emulated instruction that succeeds, which trap_entry.S finishes by itself. */
#include <securecells.h>
#include <stdio.h>

#include "firmware.h"
#include "riscv.h"
#include "sbi.h"

#define RDTIME 0xc0102073
#define RD_FIELD 0xf80
#define RD_SHIFT 7

static _Noreturn void give_up(const char *why, uint64_t cause, uint64_t value)
{
	printf("firmware: unexpected trap %s: %s (%lu) at pc 0x%lx, tval 0x%lx", why,
	       sc_cause_name(cause), cause, csr_read(mepc), value);
	/* Then the trap that matters is the delegated one that led here. */
	if (csr_read(mepc) == (csr_read(stvec) & ~3UL))
		printf(", after %s (%lu) at pc 0x%lx, tval 0x%lx", sc_cause_name(csr_read(scause)),
		       csr_read(scause), csr_read(sepc), csr_read(stval));
	putchar('\n');
	host_exit(EXIT_UNEXPECTED_TRAP);
}

/* Does all that the hardware would have done, had the trap been delegated. */
static void forward(uint64_t cause, uint64_t value, uint64_t mode)
{
	uint64_t status = csr_read(mstatus), handler = csr_read(stvec) & ~3UL;

	if (!handler || (mode == SUPERVISOR_MODE && csr_read(mepc) == handler))
		give_up("with no handler to take it", cause, value);
	csr_write(scause, cause);
	csr_write(stval, value);
	csr_write(sepc, csr_read(mepc));
	csr_write(mepc, handler);
	csr_write(mstatus, (status & ~(STATUS_MPP | STATUS_SPP | STATUS_SPIE | STATUS_SIE)) |
				   SUPERVISOR_MODE << STATUS_MPP_SHIFT |
				   (mode == SUPERVISOR_MODE ? STATUS_SPP : 0) |
				   (status & STATUS_SIE ? STATUS_SPIE : 0));
	if (core_has_cells) {
		csr_write(SC_CSR_UXID, csr_read(SC_CSR_URID));
		csr_write(SC_CSR_URID, csr_read(SC_CSR_USID));
		csr_write(SC_CSR_USID, 0);
	}
}

void firmware_trap(uint64_t *registers)
{
	uint64_t cause = csr_read(mcause), value = csr_read(mtval);
	uint64_t mode = (csr_read(mstatus) & STATUS_MPP) >> STATUS_MPP_SHIFT;

	if (mode == MACHINE_MODE) {
		give_up("in machine mode", cause, value);
	} else if (cause == (CAUSE_INTERRUPT | MACHINE_TIMER)) {
		csr_clear(mie, 1 << MACHINE_TIMER);
		csr_set(mip, 1 << SUPERVISOR_TIMER);
	} else if (cause == CAUSE_SUPERVISOR_ECALL) {
		sbi_serve(registers);
		csr_write(mepc, csr_read(mepc) + 4);
	} else if (cause == CAUSE_ILLEGAL_INSTRUCTION && (value & ~RD_FIELD) == RDTIME) {
		registers[(value & RD_FIELD) >> RD_SHIFT] = MTIME; /* Rocket has no such CSR. */
		csr_write(mepc, csr_read(mepc) + 4);
	} else {
		forward(cause, value, mode);
	}
}
