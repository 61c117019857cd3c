// SPDX-License-Identifier: MIT
/* Works a model's formulas out, each after those that it uses. */
#include "tools/model/model.h"

#include <fnmatch.h>
#include <math.h>
#include <string.h>

static struct formula *waits_for(const struct formula *formula)
{
	for (size_t i = 0; i < formula->n_uses; i++)
		if (!formula->uses[i]->ordered)
			return formula->uses[i];
	return NULL;
}

static enum status refuse_circle(const struct model *model,
				 const struct formula *stuck)
{
	const struct formula *start, *member;
	char names[512] = "";

	/* `stuck` may only lead to the circle, but these steps end on it. */
	for (size_t i = 0; i < model->n_formulas; i++)
		stuck = waits_for(stuck);
	start = stuck;
	for (member = waits_for(stuck); member != stuck;
	     member = waits_for(member))
		if (member->line < start->line)
			start = member;
	member = start;
	do {
		size_t used = strlen(names);

		member = waits_for(member);
		snprintf(names + used, sizeof(names) - used, " -> %s",
			 member->name);
	} while (member != start);
	return fail_at(model->name, start->line, "circular definition: %s%s",
		       start->name, names);
}

enum status model_order(struct model *model)
{
	for (size_t n = 0; n < model->n_formulas;) {
		const struct formula *stuck = NULL;
		size_t before = n;

		for (size_t i = 0; i < model->n_formulas; i++) {
			struct formula *formula = &model->formulas[i];

			if (formula->ordered)
				continue;
			formula->ordered = !waits_for(formula);
			if (formula->ordered)
				model->order[n++] = formula;
			else
				stuck = stuck ?: formula;
		}
		if (stuck && n == before)
			return refuse_circle(model, stuck);
	}
	return STATUS_OK;
}

enum status model_read(struct model *model,
		       const struct bctr_snapshot *snapshot, bool of_totals,
		       struct reading *readings)
{
	enum status status = STATUS_OK;

	memset(readings, 0, model->n_sources * sizeof(*readings));
	for (size_t i = 0; !status && i < model->n_sources; i++)
		status = source_read(&model->sources[i], snapshot, of_totals,
				     &readings[i]);
	return status;
}

void model_clear_readings(const struct model *model, struct reading *readings)
{
	for (size_t i = 0; i < model->n_sources; i++)
		value_set_clear(&readings[i].values);
}

void model_evaluate(struct model *model, const struct reading *readings)
{
	for (size_t i = 0; i < model->n_sources; i++) {
		struct source *source = &model->sources[i];

		source->value = source_value(source, &readings[i]);
		source->was_undefined |= isnan(source->value);
	}
	for (size_t i = 0; i < model->n_formulas; i++) {
		struct formula *formula = model->order[i];

		formula->value = formula_evaluate(formula);
		formula->was_undefined |= isnan(formula->value);
	}
}

double model_share(const struct model *model, const struct formula *phase)
{
	double sum = 0;

	for (size_t i = 0; i < model->n_columns; i++)
		if (model->columns[i]->is_phase)
			sum += model->columns[i]->value;
	return sum == 0 || !isfinite(sum) ? NAN : phase->value / sum;
}

/* Marks the sources behind the columns and invariants that were undefined. */
static void find_causes(const struct model *model, bool *is_cause)
{
	bool matters[MAX_FORMULAS] = { 0 };

	for (size_t i = model->n_formulas; i--;) {
		const struct formula *formula = model->order[i];

		if (!formula->was_undefined ||
		    !(formula->is_column || formula->is_invariant ||
		      matters[formula - model->formulas]))
			continue;
		for (size_t j = 0; j < formula->n_uses; j++)
			matters[formula->uses[j] - model->formulas] = true;
		for (size_t j = formula->first_source; j < formula->end_source;
		     j++)
			is_cause[j] = true;
	}
}

static bool same_label(const struct source *a, const struct source *b)
{
	return !strcmp(a->label ?: "", b->label ?: "");
}

/* Whether this has() shows that the model expects `source` to find nothing. */
static bool allows_for(const struct source *has, const struct source *source)
{
	if (same_label(has, source))
		return true;
	if (!source->found)
		return !has->label;
	return has->label && !fnmatch(has->label, source->label, 0);
}

/* A sum over nothing is 0, which would hide a misspelt name or label. */
static bool is_unmatched(const struct model *model, const struct source *source)
{
	if (!source->name || source->found_label ||
	    (source->kind != SOURCE_SUM && source->kind != SOURCE_SINCE &&
	     source->kind != SOURCE_TOTAL))
		return false;
	for (size_t i = 0; i < model->n_sources; i++) {
		const struct source *other = &model->sources[i];

		if (!other->name || strcmp(other->name, source->name) != 0)
			continue;
		if (other->kind == SOURCE_HAS && allows_for(other, source))
			return false;
		/* It has been said. */
		if (other < source && other->kind == source->kind &&
		    (!source->found || same_label(other, source)))
			return false;
	}
	return true;
}

void model_warn(const struct model *model)
{
	bool is_cause[MAX_SOURCES] = { 0 };

	find_causes(model, is_cause);
	for (size_t i = 0; i < model->n_sources; i++) {
		const struct source *source = &model->sources[i];

		source_warn(source, model->name, is_cause[i]);
		if (!is_unmatched(model, source))
			continue;
		if (source->found)
			report_at(
				model->name, source->line,
				"warning: no label of \"%s\" matches \"%s\" in any row, so it is 0",
				source->name, source->label);
		else
			report_at(
				model->name, source->line,
				"warning: no %s matches \"%s\" in any row, so it is 0",
				source->kind == SOURCE_TOTAL ?
					"distribution or histogram" :
					"counter",
				source->name);
	}
}
