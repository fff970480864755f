// SPDX-License-Identifier: MIT
/* Printing and ending, through HTIF. A request may wait long for FireSim, so each is a whole line. */
#include "firmware.h"

#define HTIF_PUT_BYTE (0x0101UL << 48)
#define HTIF_WRITE 64
#define HTIF_PRESUME_WARM 0x53430002
#define STANDARD_OUTPUT 1

volatile uint64_t tohost __attribute__((section(".htif"), aligned(64)));
volatile uint64_t fromhost __attribute__((section(".htif"), aligned(64)));
/* Our simulator sets this as it loads the firmware. No other host has its calls. */
volatile uint64_t simulator_warms_cache;

struct line {
	size_t size;
	char text[1024];
};

/* Apart, so that ours never lands inside the kernel's. */
static struct line kernels, ours;

/* QEMU's HTIF takes nothing longer. */
static void write_bytes(const struct line *line)
{
	for (size_t i = 0; i < line->size; i++) {
		tohost = HTIF_PUT_BYTE | (uint8_t)line->text[i];
		while (tohost)
			;
		fromhost = 0;
	}
}

static void call_host(uint64_t number, uint64_t first, uint64_t second, uint64_t third)
{
	static volatile uint64_t call[8] __attribute__((aligned(64)));
	uint64_t cycles = csr_read(mcycle), instructions = csr_read(minstret);

	call[0] = number;
	call[1] = first;
	call[2] = second;
	call[3] = third;
	__sync_synchronize();
	tohost = (uintptr_t)call;
	while (!fromhost)
		;
	fromhost = 0;
	/* FireSim's host answers after 20 million cycles or so, which must not pass for the guest. */
	csr_write(mcycle, cycles);
	csr_write(minstret, instructions);
}

static void put(struct line *line, char byte)
{
	line->text[line->size++] = byte;
	if (byte != '\n' && line->size < sizeof(line->text))
		return;
	if (settings.is_emulated)
		write_bytes(line);
	else
		call_host(HTIF_WRITE, STANDARD_OUTPUT, (uintptr_t)line->text, line->size);
	line->size = 0;
}

void host_put_kernels(char byte)
{
	put(&kernels, byte);
}

void host_put(const char *text)
{
	while (*text)
		put(&ours, *text++);
}

/* After a space, in hexadecimal. */
void host_put_number(uint64_t number)
{
	host_put(" 0x");
	for (int shift = 60; shift >= 0; shift -= 4)
		if (number >> shift || !shift)
			put(&ours, "0123456789abcdef"[number >> shift & 15]);
}

/*
 * Whether the kernel's next free page has been used before is an accident of its boot. It would
 * decide between 64 hits and 64 misses in the last-level cache, alike in every repetition.
 */
void host_presume_warm_cache(void)
{
	if (simulator_warms_cache)
		call_host(HTIF_PRESUME_WARM, 0, 0, 0);
}

void host_exit(bool has_failed)
{
	if (kernels.size)
		put(&kernels, '\n');
	tohost = has_failed << 1 | 1;
	for (;;)
		;
}

void give_up(const char *why)
{
	uint64_t mode = csr_read(mstatus) & STATUS_MPP;

	if (kernels.size)
		put(&kernels, '\n');
	host_put("@firmware stopped: ");
	host_put(why);
	if (mode != STATUS_MPP) {
		host_put(mode ? ", in the kernel at pc" : ", in a program at pc");
		host_put_number(csr_read(mepc));
	}
	host_put("\n");
	host_exit(true);
}
