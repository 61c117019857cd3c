// SPDX-License-Identifier: MIT
/*
 * Spells a formula out for muparser, token by token: names are bound, sources
 * become variables, and operators become ours. On the way it refuses what
 * muparser would take in a sense that the author did not mean.
 */
#include "lib/base/text_stream.h"
#include "tools/model/model.h"
#include "tools/model/operators.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define MAX_DEPTH 64

struct scan {
	struct model *model;
	struct formula *formula;
	const char *at;
	FILE *out;
	bool after_value;
	size_t depth;
	struct level {
		bool is_call;
		bool has_comparison;
	} levels[MAX_DEPTH + 1];
};

#define refuse(scan, ...) \
	fail_at((scan)->model->name, (scan)->formula->line, __VA_ARGS__)

size_t name_length(const char *text)
{
	size_t n = 0;

	if (isalpha((unsigned char)*text))
		while (isalnum((unsigned char)text[n]) || text[n] == '_')
			n++;
	return n;
}

static enum status scan_source(struct scan *scan, enum source_kind kind)
{
	size_t index = scan->model->n_sources;
	struct source *source = &scan->model->sources[index];
	char variable[32];

	if (index == MAX_SOURCES)
		return refuse(
			scan,
			"a model may read from the dump in %d places at most",
			MAX_SOURCES);
	scan->model->n_sources++;
	*source = (struct source){ .kind = kind, .line = scan->formula->line };
	if (!scan_call(&scan->at, source))
		return refuse(scan, "syntax error: write it as %s",
			      source_syntax[kind].example);
	snprintf(variable, sizeof(variable), "_%zu", index);
	mupDefineVar(scan->formula->parser, variable, &source->value);
	fputs(variable, scan->out);
	return STATUS_OK;
}

static enum status open_bracket(struct scan *scan, bool is_call)
{
	if (scan->depth == MAX_DEPTH)
		return refuse(scan, "parentheses nest more than %d deep",
			      MAX_DEPTH);
	scan->levels[++scan->depth] = (struct level){ .is_call = is_call };
	scan->after_value = false;
	fputc('(', scan->out);
	return STATUS_OK;
}

static enum status scan_name(struct scan *scan, size_t length)
{
	struct formula *formula = scan->formula, *used, **uses;
	char name[MAX_NAME + 2];
	enum source_kind kind;

	snprintf(name, sizeof(name), "%.*s", (int)length, scan->at);
	scan->at += length;
	kind = called_source(name, scan->at);
	if (kind < SOURCE_KINDS)
		return scan_source(scan, kind);
	fputs(name, scan->out);
	if (is_function(name))
		return accept_char(&scan->at, '(') ?
			       open_bracket(scan, true) :
			       refuse(scan,
				      "syntax error: the function %s needs a \"(\"",
				      name);

	used = model_find(scan->model, name);
	if (!used)
		return refuse(scan, "unknown name \"%s\"", name);
	uses = reallocarray(formula->uses, formula->n_uses + 1,
			    sizeof(struct formula *));
	if (!uses)
		return refuse(scan, "out of memory");
	formula->uses = uses;
	uses[formula->n_uses++] = used;
	mupDefineVar(formula->parser, name, &used->value);
	return STATUS_OK;
}

static enum status scan_number(struct scan *scan)
{
	char *end;
	double value = strtod(scan->at, &end);

	if (!isfinite(value))
		return refuse(scan, "the number at \"%.20s\" is too large",
			      scan->at);
	fprintf(scan->out, "%.17g", value);
	scan->at = end;
	return STATUS_OK;
}

static enum status unexpected(struct scan *scan, const char *wanted)
{
	if (!*scan->at)
		return refuse(scan, "syntax error: expected %s at the end",
			      wanted);
	return refuse(scan, "syntax error: expected %s at \"%.20s\"", wanted,
		      scan->at);
}

static enum status scan_value(struct scan *scan)
{
	size_t length = name_length(scan->at);

