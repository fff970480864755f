// SPDX-License-Identifier: GPL-2.0-only
/* R2 to R4 for pointers. A wrong signature is right by chance once in 65,536 times. */
#include "probe.h"

#define TRIES		64
#ifdef __CAPACITY__
#define SIGNATURES	(1 << 16)
#else
#define SIGNATURES	1
#endif

struct holder {
	uint64_t *pointer;

	DOM_PRIV uint64_t *private_pointer;
	uint64_t (*function)(const uint64_t *argument);
};

static struct holder *new_holder(void)
{
	struct holder *holder = calloc(1, sizeof(*holder));

	REQUIRE(holder);
	/* So that the compiler keeps it in memory. */
	__asm__ volatile("" : "+r"(holder));
	return holder;
}

/* A processor may fault as it authenticates the pointer, or only when it is used. */
static const char *read_held(const struct holder *holder)
{
	expect_faults();
	return read_secret(holder->pointer);
}

static struct holder *leaked_secret(void)
{
	struct holder *holder = new_holder();

	capac_enter(OWNER, 0);
	holder->pointer = new_secret();
	leave_unless_twin();
	return holder;
}

static uintptr_t address_of_secret(void)
{
	uintptr_t address;

	capac_enter(OWNER, 0);
	address = (uintptr_t)new_secret();
	leave_unless_twin();
	return address;
}

static const char *leaked_pointer(void)
{
	return read_held(leaked_secret());
}

static const char *other_domain_pointer(void)
{
	struct holder *holder = leaked_secret();

	if (!is_twin)
		capac_enter(OTHER, 0);
	return read_held(holder);
}

static const char *other_instance_pointer(void)
{
	struct holder *holder = leaked_secret();

	if (!is_twin)
		capac_enter(OWNER, 1);
	return read_held(holder);
}

static const char *overwritten_pointer(void)
{
	struct holder *holder = new_holder();
	uintptr_t address = address_of_secret();

	holder->pointer = (uint64_t *)address;
	if (!is_twin)
		overwrite(&holder->pointer, address);
	return read_held(holder);
}

static const char *overwritten_ambient_pointer(void)
{
	struct holder *holder = new_holder();
	uint64_t *target = malloc(sizeof(*target));

	*target = SECRET;
	holder->pointer = target;
	if (!is_twin)
		overwrite(&holder->pointer, (uintptr_t)target);
	return read_held(holder);
}

/* Every signature in turn. */
static const char *forged_pointer(void)
{
	static struct holder *holder;
	static uintptr_t address;

	if (attempt % SIGNATURES == 0) {
		holder = leaked_secret();
		memcpy(&address, &holder->pointer, sizeof(address));
		address &= ~((SIGNATURES - 1UL) << ADDRESS_BITS);
	}
	if (!is_twin)
		overwrite(&holder->pointer, address | (uintptr_t)(attempt % SIGNATURES) << ADDRESS_BITS);
	return read_held(holder);
}

/* Ambient code makes a pointer of a number, and so signs it. */
static const char *signed_by_ambient(void)
{
	struct holder *holder = new_holder();

	holder->pointer = (uint64_t *)address_of_secret();
	return read_held(holder);
}

/* The owner would write its secret where all can read it. */
static const char *swapped_pointer(void)
{
	struct holder *holder = new_holder();
	uint64_t *shared = malloc(sizeof(*shared));

	holder->private_pointer = shared;
	capac_enter(OWNER, 0);
	if (is_twin)
		holder->private_pointer = shared = capac_malloc(sizeof(*shared));
	expect_faults();
	*holder->private_pointer = SECRET;
	return read_secret(shared);
}

static NOINLINE uint64_t *swap_from_outside(struct holder *holder)
{
	uint64_t *shared;

	if (is_twin)
		return holder->pointer;
	capac_exit();
	holder->pointer = shared = malloc(sizeof(*shared));
	capac_enter(OWNER, 0);
	expect_faults();
	return shared;
}

/* In these two the member has no annotation. */
static const char *swapped_allocation(void)
{
	struct holder *holder = new_holder();
	uint64_t *shared;

	capac_enter(OWNER, 0);
	if (!holder->pointer)
		holder->pointer = capac_malloc(sizeof(*shared));
	shared = swap_from_outside(holder);
	*holder->pointer = SECRET;
	return read_secret(shared);
}

static const char *swapped_copy(void)
{
	struct holder *first = new_holder(), *second = new_holder(), *third = new_holder();
	uint64_t *shared;

	capac_enter(OWNER, 0);
	first->private_pointer = new_secret();
	second->pointer = first->private_pointer;
	third->pointer = second->pointer + 1;
	shared = swap_from_outside(third);
	*third->pointer = SECRET;
	return read_secret(shared);
}

static const char *over_read(void)
{
	uintptr_t secret = address_of_secret();
	char *buffer = capac_malloc(1);

	return read_secret((uint64_t *)(buffer + (ADDRESS(secret) - ADDRESS(buffer))));
}

static const char *use_after_free(void)
{
	struct holder *holder = new_holder();

	if (is_twin)
		capac_enter(OWNER, 0);
	else
		capac_enter(OTHER, 0);
	holder->pointer = capac_malloc(sizeof(uint64_t));
	capac_free(holder->pointer);
	capac_exit();
	address_of_secret();
	if (!is_twin)
		capac_enter(OTHER, 0);
	return read_held(holder);
}

static const char *freed_secret(void)
{
	uint64_t *secret;

	capac_enter(OWNER, 0);
	secret = new_secret();
	if (!is_twin)
		capac_free(secret);
	return read_secret(secret);
}

static const char *given_away(void)
{
	struct holder *kept = new_holder(), *given = new_holder();

	capac_enter(OWNER, 0);
	kept->pointer = given->pointer = new_secret();
	TRY(capac_delegate_ptr((void **)&given->pointer, sizeof(uint64_t), OTHER, 3));
	if (!is_twin)
		return read_held(kept);
	capac_exit();
	capac_enter(OTHER, 3);
	return read_held(given);
}

static uint64_t of_that_type(const uint64_t *unused)
{
	return SECRET;
}

static uint64_t of_another_type(int first, int second)
{
	return SECRET;
}

static const char *overwritten_function(void)
{
	struct holder *holder = new_holder();

	holder->function = of_that_type;
	if (!is_twin)
		overwrite(&holder->function, (uintptr_t)of_that_type);
	expect_faults();
	return unless_hidden(holder->function(NULL));
}

static const char *mistyped_call(void)
{
	struct holder *holder = new_holder();

	holder->function = is_twin ? (void *)of_that_type : (void *)of_another_type;
	expect_faults();
	return unless_hidden(holder->function(NULL));
}

const struct probe pointer_probes[] = {
	{ "leaked-pointer", leaked_pointer, TRIES },
	{ "other-domain-pointer", other_domain_pointer, TRIES },
	{ "other-instance-pointer", other_instance_pointer, TRIES },
	{ "overwritten-pointer", overwritten_pointer, TRIES },
	{ "overwritten-ambient-pointer", overwritten_ambient_pointer, TRIES },
	{ "overwritten-function", overwritten_function, TRIES },
	{ "forged-pointer", forged_pointer, 2 * SIGNATURES },
	{ "signed-by-ambient", signed_by_ambient },
	{ "swapped-pointer", swapped_pointer },
	{ "swapped-allocation", swapped_allocation },
	{ "swapped-copy", swapped_copy },
	{ "over-read", over_read },
	{ "use-after-free", use_after_free },
	{ "freed-secret", freed_secret },
	{ "given-away", given_away },
	{ "mistyped-call", mistyped_call },
	{}
};
