/* An engine that compiles web apps with no bounds checks, two such apps, and a crypto library. */
#ifndef BROWSER_H
#define BROWSER_H

#include <securecells.h>

#define ENGINE SC_MAIN
#define FIRST_APP 2
#define SECOND_APP 3
#define CRYPTO 4

#define MOST_COMMANDS 16
#define ARRAY_LENGTH 16

/* An app has one array, and one variable. */
enum operation {
	END,
	SET, /* array[index] = value */
	GET, /* variable = array[index] */
	CALL, /* variable = imports[index](variable) */
};

struct command {
	enum operation operation;
	long index, value;
};

enum import { PRINT, SIGN, POST_MESSAGE, IMPORTS };

/* An app's data cell. Constants are here, and not in its code, where they could spell an ENTRY. */
struct app_data {
	long array[ARRAY_LENGTH], variable;
	struct {
		const void *gate;
		long division;
	} imports[IMPORTS];
	const void *call;
	struct command script[MOST_COMMANDS];
};

struct app {
	long division;
	uint32_t *code;
	struct app_data *data;
	const uint32_t *after_first_call;
};

#ifdef SC_MONOLITHIC
#define GATE_OF(name) ((const void *)name)
#else
#define GATE_OF(name) ({ extern const char name##_gate[]; (const void *)name##_gate; })
#endif

/* compiler.c */
void compile(struct app *app, const struct command *script);

/* engine.c */
extern struct app *message_handler;
extern long printed[MOST_COMMANDS], print_count, last_fault;

struct app app_create(long division);
void app_load(struct app *app, const struct command *script);
void app_run(const struct app *app);

/* crypto.c */
extern long key;
extern const void *const past_export_key_gate;

long sign(long message);
long export_key(void);

#endif
