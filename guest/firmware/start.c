// SPDX-License-Identifier: MIT
/* From reset to the kernel's first instruction, or to where a saved state left off. */
#include "firmware.h"

#define EXTENSION(letter) (1UL << ((letter) - 'A'))
#define NEEDED_EXTENSIONS (EXTENSION('I') | EXTENSION('M') | EXTENSION('A') | EXTENSION('F') | \
			   EXTENSION('D') | EXTENSION('C') | EXTENSION('S') | EXTENSION('U'))

/* One whole superpage, or Rocket's TLBs would split the kernel's first into small pages. */
#define FIRMWARE_START 0x80000000UL
#define FIRMWARE_SIZE (2UL << 20)
#define MACHINE_SOFTWARE_PENDING (*(volatile uint32_t *)0x2000000)
#define PMP_NAPOT 0x18
#define PMP_RWX 0x07

#define OUR_TRAPS (1 << CAUSE_ILLEGAL_INSTRUCTION | 1 << CAUSE_MISALIGNED_LOAD | \
		   1 << CAUSE_MISALIGNED_STORE | 1 << CAUSE_SUPERVISOR_ECALL)

struct settings settings;

static void require_fit_core(void)
{
	if ((csr_read(misa) & NEEDED_EXTENSIONS) != NEEDED_EXTENSIONS)
		give_up("the core is not RV64GC with a supervisor mode");
	csr_write(satp, SATP_SV39);
	if (csr_read(satp) != SATP_SV39)
		give_up("the core has no Sv39 page tables");
	csr_write(satp, 0);
}

void firmware_start(void)
{
	/* Only until mret. It tells give_up() that no kernel was running. */
	csr_write(mstatus, STATUS_MPP | STATUS_FS);
	require_fit_core();
	if (!settings.kernel)
		host_exit(false);

	csr_write(pmpaddr0, (FIRMWARE_START | (FIRMWARE_SIZE / 2 - 1)) >> 2);
	csr_write(pmpaddr1, -1);
	csr_write(pmpcfg0, PMP_NAPOT | (PMP_NAPOT | PMP_RWX) << 8);
	csr_write(medeleg, ~OUR_TRAPS);
	csr_write(mideleg, SUPERVISOR_INTERRUPTS);
	MACHINE_SOFTWARE_PENDING = 0; /* Chipyard's host starts the core with it. */
	csr_write(mie, MACHINE_SOFTWARE | MACHINE_TIMER);
	csr_write(mip, 0);
	csr_write(mcounteren, ~(1 << 1)); /* The time is ours to tell, on any core. */
	if (state_restore())
		return;

	clock_start(0);
	clock_set_limit(settings.long_limit);
	csr_write(scounteren, -1);
	csr_write(stvec, 0);
	/* TVM lets us see which page tables the kernel tries for, and TW when it is idle. */
	csr_write(mstatus, STATUS_MPP_SUPERVISOR | STATUS_FS | STATUS_TVM | STATUS_TW);
	csr_write(mepc, settings.kernel);
	registers[A0] = 0;
	registers[A1] = settings.device_tree;
}
