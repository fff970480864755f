/* Usage: probe umask MASK | misaligned | floats | sleep | pages fresh|used. Each acts after its mark. */
#include <err.h>
#include <setjmp.h>
#include <signal.h>
#include <stdint.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "marks.h"

#define EXPECT(condition) ((condition) ? (void)0 : errx(1, "not so: %s", #condition))

/* QEMU has no TLB to count the misses of. */
static int is_on_rtl(void)
{
	unsigned long counts[EVENTS];

	mark_and_count(MARK_END, counts);
	return counts[TLB_MISSES] != NOT_COUNTED;
}

/* The compressed forms take only the registers from 8 to 15. */
#define LOAD(instruction, place) ({						\
	register uint64_t value asm("a4");					\
	register const void *from asm("a5") = (place);				\
	asm volatile(instruction " %0, 0(%1)" : "=r"(value) : "r"(from) : "memory");	\
	value;									\
})
#define STORE(instruction, place, stored) do {					\
	register uint64_t value asm("a4") = (stored);				\
	register void *to asm("a5") = (place);					\
	asm volatile(instruction " %0, 0(%1)" : : "r"(value), "r"(to) : "memory");	\
} while (0)

static sigjmp_buf recovery;
static void *volatile fault_address;

static void recover(int number, siginfo_t *info, void *context)
{
	(void)number, (void)context;
	fault_address = info->si_addr;
	siglongjmp(recovery, 1);
}

static void misaligned(void)
{
	char *pages = mmap(NULL, 3 * 4096, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	char *across = pages + 4096 - 1; /* Neither page is there yet. */
	double number = 2.5, read_back;
	float single;

	STORE("c.sd", across, 0x8182838485868788);
	EXPECT(!memcmp(across, "\x88\x87\x86\x85\x84\x83\x82\x81", 8));
	EXPECT(LOAD("c.ld", across) == 0x8182838485868788);
	EXPECT(LOAD("c.lw", across) == 0xffffffff85868788);
	EXPECT(LOAD("lwu", across) == 0x85868788);
	EXPECT(LOAD("lh", across) == 0xffffffffffff8788);
	EXPECT(LOAD("lhu", across) == 0x8788);
	STORE("sh", across, 0x1234);
	STORE("c.sw", across + 2, 0x56789abc);
	EXPECT(LOAD("c.ld", across) == 0x818256789abc1234);

	asm volatile("fsd %1, 0(%2)\n fld %0, 0(%2)" : "=&f"(read_back) : "f"(number), "r"(across));
	EXPECT(read_back == 2.5);
	asm volatile("fsw %1, 0(%2)\n flw %0, 0(%2)" : "=&f"(single) : "f"(1.5f), "r"(across));
	EXPECT(single + single == 3);

	mprotect(pages + 4096, 4096, PROT_READ);
	sigaction(SIGSEGV, &(struct sigaction){ .sa_sigaction = recover, .sa_flags = SA_SIGINFO }, NULL);
	if (!sigsetjmp(recovery, 1))
		STORE("c.sd", across, 0);
	EXPECT(fault_address == pages + 4096);
}

static void floats(void)
{
	register long what asm("a0") = MARK_SET_UP;
	double before = 1.25, after;
	long rounding;

	asm volatile("fmv.d ft11, %2\n fsrmi 3\n .insn %3\n fmv.d %0, ft11\n frrm %1"
		     : "=f"(after), "=&r"(rounding) : "f"(before), "i"(MARK_CONTROL), "r"(what) : "ft11");
	EXPECT(after == 1.25 && rounding == 3);
}

#define PAGE 4096
#define TOUCHED_PAGES 64

static char *map(size_t size, int flags)
{
	char *pages = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | flags, -1, 0);

	EXPECT(pages != MAP_FAILED);
	return pages;
}

/* Counts page faults that get memory which nothing has used yet, or which has just been freed. */
static void fault_in(int are_used)
{
	unsigned long before[EVENTS], after[EVENTS];
	volatile char *pages = map(TOUCHED_PAGES * PAGE, 0);

	map(64 << 20, MAP_POPULATE); /* This takes all that the boot has freed. */
	if (are_used)
		munmap(map(8 << 20, MAP_POPULATE), 8 << 20);
	mark(MARK_SET_UP);
	begin_counting(before);
	for (int i = 0; i < TOUCHED_PAGES; i++)
		pages[i * PAGE] = 1;
	mark_and_count(MARK_END, after);
	printf("metric: fault %lu cycles\n", (after[CYCLES] - before[CYCLES]) / TOUCHED_PAGES);
}

int main(int argc, char **argv)
{
	if (!strcmp(argv[1], "floats"))
		floats();
	if (!strcmp(argv[1], "pages") && argc == 3)
		fault_in(!strcmp(argv[2], "used"));
	mark(MARK_SET_UP);
	if (!strcmp(argv[1], "umask") && argc == 3 && is_on_rtl())
		umask(strtol(argv[2], NULL, 8));
	if (!strcmp(argv[1], "misaligned"))
		misaligned();
	if (!strcmp(argv[1], "sleep"))
		sleep(3);
	printf("metric: on_rtl %d count\nmetric: layout %lu count\n", is_on_rtl(), (uintptr_t)argv >> 4);
	printf("outcome: %s\n", is_on_rtl() ? "blocked by the RTL" : "allowed");
	return 0;
}