	if (accept_char(&scan->at, '('))
		return open_bracket(scan, false);
	if (accept_char(&scan->at, '+'))
		return STATUS_OK;
	if (accept_char(&scan->at, '-')) {
		fputc('-', scan->out);
		return STATUS_OK;
	}
	scan->after_value = true;
	if (length)
		return scan_name(scan, length);
	if (isdigit((unsigned char)scan->at[*scan->at == '.']))
		return scan_number(scan);
	return unexpected(scan, "a number or a name");
}

static enum status scan_operator(struct scan *scan)
{
	struct level *level = &scan->levels[scan->depth];
	size_t length;
	const struct binary_operator *op = find_operator(scan->at, &length);

	if (scan->depth && accept_char(&scan->at, ')')) {
		scan->depth--;
		fputc(')', scan->out);
		return STATUS_OK;
	}
	scan->after_value = false;
	if (accept_char(&scan->at, ',')) {
		if (!level->is_call)
			return refuse(
				scan,
				"a comma only separates a function's arguments; write numbers as 1000 or 0.5");
		level->has_comparison = false;
		fputc(',', scan->out);
		return STATUS_OK;
	}
	if (!op && *scan->at == '=')
		return refuse(scan, "\"=\" in a formula; compare with \"==\"");
	if (!op && *scan->at == '?')
		return refuse(scan, "write \"a ? b : c\" as if(a, b, c)");
	if (!op)
		return unexpected(scan, scan->depth ? "an operator or \")\"" :
						      "an operator");
	if (op->precedence == PRECEDENCE_COMPARE && level->has_comparison)
		return refuse(
			scan,
			"comparisons do not chain; write \"a <= b && b <= c\"");
	if (op->precedence <= PRECEDENCE_COMPARE)
		level->has_comparison = op->precedence == PRECEDENCE_COMPARE;
	fprintf(scan->out, " %s ", op->name);
	scan->at += length;
	return STATUS_OK;
}

static enum status scan_formula(struct scan *scan)
{
	for (;;) {
		scan->at += strspn(scan->at, SPACE);
		if (!*scan->at && scan->after_value && !scan->depth)
			return STATUS_OK;
		if (scan->after_value ? scan_operator(scan) : scan_value(scan))
			return STATUS_FAILED;
	}
}

/* muparser parses at the first evaluation. */
static enum status parse(struct scan *scan, const char *text)
{
	muParserHandle_t parser = scan->formula->parser;
	const char *message, *position;

	mupSetExpr(parser, text);
	if (!mupError(parser)) {
		mupEval(parser);
		if (!mupError(parser))
			return STATUS_OK;
	}
	/* Its positions are in our spelling, not in the author's. */
	message = mupGetErrorMsg(parser);
	position = strstr(message, " at expression pos")    ?:
			   strstr(message, " found at pos") ?:
			   strchr(message, '\0');
	return refuse(scan, "syntax error: %.*s", (int)(position - message),
		      message);
}

/* std::set_new_handler() */
void (*set_new_handler(void (*)(void)))(void) __asm__(
	"_ZSt15set_new_handlerPFvvE");

/* muparser's C functions let std::bad_alloc escape, or call it bad syntax. */
static void end_without_memory(void)
{
	report("out of memory");
	exit(STATUS_FAILED);
}

enum status formula_compile(struct model *model, struct formula *formula)
{
	struct scan scan = { .model = model,
			     .formula = formula,
			     .at = formula->text };
	enum status status;
	struct text text;

	set_new_handler(end_without_memory);
	formula->parser = mupCreate(muBASETYPE_FLOAT);
	scan.out = formula->parser ? text_open(&text) : NULL;
	if (!scan.out)
		return refuse(&scan, "out of memory");
	define_operators(formula->parser);
	formula->first_source = model->n_sources;
	status = scan_formula(&scan);
	formula->end_source = model->n_sources;
	if (fclose(scan.out) && !status)
		status = refuse(&scan, "out of memory");
	status = status ?: parse(&scan, text.bytes);
	free(text.bytes);
	return status;
}

double formula_evaluate(const struct formula *formula)
{
	/* Adding 0 turns -0 into 0. */
	return mupEval(formula->parser) + 0.0;
}

void formula_free(struct formula *formula)
{
	if (formula->parser)
		mupRelease(formula->parser);
	free(formula->uses);
	free(formula->text);
}
