/*
 * A supervisor above the real firmware, around a test's code and table. It prints each trap's cause
 * and tval, and then two pages of canaries: the firmware's last page, and one past the table.
 *
 * It is linked at the first of them. It owns s0, t5 and t6.
 */
#include <securecells/isa.h>

#define USER_ECALL 8
#define FETCH_FAULT 12
#define HOST_WRITE 64

.macro show register
	sd \register, (s0)
	addi s0, s0, 8
.endm

.macro use_table address
	li t5, SC_SATP_MODE << 60 | \address >> 12
	csrw satp, t5
.endm

/* Goes on in user mode, as a division. */
.macro enter division
	li t5, \division
	csrw SC_CSR_URID, t5
	lla t5, .Lentered\@
	csrw sepc, t5
	sret
.Lentered\@:
.endm

/* Through the host, since neither PMP nor the firmware lets a supervisor see the first canaries. */
.macro print from, size
	lla t5, request
	li t6, HOST_WRITE
	sd t6, 0(t5)
	sd \from, 16(t5)
	sd \size, 24(t5)
	sd t5, tohost, t6
1:	ld t5, fromhost
	beqz t5, 1b
	sd zero, fromhost, t6
.endm

	.option norelax
	.option norvc
firmware_canaries:
	.fill 1024, 4, CANARY

	.globl _start
_start:
	lla s0, shown
	lla t5, trap
	csrw stvec, t5
BODY
finish:
	lla a0, shown
	sub a1, s0, a0
	print a0, a1
	li a1, 4096
	lla a0, firmware_canaries
	print a0, a1
	lla a0, supervisor_canaries
	print a0, a1
	li t5, 1
	sd t5, tohost, t6
2:	j 2b

/* It goes on after the instruction. A user's ecall ends the test, and so does a failed fetch. */
trap:
	csrr t5, scause
	li t6, USER_ECALL
	beq t5, t6, finish
	show t5
	csrr t6, stval
	show t6
	li t6, FETCH_FAULT
	beq t5, t6, finish
	csrr t5, sepc
	addi t5, t5, 4
	csrw sepc, t5
	sret

	.balign 64
tohost:	.dword 0
	.balign 64
fromhost: .dword 0
	.balign 64
request: .dword 0, 1, 0, 0
shown:

	.org 0x3000
	.byte CONTENTS
	.org 0x9000
supervisor_canaries:
	.fill 1024, 4, CANARY
