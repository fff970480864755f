/* From a script to RV64 code: a function of the app's data, which it keeps in s0. */
#include "browser.h"

enum { ZERO, RA, SP, T0 = 5, T1, S0 = 8, A0 = 10, A6 = 16, A7 };

#define AT(member) offsetof(struct app_data, member)

#define I_FORMAT(opcode, funct3, rd, rs1, immediate) \
	((uint32_t)(immediate) << 20 | (rs1) << 15 | (funct3) << 12 | (rd) << 7 | (opcode))
#define LD(rd, offset, base) I_FORMAT(0x03, 3, rd, base, offset)
#define ADDI(rd, rs1, immediate) I_FORMAT(0x13, 0, rd, rs1, immediate)
#define SLLI(rd, rs1, shift) I_FORMAT(0x13, 1, rd, rs1, shift)
#define JALR(rd, rs1) I_FORMAT(0x67, 0, rd, rs1, 0)
#define ADD(rd, rs1, rs2) I_FORMAT(0x33, 0, rd, rs1, rs2)
#define SD(rs2, offset, base) I_FORMAT(0x23, 3, (offset) % 32, base, (offset) / 32 * 32 + (rs2))

#define EMIT(next, ...) do { \
	const uint32_t words[] = { __VA_ARGS__ }; \
	for (size_t word = 0; word < sizeof(words) / sizeof(*words); word++) \
		*(next)++ = words[word]; \
} while (0)

void compile(struct app *app, const struct command *script)
{
	uint32_t *next = app->code;

	EMIT(next, ADDI(SP, SP, -16), SD(RA, 0, SP), SD(S0, 8, SP), ADDI(S0, A0, 0));
	for (size_t line = 0; script[line].operation != END; line++) {
		const struct command *command = &script[line];

		app->data->script[line] = *command;
		if (command->operation == CALL) {
			EMIT(next, LD(A0, AT(variable), S0),
			     LD(A6, AT(imports[command->index].gate), S0),
			     LD(A7, AT(imports[command->index].division), S0),
			     LD(T0, AT(call), S0), JALR(RA, T0));
			app->after_first_call = app->after_first_call ?: next;
			EMIT(next, SD(A0, AT(variable), S0));
			continue;
		}
		/* The bug: nothing compares the index with the array's length. */
		EMIT(next, LD(T0, AT(script[line].index), S0), SLLI(T0, T0, 3), ADD(T0, T0, S0));
		if (command->operation == SET)
			EMIT(next, LD(T1, AT(script[line].value), S0), SD(T1, AT(array), T0));
		else
			EMIT(next, LD(T1, AT(array), T0), SD(T1, AT(variable), S0));
	}
	EMIT(next, LD(RA, 0, SP), LD(S0, 8, SP), ADDI(SP, SP, 16), JALR(ZERO, RA));
}
