/* Looks through the table for rights that would break isolation. */
#include <stdio.h>

#include "table.h"

/* A division can take back what it offers to itself, so an offer counts for its target. */
struct holders {
	long first, second;
};

static void note(struct holders *holders, long division)
{
	if (!holders->first)
		holders->first = division;
	else if (division != holders->first)
		holders->second = division;
}

static struct holders holders_of(size_t slot, long rights)
{
	struct holders holders = { 0, 0 };

	for (long division = 1; division < table->divisions; division++) {
		uint32_t offer = offers_row(table, division)[slot];

		if (rights_row(table, division)[slot] & rights)
			note(&holders, division);
		if (offer & rights)
			note(&holders, offer >> SC_OFFER_TARGET_SHIFT);
	}
	return holders;
}

static long audit_cell(size_t slot)
{
	uintptr_t address = first_page(descriptors(table)[slot]) << PAGE_SHIFT;
	struct holders writers = holders_of(slot, SC_W), executors = holders_of(slot, SC_X);
	long user = holders_of(slot, SC_RWX).first, findings = 0;
	long writer = writers.first, executor = executors.first;

	if (writer == executor && writers.second)
		writer = writers.second;
	else if (writer == executor)
		executor = executors.second;
	if (writer && executor) {
		printf("audit: division %ld can write the cell at 0x%lx, and so plant an ENTRY to "
		       "division %ld\n", writer, address, executor);
		findings++;
	}
	if (user && rights_row(table, SUPERVISOR)[slot] & SC_RWX) {
		printf("audit: division %ld can reach the supervisor's cell at 0x%lx\n", user, address);
		findings++;
	}
	return findings;
}

long space_audit(void)
{
	long findings = 0;

	for (size_t slot = 1; slot < table->slots; slot++)
		findings += audit_cell(slot);
	return findings;
}
