/* SPDX-License-Identifier: MIT */
/*
 * The operators and functions of formulas. NaN stands for undefined.
 *
 * muparser's own would turn an undefined value back into a number, as in
 * 1 / (1 / 0) or 0 / 0 > 1, and its C interface cannot replace them. So ours
 * have a prefix, which formula.c puts in.
 */
#ifndef TOOLS_MODEL_OPERATORS_H
#define TOOLS_MODEL_OPERATORS_H

#include <muParserDLL.h>
#include <stdbool.h>
#include <stddef.h>

#define OPERATOR_PREFIX "~"

/* muparser gives a sign 6 or 7, by its version. */
enum precedence {
	PRECEDENCE_OR = 1,
	PRECEDENCE_AND,
	PRECEDENCE_COMPARE,
	PRECEDENCE_ADD,
	PRECEDENCE_MULTIPLY,
	PRECEDENCE_POWER = 9,
};

struct binary_operator {
	const char *name; /* with the prefix */
	enum precedence precedence;
	double (*apply)(double a, double b);
};

/* The one that `text` starts with, and its length there; or NULL. */
const struct binary_operator *find_operator(const char *text, size_t *length);

bool is_function(const char *name);
void define_operators(muParserHandle_t parser);

#endif
