// SPDX-License-Identifier: MIT
/* Puts all of the processor's state in memory, so that a copy of memory is the whole machine. */
#include "firmware.h"

#define EACH_CSR(action)						\
	action(mstatus) action(mepc) action(mie) action(mip) action(satp)	\
	action(stvec) action(sscratch) action(sepc) action(scause) action(stval) action(scounteren)

#define DECLARE(csr) uint64_t csr;
#define SAVE(csr) state.csr = csr_read(csr);
#define RESTORE(csr) csr_write(csr, state.csr);

static struct {
	bool is_saved;
	uint64_t time;
	uint64_t floats[33];
	EACH_CSR(DECLARE)
} state;

bool is_restored;

void state_save(void)
{
	host_put("@firmware saving\n");
	clock_run_down();
	EACH_CSR(SAVE)
	csr_set(mstatus, STATUS_FS);
	save_floats(state.floats);
	csr_write(mstatus, state.mstatus);
	state.time = clock_now();

	/* The copy starts from reset, and on a real core. */
	state.is_saved = true;
	settings.is_emulated = false;
	state_is_saved();
	settings.is_emulated = true;
	state.is_saved = false;
}

bool state_restore(void)
{
	if (!state.is_saved)
		return false;
	csr_write(satp, state.satp);
	if (csr_read(satp) != state.satp)
		give_up("the saved state has page tables of a kind that the core lacks");
	restore_floats(state.floats);
	EACH_CSR(RESTORE)
	is_restored = true;
	clock_start(state.time);
	steps_start();
	return true;
}
