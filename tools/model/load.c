// SPDX-License-Identifier: MIT
/* Reads a model's statements, one to a line. They may come in any order. */
#include "tools/model/model.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

extern const char shipped_gc_model[];

struct loader {
	struct model *model;
	struct lines lines;
	const char *at;

	/* Columns may be listed before they are defined. */
	size_t n_listed;
	struct listed {
		char name[MAX_NAME + 1];
		uint64_t line;
		bool is_phase;
	} * listed; /* MAX_FORMULAS of them, too many for a small stack */
};

#define refuse(loader, ...) fail_line(&(loader)->lines, __VA_ARGS__)

struct formula *model_find(struct model *model, const char *name)
{
	for (size_t i = 0; i < model->n_formulas; i++)
		if (!strcmp(name, model->formulas[i].name))
			return &model->formulas[i];
	return NULL;
}

static void strip_comment(char *text)
{
	bool quoted = false;

	for (; *text && (quoted || *text != '#'); text++) {
		quoted ^= *text == '"';
		text += text[0] == '\\' && text[1];
	}
	*text = '\0';
}

static char peek(struct loader *loader)
{
	loader->at += strspn(loader->at, SPACE);
	return *loader->at;
}

static enum status read_name(struct loader *loader, char *name)
{
	size_t length = peek(loader) ? name_length(loader->at) : 0;

	if (!length)
		return refuse(loader,
			      "syntax error: expected a name at \"%.20s\"",
			      loader->at);
	if (length > MAX_NAME)
		return refuse(loader, "a name may have %d characters at most",
			      MAX_NAME);
	memcpy(name, loader->at, length);
	name[length] = '\0';
	loader->at += length;
	return STATUS_OK;
}

static enum status define(struct loader *loader, const char *name,
			  bool is_invariant)
{
	struct model *model = loader->model;
	struct formula *formula = model_find(model, name);
	size_t length;

	if (formula)
		return refuse(loader,
			      "\"%s\" is defined already, on line %" PRIu64,
			      name, formula->line);
	if (is_reserved(name))
		return refuse(loader, "\"%s\" is the name of a function", name);
	if (!strcmp(name, "row") || !strcmp(name, "start"))
		return refuse(
			loader,
			"\"%s\" is the name of a column that every table has",
			name);
	if (model->n_formulas == MAX_FORMULAS)
		return refuse(loader, "a model may have %d formulas at most",
			      MAX_FORMULAS);

	length = peek(loader) ? strlen(loader->at) : 0;
	while (length && strchr(SPACE, loader->at[length - 1]))
		length--;
	formula = &model->formulas[model->n_formulas++];
	snprintf(formula->name, sizeof(formula->name), "%s", name);
	formula->line = loader->lines.number;
	formula->is_invariant = is_invariant;
	formula->text = strndup(loader->at, length);
	return formula->text ? STATUS_OK : refuse(loader, "out of memory");
}

static enum status read_invariant(struct loader *loader)
{
	char name[MAX_NAME + 1];

	if (read_name(loader, name))
		return STATUS_FAILED;
	if (!accept_char(&loader->at, ':'))
		return refuse(
			loader,
			"syntax error: write it as \"invariant NAME: CONDITION\"");
	return define(loader, name, true);
}

static enum status read_columns(struct loader *loader, bool are_phases)
{
	do {
		struct listed *listed = &loader->listed[loader->n_listed];

		if (loader->n_listed++ == MAX_FORMULAS)
			return refuse(loader,
				      "a model may have %d columns at most",
				      MAX_FORMULAS);
		listed->line = loader->lines.number;
		listed->is_phase = are_phases;
		if (read_name(loader, listed->name))
			return STATUS_FAILED;
	} while (accept_char(&loader->at, ','));
	if (peek(loader))
		return refuse(loader,
			      "syntax error: expected a comma at \"%.20s\"",
			      loader->at);
	return STATUS_OK;
}

static enum status read_rows(struct loader *loader)
{
	char kind[MAX_NAME + 1];

