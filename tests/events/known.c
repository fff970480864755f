// SPDX-License-Identifier: MIT
/* known CASE [SIZE]: loops whose events are known by construction. */
#define _GNU_SOURCE
#include <sched.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

#include "bench.h"

#define PAGE 4096
#define LINE 64

/* The first pass warms the TLBs and the caches. */
#define REPEAT(count, statement) do {					\
	for (is_warming_up = 1; is_warming_up >= 0; is_warming_up--)	\
		seconds = TIME(count, statement);			\
	measured_operations(count);					\
	printf("metric: seconds_per_op %#.9g s\n", seconds / (count));	\
} while (0)

#if defined(__x86_64__)
#define TEN_INSTRUCTIONS "1: .rept 8; nop; .endr; dec %0; jnz 1b"
#define THREE_BARRIERS "lfence; mfence; sfence"
#elif defined(__aarch64__)
#define TEN_INSTRUCTIONS "1: .rept 8; nop; .endr; subs %0, %0, 1; b.ne 1b"
#define THREE_BARRIERS "dmb ish; dsb sy; isb"
#elif defined(__arm__)
#define TEN_INSTRUCTIONS "1: .rept 8; nop; .endr; subs %0, %0, #1; bne 1b"
#define THREE_BARRIERS "dmb ish; dsb sy; isb"
#else
#define TEN_INSTRUCTIONS "1: .rept 8; nop; .endr; addi %0, %0, -1; bnez %0, 1b"
#define THREE_BARRIERS "fence; fence r, rw; fence.i"
#endif

static double seconds;

static volatile char *touched(size_t size)
{
	char *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	madvise(memory, size, MADV_NOHUGEPAGE);
	return memset(memory, 1, size);
}

static void instructions(long count)
{
	long left = count;

	seconds = start_timing();
	asm volatile(TEN_INSTRUCTIONS : "+r"(left) : : "cc");
	printf("metric: seconds_per_op %#.9g s\n", seconds_since(seconds) / count);
	measured_operations(count);
}

/* Another line of each page, so that they do not all fall in one set of the cache. */
static void pages(long count)
{
	volatile char *memory = touched(count * PAGE);

	REPEAT(count * (200000 / count), (void)memory[i % count * PAGE + i % count % 64 * LINE]);
}

static void lines(long kib)
{
	volatile char *memory = touched(kib << 10);
	long count = (kib << 10) / LINE;

	REPEAT(count * (1 + 200000 / count), (void)memory[i % count * LINE]);
}

static void fresh(long count)
{
	volatile char *memory = mmap(NULL, 2 * count * PAGE, PROT_READ | PROT_WRITE,
				     MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	madvise((void *)memory, 2 * count * PAGE, MADV_NOHUGEPAGE);
	REPEAT(count, memory[(is_warming_up * count + i) * PAGE] = 1);
}

/* Each side reads its own @count pages at each turn. With several processors, each has its own. */
static void turns(long count)
{
	volatile char *memory = touched(count * PAGE + 1);
	int down[2], up[2];
	cpu_set_t cpus = { 0 };
	char byte = 0;
	pid_t child;

	TRY(pipe(down) | pipe(up));
	child = TRY(fork());
	CPU_SET(child ? 0 : sysconf(_SC_NPROCESSORS_ONLN) - 1, &cpus);
	TRY(sched_setaffinity(0, sizeof(cpus), &cpus));
	while (!child && read(down[0], &byte, 1) == 1 && write(up[1], &byte, 1) == 1)
		;
	REPEAT(2000, {
		for (long page = 0; page < count; page++)
			(void)memory[page * PAGE];
		TRY(write(down[1], &byte, 1));
		TRY(read(up[0], &byte, 1));
	});
}

/* One page is dropped, and the other @count stay. */
static void drops(long count)
{
	volatile char *kept = touched(count * PAGE + 1), *dropped = touched(PAGE);

	REPEAT(2000, {
		for (long page = 0; page < count; page++)
			(void)kept[page * PAGE];
		*dropped = 1;
		TRY(madvise((char *)dropped, PAGE, MADV_DONTNEED));
	});
}

/* Instructions of the architecture's own. */
static void special(void)
{
#if defined(__x86_64__)
	REPEAT(20000, asm volatile(".rept 5; wrpkru; .endr" : : "a"(0), "c"(0), "d"(0)));
#elif defined(__aarch64__)
	char *tagged = mmap(NULL, PAGE, PROT_READ | PROT_WRITE | PROT_MTE,
			    MAP_PRIVATE | MAP_ANONYMOUS, -1, 0), *pointer = tagged;

	REPEAT(20000, asm volatile(".arch armv8.5-a+memtag; pacia %0, sp; autia %0, sp; "
				   "pacdzb %0; autdzb %0; paciasp; autiasp; pacga x9, %0, sp; "
				   "ldg %0, [%0]; stg %0, [%0]; stz2g %0, [%0]; stgp x9, x9, [%0]"
				   : "+r"(pointer) : : "x9", "memory"));
#elif defined(__arm__)
	REPEAT(20000, syscall(SYS_getppid)); /* Linux closes its domain on entry, and opens it again. */
#else
	REPEAT(20000, asm volatile(".rept 5; rdtime t0; .endr" : : : "t0"));
#endif
}

#ifdef __aarch64__
static void on_tag_fault(int number)
{
	(void)number;
	exit(0);
}

/* Counting must change nothing: a tag that was stored is there, and a wrong one faults. */
static void tags(void)
{
	char *memory = mmap(NULL, PAGE, PROT_READ | PROT_WRITE | PROT_MTE,
			    MAP_PRIVATE | MAP_ANONYMOUS, -1, 0), *loaded = memory;
	char *tagged = memory + (5UL << 56);

	TRY(prctl(PR_SET_TAGGED_ADDR_CTRL, PR_TAGGED_ADDR_ENABLE | PR_MTE_TCF_SYNC, 0, 0, 0));
	asm volatile(".arch armv8.5-a+memtag; stg %1, [%1]; ldg %0, [%0]"
		     : "+r"(loaded) : "r"(tagged) : "memory");
	if (loaded != tagged)
		errx(1, "the tag was lost");
	REPEAT(1000, *(volatile char *)tagged = 1);
	signal(SIGSEGV, on_tag_fault);
	*(volatile char *)memory = 1;
	errx(1, "a wrong tag got through");
}
#endif

int main(int argc, char **argv)
{
	long size = argc > 2 ? atol(argv[2]) : 0;
	static int shared;

#define CASE(name) else if (!strcmp(argv[1], name))
	if (argc < 2)
		return 2;
	CASE("instructions") instructions(1000000);
	CASE("calls") REPEAT(20000, syscall(SYS_getppid));
	CASE("barriers") REPEAT(20000, asm volatile(THREE_BARRIERS));
	CASE("atomics") REPEAT(20000, __atomic_fetch_add(&shared, 1, __ATOMIC_RELAXED));
	CASE("special") special();
#ifdef __aarch64__
	CASE("tags") tags();
#endif
	CASE("pages") pages(size);
	CASE("lines") lines(size);
	CASE("fresh") fresh(size);
	CASE("turns") turns(size);
	CASE("drops") drops(size);
	CASE("naps") REPEAT(10, usleep(1000 * size));
	else
		return 2;
	return 0;
}
