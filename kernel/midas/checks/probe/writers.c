// SPDX-License-Identifier: GPL-2.0-only
/* Each way in which an object can change between two fetches. */
#include <linux/futex.h>
#include <signal.h>
#include <sys/ptrace.h>
#include <sys/syscall.h>
#include <sys/uio.h>

#include "scenario.h"

#define HUGE_PAGE	(2UL << 20)
/* prepare.sh mounts it. */
#define EXT4		"/mnt/ext4"

static void require_kind(struct object *object, int kind, const char *name)
{
	if (call_page_kind(object->at) != kind)
		errx(1, "the object's page is not %s", name);
}

/* The memory. */

static void map_shared(struct object *object)
{
	object->region = map_memory(NULL, REGION, READ_WRITE, MAP_SHARED, -1);
}

static int nameless_file(const char *directory)
{
	char path[64];
	int fd;

	snprintf(path, sizeof(path), "%s/XXXXXX", directory);
	fd = TRY(mkstemp(path));
	unlink(path);
	return fd;
}

static void map_file(struct object *object, const char *directory, int flags)
{
	static const uint8_t zeros[REGION];

	object->fd = nameless_file(directory);
	TRY(write(object->fd, zeros, sizeof(zeros)));
	object->region = map_memory(NULL, REGION, READ_WRITE, flags, object->fd);
}

static void map_ext4(struct object *object)
{
	map_file(object, EXT4, MAP_SHARED);
}

static void map_ext4_privately(struct object *object)
{
	map_file(object, EXT4, MAP_PRIVATE);
}

static void map_tmpfs(struct object *object)
{
	map_file(object, "/tmp", MAP_SHARED);
}

static void map_ramfs(struct object *object)
{
	map_file(object, "/mnt/ramfs", MAP_SHARED);
}

static void map_huge(struct object *object)
{
	uintptr_t start = (uintptr_t)map_private(2 * HUGE_PAGE);

	object->region = (uint8_t *)((start + HUGE_PAGE - 1) & -HUGE_PAGE);
	TRY(madvise(object->region, HUGE_PAGE, MADV_HUGEPAGE));
}

static void require_huge(struct object *object)
{
	require_kind(object, TEST_MIDAS_PAGE_HUGE, "huge");
}

static void fill_zeros_first(uint8_t *bytes, size_t size, bool is_new)
{
	memset(bytes, is_new, size);
}

static void touch_zero_page(struct object *object)
{
	if (memcmp(object->at, object->old, object->size))
		errx(1, "new memory is not zero");
	require_kind(object, TEST_MIDAS_PAGE_ZERO, "the zero page");
}

/* Other processes. */

/* The child runs @first at once, and @last when it is released. */
static void start_child(struct object *object, void (*first)(struct object *),
			void (*last)(struct object *))
{
	int down[2], up[2];
	char byte;

	TRY(pipe(down));
	TRY(pipe(up));
	object->child = TRY(fork());
	if (!object->child) {
		if (first)
			first(object);
		TRY(write(up[1], "", 1));
		TRY(read(down[0], &byte, 1));
		last(object);
		_exit(0);
	}
	close(up[1]);
	TRY(read(up[0], &byte, 1));
	close(up[0]);
	close(down[0]);
	object->to_child = down[1];
}

static void release_child(struct object *object)
{
	TRY(write(object->to_child, "", 1));
	close(object->to_child);
	reap(object->child);
}

static void in_new_child(struct object *object, void (*action)(struct object *))
{
	start_child(object, NULL, action);
	release_child(object);
}

static void store_old(struct object *object)
{
	memcpy(object->at, object->old, object->size);
}

static void start_sharer(struct object *object)
{
	start_child(object, store_old, scenario_store);
}

static void store_in_new_child(struct object *object)
{
	in_new_child(object, scenario_store);
}

static void require_old(struct object *object)
{
	if (memcmp(object->at, object->old, object->size))
		errx(1, "a parent's write reached its child's private copy");
}

static void start_witness(struct object *object)
{
	start_child(object, NULL, require_old);
}

/* The second page stays protected across the fork, and until the call ends. */
static void fork_and_store_first_half(struct object *object)
{
	start_witness(object);
	memcpy(object->at, object->new, object->size / 2);
}

