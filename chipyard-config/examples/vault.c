/* A PIN that the main program can test, and cannot read. */
#include <securecells.h>
#include <stdio.h>

#define VAULT 2

SC_PRIVATE(VAULT) long pin = 4711;

SC_GATE(VAULT, SC_FROM(SC_MAIN), is_the_pin, long guess)
{
	return guess == pin;
}

static void peek(void *unused)
{
	(void)unused;
	printf("the PIN is %ld\n", pin);
}

int main(void)
{
	struct sc_fault fault;
	uint64_t start;

	printf("1234: %ld, 4711: %ld\n", is_the_pin(1234), is_the_pin(4711));
	if (sc_catch(peek, NULL, &fault))
		printf("reading the PIN: %s\n", sc_cause_name(fault.cause));

	start = sc_cycles();
	for (long guess = 0; guess < 100; guess++)
		is_the_pin(guess);
	printf("metric: cycles_per_call %lu cycles\n", (sc_cycles() - start) / 100);
	return 0;
}
