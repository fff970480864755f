#ifndef FIRMWARE_H
#define FIRMWARE_H

/*
 * PMP keeps this much, from the reset address up, from the supervisor. It must stay at one end of
 * memory: the core checks a table's first and last bytes, so one could span a hole between them.
 */
#define FIRMWARE_START 0x80000000
#define FIRMWARE_SIZE 0x10000

#ifndef __ASSEMBLER__

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define MTIME (*(volatile uint64_t *)0x200bff8)
#define MTIMECMP (*(volatile uint64_t *)0x2004000)

extern bool core_has_cells;

void firmware_boot(void);
void firmware_trap(uint64_t *registers);
void sbi_serve(uint64_t *registers);

_Noreturn void host_exit(uint64_t code);
long host_arguments(uintptr_t address, size_t size);
bool host_can_warm(void);
long host_warm_range(uintptr_t address, size_t size);
long host_warm_list(uintptr_t base, uintptr_t list, size_t count);

#endif
#endif
