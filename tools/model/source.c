// SPDX-License-Identifier: MIT
#include "tools/model/source.h"
#include "tools/read/lines.h"

#include <fnmatch.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The library's limits on a group and a name, a slash and a NUL. */
#define MAX_PATH (255 + 4095 + 2)

void source_explain(struct source *source, const char *why)
{
	if (!source->why_undefined)
		source->why_undefined = strdup(why);
}

static struct reading undefined(struct source *source, const char *why)
{
	source_explain(source, why);
	return (struct reading){ .undefined = true };
}

/* Most names differ before the glob's first wildcard, which is quick to see. */
bool source_matches(const struct source *source, const char *group,
		    const char *name)
{
	const char *glob = source->name;
	const size_t literal = source->literal;
	char path[MAX_PATH];
	size_t i = 0;

	for (; i < literal && group[i]; i++)
		if (glob[i] != group[i])
			return false;
	if (i < literal && (glob[i] != '/' ||
			    strncmp(glob + i + 1, name, literal - i - 1) != 0))
		return false;
	if (!glob[literal])
		return i < literal && !name[literal - i - 1];
	snprintf(path, sizeof(path), "%s/%s", group, name);
	return !fnmatch(glob, path, 0);
}

static struct reading read_counters(struct source *source,
				    const struct bctr_snapshot *snapshot,
				    bool of_totals)
{
	const struct bctr_counter *counter;
	struct reading sum = { 0 };
	bool any = false;

	for (size_t i = 0; (counter = bctr_snapshot_counter(snapshot, i));
	     i++) {
		if (!source_matches(source, counter->group, counter->name))
			continue;
		source->found = true;
		if (source->label &&
		    (!counter->label ||
		     fnmatch(source->label, counter->label, 0)))
			continue;
		any = source->found_label = true;
		/* Increments may be negative, and are held modulo 2^64. */
		sum.value +=
			(int64_t)(of_totals || source->kind == SOURCE_SINCE ?
					  counter->total :
					  counter->delta);
		if (counter->flags & BCTR_COUNTER_INEXACT)
			source->why_inexact =
				"may be low: a thread that was not attached counted too";
	}
	if (source->kind == SOURCE_HAS)
		return (struct reading){ .value = any };
	if (source->kind == SOURCE_COUNT && !any)
		return undefined(source, "the input has no such counter");
	return sum;
}

static struct reading read_gauges(struct source *source,
				  const struct bctr_snapshot *snapshot)
{
	const struct bctr_gauge *gauge;
	struct reading sum = { 0 };
	bool any = false;

	for (size_t i = 0; (gauge = bctr_snapshot_gauge(snapshot, i)); i++) {
		if (source_matches(source, gauge->group, gauge->name)) {
			sum.value += gauge->value;
			any = true;
		}
	}
	return any ? sum : undefined(source, "the input has no such gauge");
}

static struct reading read_event(struct source *source,
				 const struct bctr_snapshot *snapshot,
				 bool of_totals)
{
	const struct bctr_event *event =
		bctr_snapshot_find_event(snapshot, source->name);

	if (!event)
		return undefined(
			source,
			"it was not asked for, as BENCHCTR_EVENTS does");
	if (event->status == BCTR_EVENT_UNAVAILABLE)
		return undefined(source, event->why ?: "it was unavailable");
	if (event->status == BCTR_EVENT_SCALED)
		source->why_inexact = "is scaled: it took turns on the PMU";
	if (event->status == BCTR_EVENT_PARTIAL)
		source->why_inexact =
			"is partial: it missed some threads or cores";
	return (struct reading){ .value = of_totals ? event->total :
						      event->delta };
}

static struct reading read_number(struct source *source,
				  const struct bctr_snapshot *snapshot,
				  bool of_totals)
{
	const struct bctr_snapshot_info *info =
		bctr_snapshot_get_info(snapshot);
	uint64_t interval = of_totals ? info->elapsed_ns : info->interval_ns;

	switch (source->kind) {
	case SOURCE_GAUGE:
		return read_gauges(source, snapshot);
	case SOURCE_EVENT:
		return read_event(source, snapshot, of_totals);
	case SOURCE_DURATION:
		return interval ? (struct reading){ .value = interval } :
				  undefined(source, "the input has no times");
	default:
		return read_counters(source, snapshot, of_totals);
	}
}

enum status source_read(struct source *source,
			const struct bctr_snapshot *snapshot, bool of_totals,
			struct reading *reading)
{
	if (is_statistic(source->kind))
		return statistic_read(source, snapshot, of_totals, reading);
	*reading = read_number(source, snapshot, of_totals);
	return STATUS_OK;
}

enum status source_pool(const struct source *source, struct reading *pool,
			const struct reading *row)
{
	if (source->kind == SOURCE_GAUGE) {
		*pool = *row;
	} else if (source->kind == SOURCE_HAS) {
		pool->value |= row->value;
	} else {
		pool->value += row->value;
		pool->undefined |= row->undefined;
	}
	return value_set_add(&pool->values, &row->values) ?
		       STATUS_OK :
		       fail("out of memory");
}

double source_value(const struct source *source, const struct reading *reading)
{
	if (reading->undefined)
		return NAN;
	return is_statistic(source->kind) ?
		       statistic_value(source, &reading->values) :
		       (double)reading->value;
}

void source_warn(const struct source *source, const char *model,
		 bool explain_undefined)
{
	const char *name = source->name ?: source_syntax[source->kind].name;
	const char *why = source->why_undefined;

	if (!why && is_statistic(source->kind) && source->was_undefined)
		why = source->found ?
			      "it has no values in some row" :
			      "the input has no such distribution or histogram, or none with a value";
	if (source->why_inexact)
		report_at(model, source->line, "warning: \"%s\" %s", name,
			  source->why_inexact);
	if (why && explain_undefined)
		report_at(model, source->line, "\"%s\" is undefined: %s", name,
			  why);
}

void source_free(struct source *source)
{
	free(source->name);
	free(source->label);
	free(source->why_undefined);
}
