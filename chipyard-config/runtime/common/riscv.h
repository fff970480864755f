/* What the firmware and the supervisor use of the privileged architecture. */
#ifndef RISCV_H
#define RISCV_H

#define PAGE_SHIFT 12
#define PAGE_SIZE (1UL << PAGE_SHIFT)
#define MEMORY_END 0xc0000000UL
#define SATP_MODE_SHIFT 60

#define STATUS_SIE 0x2
#define STATUS_SPIE 0x20
#define STATUS_SPP 0x100
#define STATUS_MPP_SHIFT 11
#define STATUS_MPP (3 << STATUS_MPP_SHIFT)
#define STATUS_FS 0x6000

#define USER_MODE 0
#define SUPERVISOR_MODE 1
#define MACHINE_MODE 3

#define CAUSE_ILLEGAL_INSTRUCTION 2
#define CAUSE_USER_ECALL 8
#define CAUSE_SUPERVISOR_ECALL 9
#define CAUSE_INTERRUPT (1UL << 63)
#define SUPERVISOR_SOFTWARE 1
#define SUPERVISOR_TIMER 5
#define MACHINE_TIMER 7
#define SUPERVISOR_EXTERNAL 9

#ifndef __ASSEMBLER__

#include <stdint.h>

#define CSR_TEXT(csr) #csr
#define csr_read(csr) ({ \
	uint64_t value_; \
	__asm__ volatile("csrr %0, " CSR_TEXT(csr) : "=r"(value_) : : "memory"); \
	value_; \
})
#define CSR_CHANGE(how, csr, value) \
	__asm__ volatile(how " " CSR_TEXT(csr) ", %0" : : "r"((uint64_t)(value)) : "memory")
#define csr_write(csr, value) CSR_CHANGE("csrw", csr, value)
#define csr_set(csr, bits) CSR_CHANGE("csrs", csr, bits)
#define csr_clear(csr, bits) CSR_CHANGE("csrc", csr, bits)

/* A trap's saved registers are an array, indexed by these. */
enum { SP = 2, A0 = 10, A1, A2, A3, A4, A5, A6, A7 };

static inline void flush_tlbs(void)
{
	__asm__ volatile("sfence.vma" : : : "memory");
}

#endif
#endif
