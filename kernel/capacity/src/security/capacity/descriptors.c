// SPDX-License-Identifier: GPL-2.0-only
/*
 * Signed descriptors.
 *
 * A descriptor's low bits are its slot in the ordinary table. Each slot is handed out once, under
 * one signature, so closing it ends the capability and nothing else need be stored.
 */
#include <linux/fdtable.h>
#include <linux/file.h>
#include <linux/fs.h>
#include <linux/nospec.h>
#include <linux/sched/signal.h>
#include <linux/syscalls.h>

#include "counters.h"
#include "descriptors.h"
#include "domains.h"

/* Room for the numbers that a program chooses with dup2(), as for a child. */
#define LEAST_PLAIN_SLOTS	64U
#define NO_SLOT			UINT_MAX

static int sign_for(u32 domain, u32 instance, u32 payload)
{
	const struct capacity_process *process = capacity_self()->process;
	u32 code = capacity_mac(&process->keys[domain], (u64)instance << 32 | payload,
				process->descriptor_modifier) >> (64 - CAPAC_FD_MAC_BITS);

	/* A signed descriptor never looks like a plain number. */
	if (!code && payload < CAPAC_FD_NUMBERS)
		code = 1;
	return code << CAPAC_FD_MAC_SHIFT | payload;
}

static int sign_own(u32 payload)
{
	const struct capacity_thread *self = capacity_self();

	if (payload & CAPAC_FD_PRIVATE)
		return sign_for(self->domain, self->instance, payload);
	return sign_for(CAPAC_AMBIENT, 0, payload);
}

int capacity_sign(unsigned int slot, u32 attributes)
{
	return sign_own(attributes | slot);
}

unsigned int __capacity_authenticate(unsigned int fd)
{
	struct capacity_thread *self = capacity_self();
	u8 needs = self->needs;

	self->needs = self->later_needs;
	if ((int)fd < 0)
		return NO_SLOT;
	if (!capacity_enforce)
		return fd % CAPAC_FD_NUMBERS;
	if (fd < CAPAC_FD_NUMBERS)
		return fd < self->process->plain_slots ? fd : NO_SLOT;

	capacity_count(CAPACITY_AUTHENTICATIONS);
	if (fd != sign_own(fd % BIT(CAPAC_FD_MAC_SHIFT))) {
		capacity_fail("a descriptor that is not its own");
		return NO_SLOT;
	}
	if (!capacity_claims(fd, needs)) {
		capacity_count(CAPACITY_REFUSALS);
		return NO_SLOT;
	}
	return fd % CAPAC_FD_NUMBERS;
}

static unsigned int free_slot_from(const struct fdtable *table, unsigned int slot)
{
	return max_t(unsigned int, slot, find_next_zero_bit(table->open_fds, table->max_fds, slot));
}

/*
 * Needs files->file_lock. Returns at least CAPAC_FD_NUMBERS if there is none. As slots are not
 * reused, @limit applies to how many are open, and not to their numbers.
 */
unsigned int capacity_choose_slot(struct files_struct *files, unsigned int least,
				  unsigned int limit)
{
	const struct capacity_process *process = capacity_self()->process;
	const struct fdtable *table = files_fdtable(files);
	unsigned int slot;

	if (files->capacity.most_open >= limit)
		files->capacity.most_open = bitmap_weight(table->open_fds, table->max_fds);
	if (files->capacity.most_open >= limit)
		return CAPAC_FD_NUMBERS;

	least = max(least, process->plain_slots);
	if (!capacity_enforce)
		return free_slot_from(table, least);
	slot = free_slot_from(table, max(least, files->capacity.next_slot));
	if (slot >= CAPAC_FD_NUMBERS && process->reuses_numbers)
		slot = free_slot_from(table, least);
	return slot;
}

/* Needs files->file_lock. */
int capacity_issue(struct files_struct *files, unsigned int slot)
{
	files->capacity.next_slot = slot + 1;
	files->capacity.most_open++;
	capacity_count(CAPACITY_SIGNINGS);
	return capacity_sign(slot, capacity_self()->attributes);
}

/* What is open at the start stays ambient, under the numbers that the program has for it. */
void capacity_start_descriptors(struct capacity_process *process)
{
	struct files_struct *files = current->files;
	const struct fdtable *table;
	unsigned int last;

	spin_lock(&files->file_lock);
	table = files_fdtable(files);
	last = find_last_bit(table->open_fds, table->max_fds);
	process->plain_slots = max(LEAST_PLAIN_SLOTS, last < table->max_fds ? last + 1 : 0);
	files->capacity.next_slot = 0;
	files->capacity.most_open = process->plain_slots;
	spin_unlock(&files->file_lock);
}

/* The new program is not monitored, and could use any slot by its number. */
void capacity_end_descriptors(void)
{
	if (capacity_enforce)
		__close_range(capacity_self()->process->plain_slots, UINT_MAX, 0);
	spin_lock(&current->files->file_lock);
	current->files->next_fd = 0;
	spin_unlock(&current->files->file_lock);
}

/* To open /proc/PID/fd/N would give a new descriptor, with every right, for a guess at N. */
bool capacity_hides_slot(struct task_struct *task, unsigned int slot)
{
	const struct capacity_thread *thread = READ_ONCE(task->thread.capacity);
	bool hidden;

	if (likely(!thread) || !capacity_enforce || !test_tsk_thread_flag(task, TIF_CAPACITY))
		return false;
	rcu_read_lock();
	hidden = slot >= READ_ONCE(thread->process)->plain_slots;
	rcu_read_unlock();
	return hidden;
}

/* Returns a new descriptor for the file of @fd, signed for an owner. */
static int copy_for(int fd, u32 domain, u32 instance, u32 rights)
{
	u32 attributes = capacity_attributes(fd) & rights << CAPAC_FD_RIGHTS_SHIFT;
	struct file *file;
	int copy;

	if (rights & ~CAPAC_ALL_RIGHTS)
		return -EINVAL;
	file = fget_raw(fd);
	if (!file)
		return -EBADF;
	copy = f_dupfd(0, file, get_close_on_exec(fd) ? O_CLOEXEC : 0);
	fput(file);
	if (copy < 0)
		return copy;
	if (domain != CAPAC_AMBIENT)
		attributes |= CAPAC_FD_PRIVATE;
	return sign_for(domain, instance, attributes | capacity_slot(copy));
}

/* The file moves to a new slot, since the old descriptor would keep the rights that are dropped. */
SYSCALL_DEFINE2(capac_limit_fd, int, fd, u32, rights)
{
	const struct capacity_thread *self = capacity_self();
	struct file *file;
	int limited;

	if (!capacity_active())
		return -ESRCH;
	if (capacity_attributes(fd) & CAPAC_FD_PRIVATE)
		limited = copy_for(fd, self->domain, self->instance, rights);
	else
		limited = copy_for(fd, CAPAC_AMBIENT, 0, rights);

	/* Not close_fd(), which would release the process's locks on the file. */
	if (limited >= 0 && capacity_enforce && !close_fd_get_file(capacity_slot(fd), &file))
		fput_many(file, 2);
	return limited;
}

SYSCALL_DEFINE4(capac_delegate_fd, int, fd, u64, domain, u64, instance, u32, rights)
{
	if (!capacity_active())
		return -ESRCH;
	if (!capacity_is_owner(domain, instance))
		return -EINVAL;
	capacity_count(CAPACITY_DELEGATIONS);
	return copy_for(fd, array_index_nospec(domain, CAPAC_DOMAINS), instance, rights);
}
