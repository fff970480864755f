/* What the supervisor and the library agree on. */
#ifndef ABI_H
#define ABI_H

/* The number goes in a7. Each gives -1 when it fails. */
#define CALL_EXIT 0
#define CALL_WRITE 1
#define CALL_UNCAUGHT_FAULT 2
#define CALL_CELL_CREATE 3
#define CALL_TIMER_INTERRUPTS 4
/* These five are for the main division alone. */
#define CALL_DIVISION_CREATE 5
#define CALL_RIGHTS 6
#define CALL_OFFER 7
#define CALL_AUDIT 8
#define CALL_TIMER 9
#define CALL_CELL_CREATE_FROM 10
#define CALL_WARM_CACHE 11

/*
 * Each division has a private cell with its stack, and its state at the top. The cell ends at
 * (STATE_INDEX + division) << STATE_SHIFT, so code can find it from usid and trust no register.
 */
#define STATE_INDEX 0x10000
#define STATE_SHIFT 20
#define STATE_CELL_SIZE 0x10000
#define MOST_DIVISIONS 0x10000

/* Offsets from that end. */
#define STATE_STACK (-8) /* Where the stack resumes when the division is entered. */
#define STATE_CALLEE (-16) /* The division whose return it awaits, or 0. */
#define STATE_CATCHER (-24) /* The frame of the innermost sc_catch(), or 0. */
#define STATE_SIZE 32

#endif
