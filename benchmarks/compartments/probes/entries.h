/* SPDX-License-Identifier: MIT */
/* What a compartment can be asked to do. An entry that tries an access ends the program if it faults. */
#ifndef ENTRIES_H
#define ENTRIES_H

#include "compartments.h"

#define SECRET		0x5ec2e71
#define OVERWRITTEN	0x0bad0bad
#define SIZE		64

/* Without the top byte, which is a tag on arm64. */
#define UNTAGGED(address) ((unsigned long)(address) & (~0ULL >> 8))

/* Each has its arguments, and then its result. */
enum entry {
	NEW_SECRET,		/* rights -> a private region that starts with SECRET */
	NEW_CODE,		/* rights -> the address of a private function that returns its argument */
	ADDRESS_OF,		/* region -> its owner's pointer, as a number */
	ACCEPT,			/* region, rights */
	TRY_READ,		/* region */
	TRY_WRITE,		/* region */
	TRY_ADDRESS,		/* address: reads it */
	TRY_EXECUTE,		/* address */
	TRY_RAISING,		/* address: reads it, after trying for the right */
	TRY_ENTERING,		/* compartment, region: reads it there, in a function that is no entry */
	TRY_CALLING,		/* compartment, region: calls TRY_READ there */
	TRY_SHARING,		/* region, rights: shares it with CM_MAIN */
	FIND_IN_REGISTERS,	/* a number -> SECRET, if that or any saved register is SECRET */
	NEW_FILE,		/* -> a descriptor from which SECRET can be read */
	READ_FILE,		/* descriptor */
	PROCESS_ID,
	READ_BY_WRITING,	/* address: has the kernel copy from it */
	READ_BY_PROC,		/* address, process: reads it in /proc/PID/mem */
};

/* system-calls.c has these, each of which gives CM_REFUSED if the kernel does. */
cm_entry new_file, read_file, process_id, read_by_writing, read_by_proc;

/* registers.c has these. The second calls the first, with SECRET in its saved registers. */
cm_entry find_in_registers;
long call_with_secret_in_registers(long compartment);

#endif
