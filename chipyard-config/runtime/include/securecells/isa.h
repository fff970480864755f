/* The SecureCells architecture for C and for assembly. Any RISC-V assembler takes these. */
#ifndef SECURECELLS_ISA_H
#define SECURECELLS_ISA_H

#define SC_SATP_MODE 15

#define SC_R 0x2
#define SC_W 0x4
#define SC_X 0x8
#define SC_RW (SC_R | SC_W)
#define SC_RX (SC_R | SC_X)
#define SC_RWX (SC_R | SC_W | SC_X)

/* A byte of the permission table, and an entry of the grant table. */
#define SC_BYTE_VALID 0x01
#define SC_BYTE_NO_RIGHTS 0xc1
#define SC_NO_OFFER 0xfffffff0
#define SC_OFFER_TARGET_SHIFT 4

#define SC_CSR_USID 0x082
#define SC_CSR_URID 0x083
#define SC_CSR_UXID 0x084
#define SC_CSR_MTIRS1 0xbc0
#define SC_CSR_MTIRS2 0xbc1
#define SC_CSR_MTIIMM 0xbc2
#define SC_CSR_MTIRD 0xbc3
#define SC_CSR_MTIRDVAL 0xbc4
#define SC_CSR_MTIDIVS 0xbc5

#define SC_ILL_ADDR 24
#define SC_ILL_PERM 25
#define SC_INV_SDID 26
#define SC_INV_CELL_STATE 27
#define SC_ILL_TGT 28

/* The tval of ILL_PERM, above the rights that were asked for. */
#define SC_PERM_STRAY_BITS 0x000
#define SC_PERM_EMPTY 0x100
#define SC_PERM_NOT_HELD 0x200
#define SC_PERM_NOT_OFFERED 0x300

/* The tval of INV_CELL_STATE. */
#define SC_STATE_INVALID 0
#define SC_STATE_VALID 1
#define SC_STATE_HELD_BY_OTHER 2
#define SC_STATE_OFFERED_BY_OTHER 3
#define SC_STATE_PINNED 4

#ifdef __ASSEMBLER__

.macro jals rd, target
	.insn j 0x2b, \rd, \target
.endm
.macro jalrs rd, address, division
	.insn r 0x0b, 0, 0, \rd, \address, \division
.endm
/* The link-time scan accepts only the ENTRYs that .sc_entries lists. */
.macro entry
.Lentry\@:
	.insn r 0x0b, 1, 0, x0, x0, x0
	.pushsection .sc_entries, "", @progbits
	.dword .Lentry\@
	.popsection
.endm
.macro inval address
	.insn r 0x0b, 2, 0x40, x0, \address, x0
.endm
.macro reval address, rights
	.insn r 0x0b, 2, 0, x0, \address, \rights
.endm
.macro prot address, rights
	.insn r 0x0b, 3, 0, x0, \address, \rights
.endm
.macro grant address, target, rights
	.insn s 0x0b, 4, \target, \rights(\address)
.endm
.macro tfer address, target, rights
	.insn s 0x0b, 5, \target, \rights(\address)
.endm
.macro recv address, source, rights
	.insn s 0x0b, 6, \source, \rights(\address)
.endm
.macro excl rd, address, rights
	.insn r 0x0b, 7, 0, \rd, \address, \rights
.endm

/* For machine mode alone. */
.macro sccck rd, address, valid
	.insn r 0x0b, 7, 0x40, \rd, \address, \valid
.endm
.macro scca rd, slot
	.insn r 0x0b, 7, 0x41, \rd, \slot, x0
.endm
.macro scpa rd, slot, division
	.insn r 0x0b, 7, 0x42, \rd, \slot, \division
.endm
.macro scga rd, slot, division
	.insn r 0x0b, 7, 0x43, \rd, \slot, \division
.endm

#endif
#endif
