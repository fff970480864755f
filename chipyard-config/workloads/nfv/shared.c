/* As published: the divisions share their code, stack and tables, and switch with no checks. */
#include <stdlib.h>

#include "pipeline.h"

SC_SHARED static struct rules blocked, mappings;

static void share(const volatile void *cell)
{
	for (long division = FIREWALL; division <= NAT; division++) {
		sc_grant(cell, division, SC_RW);
		sc_switch_unchecked(division);
		sc_recv(cell, DRIVER, SC_RW);
		sc_switch_unchecked(DRIVER);
	}
}

static void prepare(enum handover handover, const struct trip *trips, int count)
{
	for (long division = FIREWALL; division <= NAT; division++)
		if (sc_division_create() != division)
			abort();
	firewall_init(&blocked);
	nat_init(&mappings);
	share(__builtin_frame_address(0));
	if (handover != BY_COPY)
		return;
	share(trips->firewalls_copy);
	share(trips->nats_copy);
	for (const struct trip *trip = trips; trip < trips + count; trip++)
		share(trip->packet);
}

static bool by_pointer(const struct trip *trip)
{
	return firewall_passes(&blocked, trip->packet) && nat_translates(&mappings, trip->packet);
}

static bool by_copy(const struct trip *trip)
{
	bool sent = false;

	sc_switch_unchecked(FIREWALL);
	copy_packet(trip->firewalls_copy, trip->packet, trip->size, trip->tuned);
	if (firewall_passes(&blocked, trip->firewalls_copy)) {
		sc_switch_unchecked(NAT);
		copy_packet(trip->nats_copy, trip->firewalls_copy, trip->size, trip->tuned);
		sent = nat_translates(&mappings, trip->nats_copy);
	}
	sc_switch_unchecked(DRIVER);
	return sent;
}

static bool by_transfer(const struct trip *trip)
{
	struct packet *packet = trip->packet;
	bool sent = false;

	sc_tfer(packet, FIREWALL, SC_RW);
	sc_switch_unchecked(FIREWALL);
	sc_recv(packet, DRIVER, SC_RW);
	if (firewall_passes(&blocked, packet)) {
		sc_tfer(packet, NAT, SC_RW);
		sc_switch_unchecked(NAT);
		sc_recv(packet, FIREWALL, SC_RW);
		sent = nat_translates(&mappings, packet);
	}
	sc_inval(packet);
	sc_switch_unchecked(DRIVER);
	return sent;
}

const struct pipeline pipeline = { prepare, { by_pointer, by_copy, by_transfer } };
