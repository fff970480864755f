/* As much of the Supervisor Binary Interface as one hart needs to print, keep time and end. */
#include "console.h"
#include "firmware.h"
#include "riscv.h"
#include "sbi.h"

#define SPECIFICATION_VERSION (2 << 24)

enum { BASE_VERSION, BASE_PROBE = 3, BASE_LAST = 6 };
enum { CONSOLE_WRITE, CONSOLE_READ, CONSOLE_WRITE_BYTE };

struct answer {
	long error, value;
};

static bool is_supervisor_memory(uint64_t address, uint64_t size)
{
	return address >= FIRMWARE_START + FIRMWARE_SIZE && address <= MEMORY_END &&
	       size <= MEMORY_END - address;
}

static long set_timer(uint64_t time)
{
	MTIMECMP = time;
	csr_clear(mip, 1 << SUPERVISOR_TIMER);
	csr_set(mie, 1 << MACHINE_TIMER);
	return 0;
}

static long write_byte(char byte)
{
	console_write(&byte, 1);
	return 0;
}

static bool is_served(uint64_t extension)
{
	return extension <= SBI_LEGACY_GETCHAR || extension == SBI_LEGACY_SHUTDOWN ||
	       extension == SBI_BASE || extension == SBI_TIMER || extension == SBI_RESET ||
	       extension == SBI_CONSOLE || extension == SBI_HOST;
}

static struct answer serve(uint64_t extension, uint64_t function, uint64_t a0, uint64_t a1,
			   uint64_t a2)
{
	/* The legacy calls answer in a0 alone, so they give a1 back. */
	if (extension == SBI_LEGACY_SET_TIMER)
		return (struct answer){ set_timer(a0), a1 };
	if (extension == SBI_LEGACY_PUTCHAR)
		return (struct answer){ write_byte(a0), a1 };
	if (extension == SBI_LEGACY_GETCHAR)
		return (struct answer){ -1, a1 };
	if (extension == SBI_LEGACY_SHUTDOWN)
		host_exit(0);

	if (extension == SBI_BASE && function == BASE_VERSION)
		return (struct answer){ 0, SPECIFICATION_VERSION };
	if (extension == SBI_BASE && function <= BASE_LAST)
		return (struct answer){ 0, function == BASE_PROBE && is_served(a0) };
	if (extension == SBI_TIMER && function == 0)
		return (struct answer){ set_timer(a0), 0 };
	if (extension == SBI_RESET && function == 0)
		host_exit(a1 != 0); /* Any reason is a failure. */

	if (extension == SBI_CONSOLE && function == CONSOLE_WRITE) {
		if (!is_supervisor_memory(a1, a0))
			return (struct answer){ SBI_INVALID_PARAMETER, 0 };
		console_write((const char *)a1, a0);
		return (struct answer){ 0, a0 };
	}
	if (extension == SBI_CONSOLE && function == CONSOLE_READ)
		return (struct answer){ 0, 0 };
	if (extension == SBI_CONSOLE && function == CONSOLE_WRITE_BYTE)
		return (struct answer){ write_byte(a0), 0 };

	if (extension == SBI_HOST && function == SBI_HOST_EXIT)
		host_exit(a0);
	if (extension == SBI_HOST && function == SBI_HOST_ARGUMENTS) {
		/* A misaligned store would trap in machine mode. */
		if (!is_supervisor_memory(a0, a1) || a0 % sizeof(uint64_t))
			return (struct answer){ SBI_INVALID_PARAMETER, 0 };
		return (struct answer){ host_arguments(a0, a1) ? SBI_FAILED : 0, 0 };
	}
	if (extension == SBI_HOST && function == SBI_HOST_WARM_RANGE && host_can_warm()) {
		if (!is_supervisor_memory(a0, a1))
			return (struct answer){ SBI_INVALID_PARAMETER, 0 };
		return (struct answer){ host_warm_range(a0, a1) ? SBI_FAILED : 0, 0 };
	}
	if (extension == SBI_HOST && function == SBI_HOST_WARM_LIST && host_can_warm()) {
		if (!is_supervisor_memory(a0, 0) || a2 > MEMORY_END ||
		    !is_supervisor_memory(a1, a2 * sizeof(uint32_t)))
			return (struct answer){ SBI_INVALID_PARAMETER, 0 };
		return (struct answer){ host_warm_list(a0, a1, a2) ? SBI_FAILED : 0, 0 };
	}
	return (struct answer){ SBI_NOT_SUPPORTED, extension < SBI_BASE ? a1 : 0 };
}

void sbi_serve(uint64_t *registers)
{
	struct answer answer =
		serve(registers[A7], registers[A6], registers[A0], registers[A1], registers[A2]);

	registers[A0] = answer.error;
	registers[A1] = answer.value;
}
