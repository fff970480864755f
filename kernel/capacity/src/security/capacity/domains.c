// SPDX-License-Identifier: GPL-2.0-only
/*
 * Domains and their keys.
 *
 * The kernel itself uses only the IA key, and every return to user space installs all five. So the
 * other key registers are free for use here, while preemption is off.
 */
#include <linux/mm.h>
#include <linux/nospec.h>
#include <linux/sched/task_stack.h>
#include <linux/syscalls.h>

#include "counters.h"
#include "domains.h"

#define CONTEXT_REGISTER 18

u64 capacity_mac(const struct ptrauth_key *key, u64 data, u64 modifier)
{
	u64 code;

	preempt_disable();
	__ptrauth_key_install_nosync(APGA, *key);
	isb();
	asm volatile(ARM64_ASM_PREAMBLE "pacga %0, %1, %2"
		     : "=r" (code) : "r" (data), "r" (modifier));
	preempt_enable();
	return code;
}

static u64 sign_pointer(const struct ptrauth_key *key, u64 pointer, u64 modifier)
{
	preempt_disable();
	__ptrauth_key_install_nosync(APDB, *key);
	isb();
	asm volatile(ARM64_ASM_PREAMBLE "pacdb %0, %1" : "+r" (pointer) : "r" (modifier));
	preempt_enable();
	return pointer;
}

static u64 top_byte(u32 domain)
{
	return domain ? CAPAC_PRIVATE_POINTER | (u64)domain << CAPAC_TAG_SHIFT : 0;
}

static u64 context(const struct pt_regs *regs, u32 domain, u32 instance)
{
	return top_byte(domain) | (u64)instance << CAPAC_CONTEXT_INSTANCE_SHIFT |
	       (regs->regs[CONTEXT_REGISTER] & CAPAC_CONTEXT_OWN_BITS);
}

void capacity_switch(struct task_struct *task, u32 domain, u32 instance)
{
	struct capacity_thread *thread = task->thread.capacity;
	struct pt_regs *regs = task_pt_regs(task);

	thread->domain = array_index_nospec(domain, CAPAC_DOMAINS);
	thread->instance = instance;
	task->thread.keys_user.apdb = thread->process->keys[thread->domain];
	task_thread_info(task)->capacity_top_byte = top_byte(domain) >> CAPAC_TAG_SHIFT;
	regs->regs[CONTEXT_REGISTER] = context(regs, domain, instance);
}

/* The table is never writable by the program, so this writes as a debugger would. */
int capacity_write_signatures(const struct capacity_process *process, unsigned long table)
{
	u64 signatures[CAPAC_DOMAINS];
	int domain, written;

	for (domain = 0; domain < CAPAC_DOMAINS; domain++)
		signatures[domain] = sign_pointer(&process->keys[domain], domain, 0);
	written = access_process_vm(current, table, signatures, sizeof(signatures),
				    FOLL_WRITE | FOLL_FORCE);
	return written == sizeof(signatures) ? 0 : -EFAULT;
}

/* The token covers the gate's address, so one that has leaked opens no other place. */
SYSCALL_DEFINE3(capac_enter, u64, domain, u64, instance, u64, token)
{
	const struct ptrauth_key *key = &current->thread.keys_user.apga;

	if (!capacity_active())
		return -ESRCH;
	if (domain == CAPAC_AMBIENT || !capacity_is_owner(domain, instance))
		return -EINVAL;
	if (capacity_self()->domain != CAPAC_AMBIENT)
		return -EBUSY;
	if (token != capacity_mac(key, domain, current_pt_regs()->pc) && capacity_enforce) {
		capacity_fail("a forged entry");
		return -EACCES;
	}
	capacity_count(CAPACITY_ENTRIES);
	capacity_switch(current, domain, instance);
	return 0;
}

SYSCALL_DEFINE0(capac_exit)
{
	if (!capacity_active())
		return -ESRCH;
	capacity_switch(current, CAPAC_AMBIENT, 0);
	return 0;
}

static bool is_tagged_memory(unsigned long address)
{
	struct vm_area_struct *vma;
	bool is_tagged;

	mmap_read_lock(current->mm);
	vma = find_vma(current->mm, address);
	is_tagged = vma && vma->vm_start <= address && vma->vm_flags & VM_MTE;
	mmap_read_unlock(current->mm);
	return is_tagged;
}

/* Signs a pointer for another domain. The caller then changes the memory's tag to match. */
SYSCALL_DEFINE4(capac_delegate_ptr, const char __user *, pointer, u64, domain, u64, instance,
		u64 __user *, result)
{
	const struct ptrauth_key *key;
	u64 retagged;
	char byte;

	if (!capacity_active())
		return -ESRCH;
	if (domain == CAPAC_AMBIENT || !capacity_is_owner(domain, instance))
		return -EINVAL;
	/* Or else the caller could choose a pointer into what the other already has. */
	if (get_user(byte, pointer))
		return -EFAULT;
	/* Anywhere else, all could read what the other writes through it. */
	if (!is_tagged_memory(untagged_addr((__force u64)pointer)))
		return -EINVAL;

	key = &capacity_self()->process->keys[array_index_nospec(domain, CAPAC_DOMAINS)];
	retagged = untagged_addr((__force u64)pointer) | top_byte(domain);
	capacity_count(CAPACITY_DELEGATIONS);
	return put_user(sign_pointer(key, retagged, context(current_pt_regs(), domain, instance)),
			result);
}