	if (read_name(loader, kind))
		return STATUS_FAILED;
	if (peek(loader) ||
	    (strcmp(kind, "dumps") != 0 && strcmp(kind, "windows") != 0))
		return refuse(
			loader,
			"syntax error: write \"rows dumps\" or \"rows windows\"");
	loader->model->rows |= strcmp(kind, "dumps") ? ROWS_WINDOWS :
						       ROWS_DUMPS;
	return STATUS_OK;
}

static enum status read_statement(struct loader *loader)
{
	char word[MAX_NAME + 1];

	strip_comment(loader->lines.text);
	loader->at = loader->lines.text;
	if (!peek(loader))
		return STATUS_OK;
	if (read_name(loader, word))
		return STATUS_FAILED;
	if (accept_char(&loader->at, '='))
		return define(loader, word, false);
	if (!strcmp(word, "invariant"))
		return read_invariant(loader);
	if (!strcmp(word, "phases") || !strcmp(word, "show"))
		return read_columns(loader, !strcmp(word, "phases"));
	if (!strcmp(word, "rows"))
		return read_rows(loader);
	return refuse(
		loader,
		"syntax error: expected \"%s = FORMULA\", or invariant, phases, show or rows",
		word);
}

static void add_column(struct model *model, struct formula *formula)
{
	formula->is_column = true;
	model->columns[model->n_columns++] = formula;
}

static enum status choose_columns(struct loader *loader)
{
	struct model *model = loader->model;

	for (size_t i = 0; i < loader->n_listed; i++) {
		const struct listed *listed = &loader->listed[i];
		struct formula *formula = model_find(model, listed->name);

		if (!formula)
			return fail_at(model->name, listed->line,
				       "unknown name \"%s\"", listed->name);
		if (formula->is_column)
			return fail_at(model->name, listed->line,
				       "\"%s\" is a column already",
				       listed->name);
		formula->is_phase = listed->is_phase;
		add_column(model, formula);
	}
	for (size_t i = 0; !loader->n_listed && i < model->n_formulas; i++)
		if (!model->formulas[i].is_invariant)
			add_column(model, &model->formulas[i]);
	return STATUS_OK;
}

static enum status load(struct loader *loader)
{
	struct model *model = loader->model;
	enum read_result result;

	model->name = loader->lines.name;
	while ((result = lines_next(&loader->lines)) == READ_OK)
		if (read_statement(loader))
			return STATUS_FAILED;
	if (result == READ_FAILED)
		return STATUS_FAILED;
	if (!model->n_formulas)
		return fail("%s: the model has no formula", model->name);
	model->rows = model->rows ?: ROWS_DUMPS | ROWS_WINDOWS;
	for (size_t i = 0; i < model->n_formulas; i++)
		if (formula_compile(model, &model->formulas[i]))
			return STATUS_FAILED;
	return choose_columns(loader) ?: model_order(model);
}

struct model *model_load(const char *path)
{
	struct loader loader = {
		.model = calloc(1, sizeof(struct model)),
		.listed = calloc(MAX_FORMULAS, sizeof(struct listed)),
	};
	enum status status;

	if (!loader.model || !loader.listed) {
		report("out of memory");
		free(loader.model);
		free(loader.listed);
		return NULL;
	}
	if (!strcmp(path, "gc"))
		status = lines_open_text(&loader.lines, "gc.model",
					 shipped_gc_model);
	else
		status = lines_open(&loader.lines, path, MAX_MODEL_LINE);
	status = status ?: load(&loader);
	lines_close(&loader.lines);
	free(loader.listed);
	if (!status)
		return loader.model;
	model_free(loader.model);
	return NULL;
}

void model_free(struct model *model)
{
	for (size_t i = 0; i < model->n_formulas; i++)
		formula_free(&model->formulas[i]);
	for (size_t i = 0; i < model->n_sources; i++)
		source_free(&model->sources[i]);
	free(model);
}
