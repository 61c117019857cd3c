// SPDX-License-Identifier: MIT
#include "tools/stat/spread.h"
#include "lib/base/buckets.h"
#include "lib/base/units.h"
#include "tools/common/addresses.h"
#include "tools/common/value_set.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

struct source {
	struct spread *spread;
	const struct bctr_snapshot *run;
	const struct bctr_snapshot *shown; /* what the filter leaves of it */
};

static enum status keep_text(char **kept, const char *text)
{
	free(*kept);
	*kept = strdup(text);
	return *kept ? STATUS_OK : fail("out of memory");
}

/* A NaN adds no value. NULL after a failure. */
static struct spread_row *add(struct spread *spread, enum section section,
			      struct metric_key key, const char *unit,
			      long double value)
{
	struct by_name *rows = &spread->rows[section];
	struct spread_row *row = by_name_get(rows, &key, sizeof(*row));

	if (!row || (!isnan(value) && samples_add(&row->values, value, 1)))
		return NULL;
	row->section = section;
	row->place = row->place ?: rows->n;
	row->is_shown |= section != SECTION_COUNTERS;
	if (*unit)
		snprintf(row->unit, sizeof(row->unit), "%s", unit);
	return row;
}

static struct metric_key named(const char *name)
{
	return (struct metric_key){ .group = "", .name = name, .label = "" };
}

static enum status describe(struct spread_row *row,
			    const struct bctr_snapshot *run)
{
	const struct bctr_description *about = bctr_snapshot_find_description(
		run, row->key.group, row->key.name);

	if (row->description || !about || !about->text[0])
		return STATUS_OK;
	return keep_text(&row->description, about->text);
}

static enum status add_counter(const struct source *from,
			       struct metric *counter)
{
	const struct metric_key *key = &counter->key;
	bool is_shown =
		from->shown == from->run ||
		bctr_snapshot_find_cell(from->shown, key->group, key->name,
					counter->cell ? key->label : NULL);
	struct spread_row *row;

	cell_names_apply(&from->spread->cell_names, from->run, counter);
	row = add(from->spread, SECTION_COUNTERS, *key,
		  bctr_snapshot_unit(from->run, key->group, key->name),
		  counter->total);
	if (!row)
		return STATUS_FAILED;
	row->cell = counter->cell;
	row->is_count = true;
	row->is_inexact |= counter->flags & BCTR_COUNTER_INEXACT;
	row->is_shown |= is_shown;
	return describe(row, from->run);
}

static enum status add_gauge(const struct source *from, struct metric gauge)
{
	const char *unit =
		bctr_snapshot_unit(from->run, gauge.key.group, gauge.key.name);
	struct spread_row *row = add(from->spread, SECTION_GAUGES, gauge.key,
				     unit, metric_value(&gauge));

	if (!row || describe(row, from->run))
		return STATUS_FAILED;
	gauge.key.label = PEAK_LABEL;
	gauge.total += gauge.below_peak;
	row = add(from->spread, SECTION_GAUGES, gauge.key, unit,
		  metric_value(&gauge));
	return row ? STATUS_OK : STATUS_FAILED;
}

static enum status add_event(struct spread *spread, const struct metric *event)
{
	bool is_counted = event->status != BCTR_EVENT_UNAVAILABLE;
	struct spread_row *row = add(
		spread, SECTION_EVENTS, event->key, event_unit(event->key.name),
		is_counted ? (long double)event->total : NAN);
	bool explains;

	if (!row)
		return STATUS_FAILED;
	explains = event->why && (!row->why || event->status > row->status);
	if (is_counted)
		row->status = MAX(row->status, event->status);
	return explains ? keep_text(&row->why, event->why) : STATUS_OK;
}

static struct spread_row *add_figure(const struct source *from,
				     const struct bctr_summary *of,
				     const char *label, const char *unit,
				     long double value)
{
	const struct metric_key key = { METRIC_COUNTER, of->group, of->name,
					label };
	struct spread_row *row =
		add(from->spread, SECTION_DISTRIBUTIONS, key, unit, value);

	if (!row || describe(row, from->run))
		return NULL;
	row->cell = of->cell;
	row->is_inexact |= of->flags & BCTR_SUMMARY_INEXACT;
	return row;
}

static int add_summary(const struct bctr_summary *of, void *from)
{
	struct spread_row *row;

	if (!of->count)
		return STATUS_OK;
	row = add_figure(from, of, "count", "", of->count);
	if (!row)
		return STATUS_FAILED;
	row->is_count = true;
	for (enum statistic i = 0; i < N_STATISTICS; i++) {
		row = add_figure(from, of, statistic_names[i], of->unit,
				 summary_statistic(of, i));
		if (!row)
			return STATUS_FAILED;
		row->is_rough |= i == STATISTIC_MEAN ?
					 of->flags & BCTR_SUMMARY_ESTIMATED :
					 of->cell == BCTR_CELL_HISTOGRAM;
	}
	return STATUS_OK;
}

static enum status add_rows(struct source *from)
{
	enum status status =
		cell_names_learn(&from->spread->cell_names, from->run);

	for_each_metric(metric, from->run)
		if (metric.key.kind == METRIC_COUNTER &&
		    !is_summarized(metric.cell))
			status = status ?: add_counter(from, &metric);
	for_each_metric(metric, from->shown)
		if (metric.key.kind == METRIC_GAUGE)
			status = status ?: add_gauge(from, metric);
		else if (metric.key.kind == METRIC_EVENT)
			status = status ?: add_event(from->spread, &metric);
	return status ?: summarize(from->shown, 0, add_summary, from);
}

/* The filter selects what goes into a ranking, and else what is shown. */
static enum status add_counts(struct spread *spread,
			      const struct arguments *args,
			      const struct bctr_snapshot *run)
{
	struct bctr_snapshot *folded = NULL, *shown = NULL, *ranking = NULL;
	enum status status = args->by ? STATUS_OK :
					fold_addresses(run, &folded);
	struct source from = { spread, folded ?: run, NULL };
	const char *cut;

	status = status ?: filtered_copy(from.run, args->filter, &shown);
	from.shown = shown ?: from.run;
	cut = bctr_snapshot_find_note(shown, BCTR_NOTE_FILTER);
	if (!status && cut)
		status = notes_add(&spread->notes, BCTR_NOTE_FILTER, cut);
	status = status ?:
			  rank(from.shown, args->by, BCTR_RANK_STABLE, &ranking);
	if (ranking)
		from.run = from.shown = ranking;
	status = status ?: add_rows(&from);
	bctr_snapshot_free(ranking);
	bctr_snapshot_free(shown);
	bctr_snapshot_free(folded);
	return status;
}

static enum status add_values(struct spread *spread,
			      const struct model_value *value)
{
	for (; value && value->name; value++) {
		bool is_truth = value->is_invariant && !isnan(value->value);
		struct spread_row *row =
			add(spread, SECTION_MODEL, named(value->name), "",
			    is_truth ? value->value != 0 : value->value);

		if (!row)
			return STATUS_FAILED;
		row->is_invariant = value->is_invariant;
	}
	return value ? STATUS_OK : STATUS_FAILED;
}

enum status spread_add(struct spread *spread, const struct job *job,
		       const struct measurement *run)
{
	const struct cost *cost = &run->cost;

	spread->runs++;
	spread->refused += bctr_snapshot_get_info(run->sum)->refused;
	if (!add(spread, SECTION_COST, named("wall time"), "ns",
		 cost->wall_ns) ||
	    !add(spread, SECTION_COST, named("CPU time"), "ns", cost->cpu_ns) ||
	    !add(spread, SECTION_COST, named("peak memory"), "bytes",
		 cost->peak_bytes))
		return STATUS_FAILED;
	if (job->model &&
	    add_values(spread, model_values(job->model, run->sum)))
		return STATUS_FAILED;
	return notes_gather(&spread->notes, run->sum) ?:
		       add_counts(spread, job->args, run->sum);
}
