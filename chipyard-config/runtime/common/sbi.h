/* The calls from a supervisor to the firmware: the extension in a7, and its function in a6. */
#ifndef SBI_H
#define SBI_H

#define SBI_LEGACY_SET_TIMER 0
#define SBI_LEGACY_PUTCHAR 1
#define SBI_LEGACY_GETCHAR 2
#define SBI_LEGACY_SHUTDOWN 8
#define SBI_BASE 0x10
#define SBI_TIMER 0x54494d45
#define SBI_RESET 0x53525354
#define SBI_CONSOLE 0x4442434e

/* Our own, in the range that the specification leaves to each firmware. */
#define SBI_HOST 0x0a005343
#define SBI_HOST_EXIT 0 /* (code) */
#define SBI_HOST_ARGUMENTS 1 /* (physical address, size), filled with argc, argv and the texts */
#define SBI_HOST_WARM_RANGE 2 /* (physical address, size) */
#define SBI_HOST_WARM_LIST 3 /* (physical base, physical address of 32-bit offsets, count) */

#define SBI_FAILED (-1)
#define SBI_NOT_SUPPORTED (-2)
#define SBI_INVALID_PARAMETER (-3)

/* The exit code after a trap that nothing handles. */
#define EXIT_UNEXPECTED_TRAP 100

#endif
