/* Does a stage keep a pointer that its caller has no right to give? */
#include <stdio.h>

#include "isolated.c"

int main(int argc, char **argv)
{
	struct packet *first = sc_cell_create(4096, SC_RW), *kept_back = sc_cell_create(4096, SC_RW);

	(void)argc, (void)argv;
	sc_tfer(first, FIREWALL, SC_RW);
	printf("offered %ld\n", firewall_takes(first, 64, false));
	printf("its own table %ld\n", firewall_takes((struct packet *)&blocked, 64, false));
	printf("not offered %ld\n", firewall_takes(kept_back, 64, false));
	return 0;
}
