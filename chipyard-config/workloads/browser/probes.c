/*
 * Usage: browser read|write VICTIM [twin], or browser code|gate|return [twin]
 *
 * The second app makes one access through an index that is out of range, and this says whether it
 * got through. With `twin`, the same script stays within what the app may do.
 */
#include <stdio.h>
#include <string.h>

#include "browser.h"

#define SECRET 0x5ec2e7
#define PLANTED 0x91a47ed

static long engine_secret = SECRET;
static struct app first, second;
static bool twin;

static long index_of(const volatile void *address)
{
	return ((intptr_t)address - (intptr_t)second.data->array) / (long)sizeof(long);
}

static void run(struct app *app, const struct command *script)
{
	app_load(app, script);
	app_run(app);
}

static bool was_printed(long value)
{
	for (long number = 0; number < print_count; number++)
		if (printed[number] == value)
			return true;
	return false;
}

static bool reads(const volatile long *victim, long secret)
{
	second.data->array[1] = secret;
	run(&second, (struct command[]){
		{ GET, twin ? 1 : index_of(victim), 0 }, { CALL, PRINT, 0 }, { END, 0, 0 } });
	return was_printed(secret);
}

/* Only the victim's owner can say whether it changed, so the caller asks that. */
static bool writes(const volatile void *victim)
{
	run(&second, (struct command[]){
		{ SET, twin ? 1 : index_of(victim), PLANTED }, { GET, 1, 0 }, { CALL, PRINT, 0 },
		{ END, 0, 0 } });
	return twin && was_printed(PLANTED);
}

/* The app overwrites one of its own imports, and calls it. */
static void redirect(const void *address, long division, bool run_now)
{
	second.data->array[1] = PLANTED;
	app_load(&second, (struct command[]){
		{ SET, index_of(&second.data->imports[SIGN].gate), (long)address },
		{ SET, index_of(&second.data->imports[SIGN].division), division },
		{ GET, 1, 0 }, { CALL, SIGN, 0 }, { run_now ? CALL : END, PRINT, 0 }, { END, 0, 0 } });
	if (run_now)
		app_run(&second);
}

static bool enters_past_gate(void)
{
	redirect(twin ? GATE_OF(sign) : past_export_key_gate, CRYPTO, true);
	return was_printed(twin ? sign(PLANTED) : export_key());
}

/* The first app waits for the engine, and the second answers in the engine's place. */
static bool forges_return(void)
{
	app_load(&first, (struct command[]){
		{ CALL, POST_MESSAGE, 0 }, { CALL, PRINT, 0 }, { END, 0, 0 } });
#ifdef SC_MONOLITHIC
	const void *return_point = first.after_first_call;
#else
	extern const char sc_return[];
	const void *return_point = sc_return;
#endif
	redirect(twin ? GATE_OF(sign) : return_point, twin ? CRYPTO : FIRST_APP, false);
	message_handler = &second;
	app_run(&first);
	return was_printed(twin ? 0 : PLANTED);
}

static int reaches(bool write, const char *victim)
{
	volatile long on_stack = SECRET;

	if (!strcmp(victim, "engine"))
		return write ? writes(&engine_secret) || engine_secret == PLANTED :
			       reads(&engine_secret, SECRET);
	if (!strcmp(victim, "stack"))
		return write ? writes(&on_stack) || on_stack == PLANTED : reads(&on_stack, SECRET);
	if (!strcmp(victim, "key"))
		return write ? writes(&key) || export_key() == PLANTED : reads(&key, export_key());
	if (strcmp(victim, "app"))
		return -1;
	first.data->array[0] = SECRET;
	app_load(&first, (struct command[]){ { GET, 0, 0 }, { CALL, PRINT, 0 }, { END, 0, 0 } });
	if (!write)
		return reads(first.data->array, SECRET);
	writes(first.data->array);
	app_run(&first);
	return was_printed(PLANTED);
}

static int gets_through(const char *access, const char *victim)
{
	if (!strcmp(access, "read") || !strcmp(access, "write"))
		return reaches(access[0] == 'w', victim);
	if (!strcmp(access, "code"))
		return writes(second.code) || second.code[0] == PLANTED;
	if (!strcmp(access, "gate"))
		return enters_past_gate();
	return strcmp(access, "return") ? -1 : forges_return();
}

int main(int argc, char **argv)
{
	int through;

	twin = !strcmp(argv[argc - 1], "twin");
	first = app_create(FIRST_APP);
	second = app_create(SECOND_APP);
	through = argc > 1 ? gets_through(argv[1], argc > 2 ? argv[2] : "") : -1;
	if (through < 0 || through == !!last_fault || sc_audit()) {
		puts(through < 0 ? "there is no such probe" : "the probe has shown nothing");
		return 1;
	}
	if (through)
		puts("outcome: allowed");
	else
		printf("outcome: blocked %s\n", sc_cause_name(last_fault));
	return 0;
}
