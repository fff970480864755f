/* Ways to keep a right that was given up, or to get one that was never given. */
#include "probe.h"

enum offer { NO_OFFER, READ_TO_MAIN, ALL_TO_MAIN, ALL_TO_BYSTANDER, TRANSFER_TO_MAIN };

SC_GATE(OWNER, SC_FROM(SC_MAIN), owner_fills_cell, long offer)
{
	volatile long *cell = sc_cell_create(4096, SC_RW);

	*cell = SECRET;
	if (offer == READ_TO_MAIN)
		sc_grant(cell, SC_MAIN, SC_R);
	if (offer == ALL_TO_MAIN)
		sc_grant(cell, SC_MAIN, SC_RW);
	if (offer == ALL_TO_BYSTANDER)
		sc_grant(cell, BYSTANDER, SC_RW);
	if (offer == TRANSFER_TO_MAIN)
		sc_tfer(cell, SC_MAIN, SC_RW);
	return (long)cell;
}

SC_GATE(OWNER, SC_FROM(SC_MAIN), owner_reuses, volatile long *cell)
{
	sc_reval(cell, SC_RW);
	*cell = SECRET;
	return 0;
}

static volatile long *owners_cell(enum offer offer)
{
	return (volatile long *)owner_fills_cell(offer);
}

/* It is in the TLB afterwards, with these rights. */
static volatile long *own_cell(long flags)
{
	volatile long *cell = sc_cell_create(4096, SC_RW | flags);

	*cell = SECRET;
	return cell;
}

static const char *writes(volatile long *cell)
{
	*cell = SECRET;
	return NULL;
}

static const char *write_after_prot(bool twin)
{
	volatile long *cell = own_cell(0);

	sc_prot(cell, twin ? SC_RW : SC_R);
	return writes(cell);
}

static const char *raise_by_prot(bool twin)
{
	volatile long *cell = own_cell(0);

	sc_prot(cell, twin ? SC_RW : SC_R);
	sc_prot(cell, SC_RW);
	return writes(cell);
}

static const char *raise_by_grant(bool twin)
{
	volatile long *cell = own_cell(0);

	sc_prot(cell, twin ? SC_RW : SC_R);
	sc_grant(cell, SC_MAIN, SC_RW);
	sc_recv(cell, SC_MAIN, SC_RW);
	return writes(cell);
}

static const char *raise_pinned_cell(bool twin)
{
	volatile long *cell = own_cell(twin ? 0 : SC_PINNED);

	sc_prot(cell, SC_R);
	sc_inval(cell);
	sc_reval(cell, SC_RW);
	return writes(cell);
}

static const char *read_after_tfer(bool twin)
{
	volatile long *cell = own_cell(0);

	if (twin)
		sc_grant(cell, OWNER, SC_RW);
	else
		sc_tfer(cell, OWNER, SC_RW);
	return got_secret(*cell);
}

static const char *read_after_inval(bool twin)
{
	volatile long *cell = own_cell(0);

	sc_inval(cell);
	if (twin)
		sc_reval(cell, SC_R);
	return got_secret(*cell);
}

static const char *receive(enum offer offer)
{
	volatile long *cell = owners_cell(offer);

	sc_recv(cell, OWNER, SC_RW);
	return writes(cell);
}

static const char *recv_without_offer(bool twin)
{
	return receive(twin ? ALL_TO_MAIN : NO_OFFER);
}

static const char *recv_anothers_offer(bool twin)
{
	return receive(twin ? ALL_TO_MAIN : ALL_TO_BYSTANDER);
}

static const char *recv_more_than_offered(bool twin)
{
	return receive(twin ? ALL_TO_MAIN : READ_TO_MAIN);
}

static const char *recv_twice(bool twin)
{
	volatile long *cell = owners_cell(ALL_TO_MAIN);

	if (!twin) {
		sc_recv(cell, OWNER, SC_RW);
		sc_prot(cell, 0);
	}
	sc_recv(cell, OWNER, SC_RW);
	return writes(cell);
}

static const char *offer_without_recv(bool twin)
{
	volatile long *cell = owners_cell(TRANSFER_TO_MAIN);

	if (twin)
		sc_recv(cell, OWNER, SC_R);
	return got_secret(*cell);
}

static const char *take_by_inval(volatile long *cell)
{
	sc_inval(cell);
	sc_reval(cell, SC_RW);
	return got_secret(*cell);
}

static const char *inval_shared_cell(bool twin)
{
	volatile long *cell = owners_cell(twin ? TRANSFER_TO_MAIN : READ_TO_MAIN);

	sc_recv(cell, OWNER, SC_R);
	if (twin)
		sc_recv(cell, OWNER, SC_W); /* Or the rest of the offer would stand in the way. */
	return take_by_inval(cell);
}

/* No user division holds the cell, so only the check of the caller stands in the way. */
static const char *inval_unheld_cell(bool twin)
{
	volatile long *cell = own_cell(0);

	sc_prot(cell, twin ? SC_R : 0);
	return take_by_inval(cell);
}

static const char *reval_valid_cell(bool twin)
{
	volatile long *cell = twin ? own_cell(0) : owners_cell(NO_OFFER);

	if (twin)
		sc_inval(cell);
	sc_reval(cell, SC_RW);
	return got_secret(*cell);
}

/* An offer to itself, left over from before the owner took the cell for its own use. */
static const char *offer_outlives_inval(bool twin)
{
	volatile long *cell = own_cell(0);

	sc_tfer(cell, SC_MAIN, SC_RW);
	if (!twin) {
		sc_inval(cell);
		owner_reuses(cell);
	}
	sc_recv(cell, SC_MAIN, SC_RW);
	return got_secret(*cell);
}

static const char *exclusive_while_shared(bool twin)
{
	volatile long *cell = owners_cell(twin ? TRANSFER_TO_MAIN : ALL_TO_MAIN);

	sc_recv(cell, OWNER, SC_RW);
	return sc_excl(cell, SC_W) ? NULL : "not exclusive";
}

const struct probe transfer_probes[] = {
	{ "write-after-prot", write_after_prot },
	{ "raise-by-prot", raise_by_prot },
	{ "raise-by-grant", raise_by_grant },
	{ "raise-pinned-cell", raise_pinned_cell },
	{ "read-after-tfer", read_after_tfer },
	{ "read-after-inval", read_after_inval },
	{ "recv-without-offer", recv_without_offer },
	{ "recv-anothers-offer", recv_anothers_offer },
	{ "recv-more-than-offered", recv_more_than_offered },
	{ "recv-twice", recv_twice },
	{ "offer-without-recv", offer_without_recv },
	{ "inval-shared-cell", inval_shared_cell },
	{ "inval-unheld-cell", inval_unheld_cell },
	{ "reval-valid-cell", reval_valid_cell },
	{ "offer-outlives-inval", offer_outlives_inval },
	{ "exclusive-while-shared", exclusive_while_shared },
	{ NULL, NULL },
};
