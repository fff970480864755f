#include <securecells.h>

const char *sc_cause_name(uint64_t cause)
{
	static const char *const names[] = {
		"misaligned fetch", "fetch access fault", "illegal instruction", "breakpoint",
		"misaligned load", "load access fault", "misaligned store", "store access fault",
		[SC_FETCH_FAULT] = "fetch page fault",
		[SC_LOAD_FAULT] = "load page fault",
		[SC_STORE_FAULT] = "store page fault",
		[SC_ILL_ADDR] = "ILL_ADDR",
		[SC_ILL_PERM] = "ILL_PERM",
		[SC_INV_SDID] = "INV_SDID",
		[SC_INV_CELL_STATE] = "INV_CELL_STATE",
		[SC_ILL_TGT] = "ILL_TGT",
	};

	if (cause == SC_REFUSED)
		return "refused at a gate";
	return cause < sizeof(names) / sizeof(*names) && names[cause] ? names[cause] : "unknown trap";
}
