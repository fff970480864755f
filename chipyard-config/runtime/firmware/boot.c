/* Makes the core ready for a supervisor. start.S then enters it. */
#include <securecells/isa.h>

#include "firmware.h"
#include "riscv.h"

#define PMP_NAPOT 0x18
#define PMP_RWX 0x07

/* Rocket's own: a register of features to switch off, and the events of its memory system. */
#define CSR_FEATURE_DISABLE 0x7c1
#define MEMORY_EVENTS 2
#define ITLB_MISS (1 << 11)
#define DTLB_MISS (1 << 12)
#define L2_TLB_MISS (1 << 13)

extern uintptr_t firmware_payload;
bool core_has_cells;

static bool accepts_cell_mode(void)
{
	bool accepted;

	csr_write(satp, 0);
	csr_write(satp, (uint64_t)SC_SATP_MODE << SATP_MODE_SHIFT);
	accepted = csr_read(satp);
	csr_write(satp, 0);
	return accepted;
}

void firmware_boot(void)
{
	csr_write(CSR_FEATURE_DISABLE, 0);
	core_has_cells = accepts_cell_mode();

	csr_write(pmpaddr0, (FIRMWARE_START | (FIRMWARE_SIZE / 2 - 1)) >> 2);
	csr_write(pmpaddr1, -1);
	csr_write(pmpcfg0, PMP_NAPOT | (PMP_NAPOT | PMP_RWX) << 8);

	csr_write(medeleg, ~(1 << CAUSE_ILLEGAL_INSTRUCTION | 1 << CAUSE_SUPERVISOR_ECALL));
	csr_write(mideleg,
		  1 << SUPERVISOR_SOFTWARE | 1 << SUPERVISOR_TIMER | 1 << SUPERVISOR_EXTERNAL);
	csr_write(mie, 0);
	csr_write(mip, 0);
	csr_write(stvec, 0);

	csr_write(mhpmevent3, MEMORY_EVENTS | ITLB_MISS | DTLB_MISS);
	csr_write(mhpmevent4, MEMORY_EVENTS | L2_TLB_MISS);
	csr_write(mcounteren, -1);
	csr_write(scounteren, -1);

	csr_write(mstatus, SUPERVISOR_MODE << STATUS_MPP_SHIFT | STATUS_FS);
	csr_write(mepc, firmware_payload);
}
