// SPDX-License-Identifier: GPL-2.0-only
/*
 * A gate takes what its arguments point to from the compartment that has it, and gives it back on
 * return. The kernel's memory is not recoloured, since other processors are using it.
 */
#include <linux/export.h>
#include <linux/module.h>
#include <linux/sched/task_stack.h>
#include <linux/uaccess.h>

#include "counters.h"
#include "heap.h"
#include "signatures.h"

void __hakc_enter(struct hakc_loans *loans, unsigned long caller, const struct hakc_clique *self)
{
	loans->borrower = self;
	loans->caller = hakc_owner(caller);
	loans->count = 0;
	if (hakc_compartment(loans->caller) != hakc_compartment(self->signing_token))
		hakc_count(HAKC_TRANSITIONS);
}
EXPORT_SYMBOL(__hakc_enter);

static struct hakc_loan *new_loan(struct hakc_loans *loans)
{
	if (loans->count == HAKC_MAX_LOANS)
		return NULL;
	return memset(&loans->all[loans->count++], 0, sizeof(*loans->all));
}

/* The kernel may lend anything, and a compartment only what is its own. Returns the lender. */
static unsigned long lend(struct hakc_loans *loans, unsigned long start, unsigned long size)
{
	unsigned long lender = hakc_owner(start), borrower = loans->borrower->signing_token;
	unsigned long rest, end;
	struct hakc_loan *loan;

	if (!lender || hakc_compartment(lender) == hakc_compartment(borrower) ||
	    (loans->caller && hakc_compartment(lender) != hakc_compartment(loans->caller)) ||
	    is_module_text_address(start))
		return 0;
	loan = new_loan(loans);
	if (!loan)
		return 0;
	rest = hakc_rest_of_object(start);
	size = rest ? min_not_zero(size, rest) : size;
	for (end = round_down(start, HAKC_BLOCK) + HAKC_BLOCK; end < start + size; end += HAKC_BLOCK)
		if (hakc_owner(end) != lender)
			break;
	loan->start = round_down(start, HAKC_BLOCK);
	loan->size = end - loan->start;
	loan->lender = lender | (hakc_is_on_loan(start) ? HAKC_ON_LOAN : 0);
	hakc_count(HAKC_LOANS);
	hakc_colour(loan->start, loan->size, borrower | HAKC_ON_LOAN);
	return lender;
}

/* A member that the lender keeps signed is stripped meanwhile, if its signature is right. */
static void lend_member(struct hakc_loans *loans, unsigned long slot, unsigned long size,
			unsigned int compartment)
{
	unsigned long value, pointer;
	struct hakc_loan *loan;

	if (get_kernel_nofault(value, (unsigned long *)slot))
		return;
	pointer = hakc_stripped(value);
	if (pointer != value) {
		loan = hakc_sign_data(pointer, compartment) == value ? new_loan(loans) : NULL;
		if (!loan || copy_to_kernel_nofault((void *)slot, &pointer, sizeof(pointer)))
			return;
		loan->slot = slot;
		loan->signed_pointer = value;
	}
	if (hakc_compartment(hakc_owner(pointer)) == compartment)
		lend(loans, pointer, size);
}

void __hakc_borrow(struct hakc_loans *loans, unsigned long argument, const struct hakc_shape *shape)
{
	unsigned int compartment, i;

	if (argument < PAGE_OFFSET ||
	    hakc_compartment(loans->caller) == hakc_compartment(loans->borrower->signing_token))
		return;
	/* What is on a caller's stack has no colour, but may point to what has. */
	compartment = hakc_compartment(object_is_on_stack((void *)argument) ?
				       loans->caller : lend(loans, argument, shape->size));
	for (i = 0; compartment && i < shape->member_count; i++)
		lend_member(loans, argument + shape->members[i].offset, shape->members[i].size,
			    compartment);
}
EXPORT_SYMBOL(__hakc_borrow);

static bool is_still_lent(const struct hakc_loans *loans, unsigned long address)
{
	return hakc_owner(address) == loans->borrower->signing_token && hakc_is_on_loan(address);
}

/* The borrower may have freed a block, or changed a member. Neither is undone. */
void __hakc_leave(struct hakc_loans *loans)
{
	while (loans->count) {
		const struct hakc_loan *loan = &loans->all[--loans->count];

		if (object_is_on_stack((void *)loan->slot) || is_still_lent(loans, loan->slot))
			cmpxchg((unsigned long *)loan->slot, hakc_stripped(loan->signed_pointer),
				loan->signed_pointer);
		else if (is_still_lent(loans, loan->start))
			hakc_colour(loan->start, loan->size, loan->lender);
	}
}
EXPORT_SYMBOL(__hakc_leave);
