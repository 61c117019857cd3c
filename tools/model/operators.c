// SPDX-License-Identifier: MIT
#include "tools/model/operators.h"
#include "tools/common/command.h"

#include <math.h>
#include <string.h>

static double defined(double value)
{
	return isfinite(value) ? value : NAN;
}

/* `result`, if both operands are defined. */
static double given(double a, double b, double result)
{
	return isunordered(a, b) ? NAN : defined(result);
}

static double add(double a, double b)
{
	return defined(a + b);
}

static double subtract(double a, double b)
{
	return defined(a - b);
}

static double multiply(double a, double b)
{
	return defined(a * b);
}

static double divide(double a, double b)
{
	return b == 0 ? NAN : defined(a / b);
}

static double power(double a, double b)
{
	return given(a, b, pow(a, b));
}

static double less(double a, double b)
{
	return given(a, b, a < b);
}

static double at_most(double a, double b)
{
	return given(a, b, a <= b);
}

static double greater(double a, double b)
{
	return given(a, b, a > b);
}

static double at_least(double a, double b)
{
	return given(a, b, a >= b);
}

static double equal(double a, double b)
{
	return given(a, b, a == b);
}

static double unequal(double a, double b)
{
	return given(a, b, a != b);
}

/* One side may settle these two, so that "n == 0 || x / n < 2" holds. */
static double both(double a, double b)
{
	return a == 0 || b == 0 ? 0 : given(a, b, 1);
}

static double either(double a, double b)
{
	return fabs(a) > 0 || fabs(b) > 0 ? 1 : given(a, b, 0);
}

static double logarithm(double a)
{
	return defined(log2(a));
}

static double choose(double condition, double then, double otherwise)
{
	if (isnan(condition))
		return NAN;
	return condition != 0 ? then : otherwise;
}

static double first(const double *values, int n)
{
	for (int i = 0; i < n; i++)
		if (!isnan(values[i]))
			return values[i];
	return NAN;
}

static double least(const double *values, int n)
{
	double result = values[0];

	for (int i = 1; i < n; i++)
		result = given(result, values[i], fmin(result, values[i]));
	return result;
}

static double greatest(const double *values, int n)
{
	double result = values[0];

	for (int i = 1; i < n; i++)
		result = given(result, values[i], fmax(result, values[i]));
	return result;
}

/* "<=" comes before "<", which it starts with. */
static const struct binary_operator operators[] = {
	{ OPERATOR_PREFIX "||", PRECEDENCE_OR, either },
	{ OPERATOR_PREFIX "&&", PRECEDENCE_AND, both },
	{ OPERATOR_PREFIX "<=", PRECEDENCE_COMPARE, at_most },
	{ OPERATOR_PREFIX ">=", PRECEDENCE_COMPARE, at_least },
	{ OPERATOR_PREFIX "==", PRECEDENCE_COMPARE, equal },
	{ OPERATOR_PREFIX "!=", PRECEDENCE_COMPARE, unequal },
	{ OPERATOR_PREFIX "<", PRECEDENCE_COMPARE, less },
	{ OPERATOR_PREFIX ">", PRECEDENCE_COMPARE, greater },
	{ OPERATOR_PREFIX "+", PRECEDENCE_ADD, add },
	{ OPERATOR_PREFIX "-", PRECEDENCE_ADD, subtract },
	{ OPERATOR_PREFIX "*", PRECEDENCE_MULTIPLY, multiply },
	{ OPERATOR_PREFIX "/", PRECEDENCE_MULTIPLY, divide },
	{ OPERATOR_PREFIX "^", PRECEDENCE_POWER, power },
};

static const struct function {
	const char *name;
	muFun1_t of_one;
	muFun3_t of_three;
	muMultFun_t of_many;
} functions[] = {
	{ "abs", .of_one = fabs },	{ "ceil", .of_one = ceil },
	{ "first", .of_many = first },	{ "floor", .of_one = floor },
	{ "if", .of_three = choose },	{ "log2", .of_one = logarithm },
	{ "max", .of_many = greatest }, { "min", .of_many = least },
	{ "sqrt", .of_one = sqrt },
};

const struct binary_operator *find_operator(const char *text, size_t *length)
{
	for (size_t i = 0; i < ARRAY_SIZE(operators); i++) {
		const char *name = operators[i].name + strlen(OPERATOR_PREFIX);

		*length = strlen(name);
		if (!strncmp(text, name, *length))
			return &operators[i];
	}
	return NULL;
}

bool is_function(const char *name)
{
	for (size_t i = 0; i < ARRAY_SIZE(functions); i++)
		if (!strcmp(name, functions[i].name))
			return true;
	return false;
}

void define_operators(muParserHandle_t parser)
{
	mupClearFun(parser);
	mupClearConst(parser);
	for (size_t i = 0; i < ARRAY_SIZE(operators); i++) {
		const struct binary_operator *op = &operators[i];

		mupDefineOprt(parser, op->name, op->apply, op->precedence,
			      op->precedence == PRECEDENCE_POWER ?
				      muOPRT_ASCT_RIGHT :
				      muOPRT_ASCT_LEFT,
			      true);
	}
	for (size_t i = 0; i < ARRAY_SIZE(functions); i++) {
		const struct function *f = &functions[i];

		if (f->of_one)
			mupDefineFun1(parser, f->name, f->of_one, true);
		else if (f->of_three)
			mupDefineFun3(parser, f->name, f->of_three, true);
		else
			mupDefineMultFun(parser, f->name, f->of_many, true);
	}
}
