/* Loads apps, runs them, and serves their calls. */
#include <stdlib.h>

#include "browser.h"

#define APPS (SC_FROM(FIRST_APP) | SC_FROM(SECOND_APP))

struct app *message_handler;
long printed[MOST_COMMANDS], print_count, last_fault;

SC_GATE(ENGINE, APPS, print, long value)
{
	if (print_count < MOST_COMMANDS)
		printed[print_count++] = value;
	return value;
}

/* Runs another app while the sender waits, and tells the sender 0. */
SC_GATE(ENGINE, APPS, post_message, void)
{
	struct app *handler = message_handler;

	message_handler = NULL;
	if (handler)
		app_run(handler);
	return 0;
}

/* What runs in each app's division, apart from its compiled script. */
#define APP_GATES(division, name) \
	SC_GATE(division, SC_FROM(ENGINE), name##_accepts, void *code, void *data) \
	{ \
		sc_recv(code, ENGINE, SC_RX); \
		sc_recv(data, ENGINE, SC_RW); \
		return 0; \
	} \
	SC_GATE(division, SC_FROM(ENGINE), name##_runs, void (*code)(void *), void *data) \
	{ \
		struct sc_fault fault; \
		return sc_catch(code, data, &fault) ? fault.cause : 0; \
	}

APP_GATES(FIRST_APP, first)
APP_GATES(SECOND_APP, second)

struct app app_create(long division)
{
	struct app app = {
		.division = division,
		.code = sc_cell_create(4096, SC_RWX | SC_PINNED),
		.data = sc_cell_create(sizeof(*app.data), SC_RW | SC_PINNED),
	};

	if (!app.code || !app.data)
		abort();
	app.data->call = sc_call;
	app.data->imports[PRINT].gate = GATE_OF(print);
	app.data->imports[POST_MESSAGE].gate = GATE_OF(post_message);
	app.data->imports[SIGN].gate = GATE_OF(sign);
	app.data->imports[PRINT].division = app.data->imports[POST_MESSAGE].division = ENGINE;
	app.data->imports[SIGN].division = CRYPTO;
	return app;
}

/* Afterwards nobody can write the app's code, and the engine cannot reach its data. */
void app_load(struct app *app, const struct command *script)
{
	compile(app, script);
	__asm__ volatile("fence.i" : : : "memory");
	sc_grant(app->code, app->division, SC_RX);
	sc_prot(app->code, SC_R);
	sc_tfer(app->data, app->division, SC_RW);
	(app->division == FIRST_APP ? first_accepts : second_accepts)(app->code, app->data);
}

void app_run(const struct app *app)
{
	long cause = (app->division == FIRST_APP ? first_runs : second_runs)((void *)app->code, app->data);

	last_fault = cause ?: last_fault;
}