static void store_and_release_child(struct object *object)
{
	scenario_store(object);
	release_child(object);
}

/* The kernel, through the user's mapping. */

static void read_from_pipe(struct object *object)
{
	int ends[2];

	TRY(pipe(ends));
	TRY(write(ends[1], object->new, object->size));
	TRY(read(ends[0], object->at, object->size));
	close(ends[0]);
	close(ends[1]);
}

/* An exempt call, which writes with page faults disabled. */
static void set_by_futex(struct object *object)
{
	TRY(syscall(SYS_futex, object->at, FUTEX_WAKE_OP_PRIVATE, 0, 0, object->at,
		    FUTEX_OP(FUTEX_OP_SET, 1, FUTEX_OP_CMP_EQ, 0)));
}

/* The kernel, through its own mapping. */

static void write_file(struct object *object)
{
	TRY(pwrite(object->fd, object->new, object->size, object->offset));
}

static void truncate_to(struct object *object, off_t size)
{
	TRY(ftruncate(object->fd, size));
	TRY(ftruncate(object->fd, REGION));
}

static void truncate_away(struct object *object)
{
	truncate_to(object, 0);
}

static void truncate_within(struct object *object)
{
	truncate_to(object, object->offset + 1);
}

static void punch_hole(struct object *object)
{
	TRY(fallocate(object->fd, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, object->offset,
		      object->size));
}

static void read_directly(struct object *object)
{
	int fd = nameless_file(EXT4);

	TRY(ftruncate(fd, PAGE));
	TRY(pwrite(fd, object->new, object->size, object->offset));
	TRY(fcntl(fd, F_SETFL, O_DIRECT));
	TRY(pread(fd, object->region, PAGE, 0));
	close(fd);
}

static void write_process_memory(struct object *object)
{
	struct iovec from = { (void *)object->new, object->size };
	struct iovec to = { object->at, object->size };

	TRY(process_vm_writev(getpid(), &from, 1, &to, 1, 0));
}

static void write_proc_mem(struct object *object)
{
	int fd = TRY(open("/proc/self/mem", O_WRONLY));

	TRY(pwrite(fd, object->new, object->size, (off_t)object->at));
	close(fd);
}

static void poke_parent(struct object *object)
{
	pid_t parent = getppid();

	TRY(ptrace(PTRACE_SEIZE, parent, 0, 0));
	TRY(ptrace(PTRACE_INTERRUPT, parent, 0, 0));
	TRY(waitpid(parent, NULL, 0));
	TRY(ptrace(PTRACE_POKEDATA, parent, object->at, *(long *)object->new));
	TRY(ptrace(PTRACE_DETACH, parent, 0, 0));
}

/* The tracer is forked first, and so shares none of the object's memory. */
static void start_tracer(struct object *object)
{
	TRY(madvise(object->region, REGION, MADV_DONTFORK));
	start_child(object, NULL, poke_parent);
}

static int holder;

static void hold_page(struct object *object, unsigned long how)
{
	holder = TRY(open("/dev/test_midas", O_RDWR));
	TRY(ioctl(holder, how, object->region));
}

static void get_page(struct object *object)
{
	hold_page(object, TEST_MIDAS_GET_PAGE);
}

static void pin_page(struct object *object)
{
	hold_page(object, TEST_MIDAS_PIN_PAGE);
}

static void fill_held_page(struct object *object)
{
	TRY(ioctl(holder, TEST_MIDAS_FILL_PAGE, *object->new));
	close(holder);
}

/* New mappings of the page. */

static void store_through(struct object *object, uint8_t *alias)
{
	memcpy(alias + object->offset, object->new, object->size);
	munmap(alias, REGION);
}

static void store_through_mmap(struct object *object)
{
	store_through(object, map_memory(NULL, REGION, READ_WRITE, MAP_SHARED, object->fd));
}

static void store_through_populated_mmap(struct object *object)
{
	store_through(object, map_memory(NULL, REGION, READ_WRITE, MAP_SHARED | MAP_POPULATE,
					 object->fd));
}

static void *move(void *from, void *to)
{
	return (void *)TRY(mremap(from, REGION, REGION, MREMAP_MAYMOVE | MREMAP_FIXED, to));
}

