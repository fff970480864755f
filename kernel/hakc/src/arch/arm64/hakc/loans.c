// SPDX-License-Identifier: GPL-2.0-only
/*
 * A gate takes what its arguments point to from the compartment that has it, and gives it back on
 * return. The kernel's memory is granted instead, since other processors are using it.
 */
#include <linux/export.h>
#include <linux/module.h>
#include <linux/uaccess.h>

#include "counters.h"
#include "signatures.h"
#include "sources.h"
#include "stacks.h"

static bool is_anothers(unsigned long owner, const struct hakc_clique *self)
{
	return owner && hakc_compartment(owner) != hakc_compartment_of(self);
}

/* A caller in a compartment has checked that it may pass @argument. */
unsigned long __hakc_accept(unsigned long argument, unsigned long caller,
			    const struct hakc_clique *self)
{
	unsigned int entry;

	if (hakc_in_live_frames(argument))
		return !core_kernel_text(caller) && is_anothers(hakc_owner(caller), self);
	entry = hakc_entry_at(argument);
	if (entry & HAKC_OWNED)
		return (entry & HAKC_HOLDERS) != hakc_compartment_of(self);
	if (!hakc_holds(entry, hakc_compartment_of(self)) &&
	    !hakc_grant_new(argument, argument, hakc_compartment_of(self)))
		__hakc_receive(argument, HAKC_FROM_KERNEL, 0, self);
	return false;
}
EXPORT_SYMBOL(__hakc_accept);

void __hakc_enter(struct hakc_loans *loans, unsigned long caller, const struct hakc_clique *self)
{
	loans->borrower = self;
	loans->caller = hakc_owner(caller);
	loans->return_address = caller;
	loans->count = 0;
	if (hakc_compartment(loans->caller) != hakc_compartment_of(self))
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
	struct hakc_object object;
	unsigned long end;
	struct hakc_loan *loan;

	if (!lender || hakc_compartment(lender) == hakc_compartment(borrower) ||
	    (loans->caller && hakc_compartment(lender) != hakc_compartment(loans->caller)) ||
	    is_module_text_address(start))
		return 0;
	loan = new_loan(loans);
	if (!loan)
		return 0;
	if (hakc_find_object(start, &object))
		size = min_not_zero(size, object.start + object.size - start);
	loan->start = round_down(start, HAKC_GRANULE);
	for (end = loan->start + HAKC_GRANULE; end < start + size; end += HAKC_GRANULE)
		if (hakc_owner(end) != lender)
			break;
	loan->size = end - loan->start;
	loan->lender = lender | (hakc_entry_at(start) & HAKC_LENT ? HAKC_ON_LOAN : 0);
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
	else if (hakc_holds(hakc_entry_at(pointer), compartment))
		__hakc_receive(pointer, HAKC_FROM_KERNEL, 0, loans->borrower);
}

void __hakc_borrow(struct hakc_loans *loans, unsigned long argument, const struct hakc_shape *shape)
{
	unsigned int compartment, i;

	if (!__hakc_accept(argument, loans->return_address, loans->borrower) ||
	    hakc_compartment(loans->caller) == hakc_compartment_of(loans->borrower))
		return;
	/* What is on a caller's stack has no colour, but may point to what has. */
	compartment = hakc_compartment(hakc_in_live_frames(argument) ?
				       loans->caller : lend(loans, argument, shape->size));
	for (i = 0; compartment && i < shape->member_count; i++)
		lend_member(loans, argument + shape->members[i].offset, shape->members[i].size,
			    compartment);
}
EXPORT_SYMBOL(__hakc_borrow);

static bool is_still_lent(const struct hakc_loans *loans, unsigned long address)
{
	return hakc_owner(address) == loans->borrower->signing_token &&
	       hakc_entry_at(address) & HAKC_LENT;
}

/* The borrower may have freed an object, or changed a member. Neither is undone. */
void __hakc_leave(struct hakc_loans *loans)
{
	while (loans->count) {
		const struct hakc_loan *loan = &loans->all[--loans->count];

		if (hakc_in_live_frames(loan->slot) || is_still_lent(loans, loan->slot))
			cmpxchg((unsigned long *)loan->slot, hakc_stripped(loan->signed_pointer),
				loan->signed_pointer);
		else if (is_still_lent(loans, loan->start))
			hakc_colour(loan->start, loan->size, loan->lender);
	}
}
EXPORT_SYMBOL(__hakc_leave);
