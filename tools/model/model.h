/* SPDX-License-Identifier: MIT */
/*
 * A cost model. load.c reads its statements, formula.c hands each formula to
 * muparser, and evaluate.c puts them in order and works them out.
 */
#ifndef TOOLS_MODEL_MODEL_H
#define TOOLS_MODEL_MODEL_H

#include "tools/model/source.h"
#include "tools/model/values.h"
#include "tools/read/lines.h"

#define MAX_MODEL_LINE 4096
#define MAX_FORMULAS 1024
#define MAX_SOURCES 1024
#define MAX_NAME 64

struct formula {
	char name[MAX_NAME + 1];
	char *text;
	uint64_t line;
	bool is_invariant;
	bool is_column;
	bool is_phase;
	double value; /* NaN if undefined */

	void *parser;
	struct formula **uses;
	size_t n_uses;
	size_t first_source, end_source; /* its own, among the model's */

	bool ordered;
	bool was_undefined; /* in some row */
	bool was_checked; /* an invariant, in some row */
	bool was_unchecked; /* an invariant, and that has been said */
};

enum row_kinds {
	ROWS_DUMPS = 1,
	ROWS_WINDOWS = 2,
};

/* muparser holds pointers to the values, so the arrays never move. */
struct model {
	const char *name;
	enum row_kinds rows;
	size_t n_formulas, n_sources, n_columns;
	struct formula formulas[MAX_FORMULAS];
	struct source sources[MAX_SOURCES];
	struct formula
		*order[MAX_FORMULAS]; /* each comes after those it uses */
	struct formula *columns[MAX_FORMULAS];
	struct model_value values[MAX_FORMULAS + 1];
	struct reading readings[MAX_SOURCES]; /* of the latest snapshot */
};

/* `path` may also name a shipped model. Returns NULL once it has said why. */
struct model *model_load(const char *path);
void model_free(struct model *model);

struct formula *model_find(struct model *model, const char *name);

/* Refuses a circular definition. */
enum status model_order(struct model *model);

/* A reading for each source. Clear them after a failure too. */
enum status model_read(struct model *model,
		       const struct bctr_snapshot *snapshot, bool of_totals,
		       struct reading *readings);
void model_clear_readings(const struct model *model, struct reading *readings);

/* Sets each formula's value, given a reading for each source. */
void model_evaluate(struct model *model, const struct reading *readings);

/* A phase's part of all phases, from 0 to 1; or NaN. */
double model_share(const struct model *model, const struct formula *phase);

/* Says which values were undefined or inexact, and why. */
void model_warn(const struct model *model);

#define SPACE " \t\f"

/* The length of the name that `text` starts with, or 0. */
size_t name_length(const char *text);

/* Whether no formula may have this name. */
bool is_reserved(const char *name);

/* Steps past spaces, and then past `c` if that is next. */
bool accept_char(const char **at, char c);

/* The source that `name` calls where `after` follows it, or SOURCE_KINDS. */
enum source_kind called_source(const char *name, const char *after);

/* Reads the arguments of a source whose kind is set. False if they are bad. */
bool scan_call(const char **at, struct source *source);

/* All of the model's formulas must have their names by now. */
enum status formula_compile(struct model *model, struct formula *formula);
double formula_evaluate(const struct formula *formula);
void formula_free(struct formula *formula);

#endif
