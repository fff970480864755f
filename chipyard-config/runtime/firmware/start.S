#include "firmware.h"

	.section .text.start, "ax"
	.globl _start
_start:
	csrr t0, mhartid
	bnez t0, park			/* A table serves one hart. */
	mv s1, a1			/* The device tree, where a boot ROM gave one. */
	lla t0, trap_entry
	csrw mtvec, t0
	lla sp, firmware_stack_end
	call firmware_boot
	li a0, 0
	mv a1, s1
	mret
park:
	wfi
	j park

	.data
	.balign 8
	.globl firmware_payload
firmware_payload:			/* The simulator changes it to start another program. */
	.dword payload_start

	.bss
	.balign 16
	.space 2048
	.globl firmware_stack_end
firmware_stack_end:
