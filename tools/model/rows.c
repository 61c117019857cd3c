// SPDX-License-Identifier: MIT
#include "tools/model/rows.h"

#include <fnmatch.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* What a process's rows so far mean for its next. */
struct history {
	struct identity identity;
	uint64_t latest_row, latest_start,
		latest_end; /* the last window to end */
	__int128 totals[]; /* at the last row, for since() */
};

static struct history *find_history(struct rows *rows,
				    const struct bctr_snapshot_info *info)
{
	bool is_window = info->reason == BCTR_REASON_WINDOW;

	return identify(is_window ? &rows->of_windows : &rows->of_dumps, info,
			sizeof(struct history) +
				rows->model->n_sources * sizeof(__int128));
}

static void note_overlap(struct rows *rows, struct history *history,
			 struct row row)
{
	uint64_t end = row.info->elapsed_ns;

	if (!rows->overlapping[0] && row.start < history->latest_end &&
	    history->latest_start < end) {
		rows->overlapping[0] = history->latest_row;
		rows->overlapping[1] = row.number;
	}
	if (end >= history->latest_end) {
		history->latest_row = row.number;
		history->latest_start = row.start;
		history->latest_end = end;
	}
}

static bool is_wanted(const struct rows *rows,
		      const struct bctr_snapshot_info *info)
{
	if (info->reason != BCTR_REASON_WINDOW)
		return rows->model->rows & ROWS_DUMPS && !rows->window;
	if (rows->window)
		return info->window && !fnmatch(rows->window, info->window, 0);
	return rows->model->rows & ROWS_WINDOWS;
}

static void report_broken(const struct rows *rows,
			  const struct formula *invariant)
{
	char values[400] = "";

	for (size_t i = 0; i < invariant->n_uses; i++) {
		const struct formula *used = invariant->uses[i];
		size_t length = strlen(values);

		snprintf(values + length, sizeof(values) - length,
			 isnan(used->value) ? ", %s undefined" : ", %s = %.17g",
			 used->name, used->value);
	}
	report_at(rows->input->name, rows->line,
		  "%s %" PRIu64 " breaks the invariant %s: %.400s%s",
		  rows->noun, rows->n, invariant->name, invariant->text,
		  values);
}

static void check_invariants(struct rows *rows)
{
	for (size_t i = 0; i < rows->model->n_formulas; i++) {
		struct formula *formula = &rows->model->formulas[i];

		if (!formula->is_invariant)
			continue;
		formula->was_checked |= !isnan(formula->value);
		if (formula->value == 0) {
			report_broken(rows, formula);
			rows->broken = true;
		} else if (isnan(formula->value) && !formula->was_unchecked) {
			report_at(
				rows->input->name, rows->line,
				"warning: the invariant %s is undefined, first in %s %" PRIu64
				", and goes unchecked there",
				formula->name, rows->noun, rows->n);
			formula->was_unchecked = true;
		}
	}
}

/* A misspelt counter must not pass for an invariant that holds. */
static void refuse_unchecked(struct rows *rows)
{
	for (size_t i = 0; i < rows->model->n_formulas; i++) {
		const struct formula *formula = &rows->model->formulas[i];

		if (!formula->is_invariant || formula->was_checked)
			continue;
		report_at(
			rows->model->name, formula->line,
			"the invariant %s is undefined in every %s, so it was never checked",
			formula->name, rows->noun);
		rows->broken = true;
	}
}

/* No invariant passes on such counts. */
static void note_missing(struct rows *rows, const struct bctr_snapshot *dump)
{
	const char *why = bctr_snapshot_find_note(dump, BCTR_NOTE_MISSING);

	if (!why || rows->lacks_counts)
		return;
	rows->lacks_counts = true;
	for (size_t i = 0; i < rows->model->n_formulas; i++)
		rows->broken |= rows->model->formulas[i].is_invariant;
	report_at(rows->input->name, rows->line,
		  "%s, as counts are missing: %s",
		  rows->broken ? "the invariants fail" :
				 "warning: values may be low",
		  why);
}

enum status rows_add(struct rows *rows, struct bctr_snapshot *snapshot)
{
	const struct bctr_snapshot_info *info =
		bctr_snapshot_get_info(snapshot);
	struct pool *pool = info->reason == BCTR_REASON_WINDOW ?
				    &rows->windows :
				    &rows->dumps;
	struct model *model = rows->model;
	struct reading *readings = model->readings;
	struct history *history;
	struct row row = { .info = info };
	enum status status;

	note_missing(rows, snapshot);
	if ((model->rows & ROWS_WINDOWS || rows->window) &&
	    unchanged_add(&rows->unchanged, model, snapshot))
		return STATUS_FAILED;
	if (!is_wanted(rows, info))
		return STATUS_OK;
	history = find_history(rows, info);
	if (!history)
		return fail("out of memory");
	status = model_read(model, snapshot, false, readings);
	for (size_t i = 0; !status && i < model->n_sources; i++) {
		if (model->sources[i].kind == SOURCE_SINCE) {
			readings[i].value -= history->totals[i];
			history->totals[i] += readings[i].value;
		}
		status = source_pool(&model->sources[i], &pool->readings[i],
				     &readings[i]);
	}
	pool->used = true;
	model_evaluate(model, readings);
	model_clear_readings(model, readings);
	if (status)
		return status;

	row.number = ++rows->n;
	if (info->elapsed_ns > info->interval_ns)
		row.start = info->elapsed_ns - info->interval_ns;
	if (info->reason == BCTR_REASON_WINDOW)
		note_overlap(rows, history, row);
	table_print(&rows->table, row);
	check_invariants(rows);
	return STATUS_OK;
}

enum status rows_finish(struct rows *rows)
{
	const struct pool *pool = rows->dumps.used ? &rows->dumps :
						     &rows->windows;

	model_evaluate(rows->model, pool->readings);
	table_print(&rows->table, (struct row){ 0 });
	if (pool == &rows->windows && rows->overlapping[0])
		report("warning: the windows of rows %" PRIu64 " and %" PRIu64
		       " overlap, so the Total counts what they share twice; pick windows that do not with --window NAME",
		       rows->overlapping[0], rows->overlapping[1]);
	model_warn(rows->model);
	refuse_unchecked(rows);
	return rows->broken ? STATUS_FAILED : STATUS_OK;
}

void rows_free(struct rows *rows)
{
	model_clear_readings(rows->model, rows->dumps.readings);
	model_clear_readings(rows->model, rows->windows.readings);
	unchanged_clear(&rows->unchanged);
	identities_clear(&rows->of_dumps);
	identities_clear(&rows->of_windows);
}
