// SPDX-License-Identifier: MIT
/* The sentences of bctr_last_error(). */
#include "lib/jit/unit.h"

#include <stdarg.h>
#include <string.h>

#define TEXT_SIZE 256
#define MAX_NAME 80

/* A long name must leave room for the cause, and a path's end says the most. */
static const char *tail_of(const char *name)
{
	size_t length = strlen(name);

	if (length > MAX_NAME)
		name += length - MAX_NAME;
	while ((*name & 0xc0) == 0x80)
		name++;
	return name;
}

void bctr_jit_explain(const struct bctr_program *program, const char *format,
		      ...)
{
	char text[TEXT_SIZE];
	int length = 0;
	va_list args;

	if (program && program->name)
		length = snprintf(text, sizeof(text),
				  "%s: ", tail_of(program->name));
	va_start(args, format);
	vsnprintf(text + length, sizeof(text) - length, format, args);
	va_end(args);
	bctr_set_error(text);
}

void bctr_jit_explain_insn(const struct unit *unit, uint32_t insn,
			   const char *format, ...)
{
	const char *symbol = NULL;
	char cause[TEXT_SIZE];
	va_list args;

	va_start(args, format);
	vsnprintf(cause, sizeof(cause), format, args);
	va_end(args);

	for (uint32_t i = insn + 1; i-- && !symbol;)
		symbol = unit->insns[i].symbol;
	if (symbol)
		bctr_jit_explain(unit->program, "instruction %u, in %.48s: %s",
				 insn, symbol, cause);
	else
		bctr_jit_explain(unit->program, "instruction %u: %s", insn,
				 cause);
}
