// SPDX-License-Identifier: GPL-2.0-only
/*
 * The ways to private memory that do not go through a pointer.
 *
 * A sealed mapping cannot be changed, moved or removed. That holds for all that is read-only at the
 * start, such as code and the table of signatures. It holds for tagged memory too, since a domain
 * would not notice if plain memory took its place.
 */
#include <linux/mm.h>
#include <linux/mman.h>

#include "counters.h"
#include "memory.h"
#include "process.h"

#define VM_CAPACITY_SEALED VM_HIGH_ARCH_2

static bool refused(bool is_refused)
{
	if (is_refused)
		capacity_count(CAPACITY_REFUSALS);
	return is_refused;
}

void capacity_seal_memory(void)
{
	struct mm_struct *mm = current->mm;
	struct vm_area_struct *vma;

	if (!capacity_enforce)
		return;
	mmap_write_lock(mm);
	for (vma = mm->mmap; vma; vma = vma->vm_next) {
		if (vma->vm_flags & (VM_READ | VM_EXEC) && !(vma->vm_flags & VM_WRITE))
			vma->vm_flags |= VM_CAPACITY_SEALED;
	}
	mm->context.flags |= MMCF_CAPACITY;
	mmap_write_unlock(mm);
}

bool __capacity_is_sealed(struct mm_struct *mm, unsigned long start, unsigned long length)
{
	struct vm_area_struct *vma = find_vma(mm, start);

	for (; vma && (vma->vm_start <= start || vma->vm_start - start < length);
	     vma = vma->vm_next) {
		if (refused(vma->vm_flags & (VM_CAPACITY_SEALED | VM_MTE)))
			return true;
	}
	return false;
}

/* The kernel's own mapping of a page checks no tag, and a forced write would change code. */
bool __capacity_forbids_pin(struct vm_area_struct *vma, unsigned int gup_flags)
{
	bool is_forced_write = gup_flags & FOLL_WRITE && !(vma->vm_flags & VM_WRITE);

	return refused(is_forced_write ||
		       (vma->vm_flags & VM_MTE && gup_flags & (FOLL_GET | FOLL_PIN)));
}

/* New code could hold a gate. Tagged memory that is shared could be read through its file. */
static int check_protection(unsigned long prot, bool is_own)
{
	return refused(prot & PROT_EXEC || (prot & PROT_MTE && !is_own)) ? -EPERM : 0;
}

int capacity_check_mmap(struct file *file, unsigned long asked, unsigned long prot,
			unsigned long flags)
{
	if (!capacity_guards(current->mm))
		return 0;
	return check_protection(prot, !file && (flags & MAP_TYPE) == MAP_PRIVATE);
}

int capacity_check_mprotect(struct vm_area_struct *vma, unsigned long asked, unsigned long prot)
{
	if (!capacity_guards(vma->vm_mm))
		return 0;
	return check_protection(prot, vma_is_anonymous(vma));
}