static void store_while_moved(struct object *object)
{
	uint8_t *placeholder = map_private(REGION), *elsewhere = move(object->region, placeholder);

	memcpy(elsewhere + object->offset, object->new, object->size);
	move(elsewhere, object->region);
}

static void swap_out(struct object *object)
{
	for (int tries = 0; tries < 100; tries++) {
		TRY(madvise(object->region, REGION, MADV_PAGEOUT));
		if (call_page_kind(object->at) == TEST_MIDAS_PAGE_ABSENT)
			return;
		usleep(10000);
	}
	errx(1, "the object's page was not swapped out");
}

static void swap_out_and_store(struct object *object)
{
	swap_out(object);
	scenario_store(object);
}

static void make_read_only(struct object *object)
{
	TRY(mprotect(object->region, REGION, PROT_READ));
}

static void make_writable_and_store(struct object *object)
{
	TRY(mprotect(object->region, REGION, READ_WRITE));
	scenario_store(object);
}

/* Another page under the address. */

static void unmap_and_map(struct object *object)
{
	TRY(munmap(object->region, REGION));
	map_memory(object->region, REGION, READ_WRITE, MAP_PRIVATE, -1);
	scenario_store(object);
}

static void move_over(struct object *object)
{
	uint8_t *other = map_private(REGION);

	memcpy(other + object->offset, object->new, object->size);
	move(other, object->region);
}

static void discard(struct object *object)
{
	TRY(madvise(object->region, REGION, MADV_DONTNEED));
}

const struct probe writer_probes[] = {
	SCENARIO("thread", .warms_tlb = true),
	SCENARIO("two-pages", .spans_pages = true, .warms_tlb = true),
	SCENARIO("process", .map = map_shared, .prepare = start_sharer, .write = release_child),
	SCENARIO("shared-file", .map = map_ext4, .prepare = store_old),
	SCENARIO("private-file", .map = map_ext4_privately),
	SCENARIO("copy-on-write", .prepare = start_witness, .finish = release_child),
	SCENARIO("kernel-read", .write = read_from_pipe),
	SCENARIO("kernel-futex", .write = set_by_futex),

	SCENARIO("file-write-ext4", .map = map_ext4, .write = write_file),
	SCENARIO("file-write-tmpfs", .map = map_tmpfs, .write = write_file),
	SCENARIO("file-write-ramfs", .map = map_ramfs, .write = write_file),
	SCENARIO("truncate", .map = map_ext4, .write = truncate_away),
	SCENARIO("truncate-within-ext4", .map = map_ext4, .write = truncate_within),
	SCENARIO("truncate-within-tmpfs", .map = map_tmpfs, .write = truncate_within),
	SCENARIO("punch-hole", .map = map_tmpfs, .write = punch_hole),
	SCENARIO("direct-io", .write = read_directly),
	SCENARIO("process-vm-writev", .write = write_process_memory),
	SCENARIO("proc-mem", .write = write_proc_mem),
	SCENARIO("proc-mem-read-only", .prepare = make_read_only, .write = write_proc_mem),
	SCENARIO("ptrace", .prepare = start_tracer, .write = release_child),
	SCENARIO("held-for-io", .prepare = get_page, .write = fill_held_page),
	SCENARIO("pinned-for-io", .prepare = pin_page, .write = fill_held_page),

	SCENARIO("mmap", .map = map_tmpfs, .write = store_through_mmap),
	SCENARIO("mmap-populate", .map = map_tmpfs, .write = store_through_populated_mmap),
	SCENARIO("fork-shared", .map = map_shared, .write = store_in_new_child),
	SCENARIO("fork-private", .spans_pages = true, .write = fork_and_store_first_half,
		 .finish = store_and_release_child),
	SCENARIO("swap", .write = swap_out_and_store),
	SCENARIO("mremap-away", .write = store_while_moved),
	SCENARIO("mprotect", .map = map_shared, .prepare = make_read_only,
		 .write = make_writable_and_store),

	SCENARIO("munmap-mmap", .write = unmap_and_map),
	SCENARIO("mremap-over", .write = move_over),
	SCENARIO("madv-dontneed", .write = discard),
	SCENARIO("huge-page", .map = map_huge, .prepare = require_huge),
	SCENARIO("zero-page", .is_untouched = true, .fill = fill_zeros_first,
		 .prepare = touch_zero_page),
	{}
};
