// SPDX-License-Identifier: MIT
#include "tools/stat/spread.h"
#include "tools/common/addresses.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

static void series_add(struct series *series, __int128 value, uint64_t times)
{
	long double distance;

	if (!times)
		return;
	if (!series->n)
		series->first = series->min = series->max = value;
	distance = value - series->first;
	series->n += times;
	series->sum += value * times;
	series->squares += distance * distance * times;
	series->min = MIN(series->min, value);
	series->max = MAX(series->max, value);
}

long double series_mean(const struct series *series)
{
	return series->n ? (long double)series->sum / series->n : 0;
}

double series_percent(const struct series *series)
{
	long double distances = series->sum - series->first * series->n;
	long double squares;

	if (series->n < 2)
		return NAN;
	if (series->min == series->max)
		return 0;
	if (!series->sum)
		return NAN;
	squares = series->squares - distances * distances / series->n;
	return 100 * sqrtl(squares / (series->n - 1)) /
	       fabsl(series_mean(series));
}

static struct spread_row *get_row(struct spread *spread, enum tally_kind kind,
				  const char *group, const char *name,
				  const char *label)
{
	const struct tally_key key = { kind, group, name, label ?: "" };

	return tally_get(&spread->rows, &key, sizeof(struct spread_row));
}

static enum status add_counter(struct spread *spread,
			       const struct bctr_counter *counter)
{
	struct spread_row *row = get_row(spread, TALLY_COUNTER, counter->group,
					 counter->name, counter->label);

	if (!row)
		return STATUS_FAILED;
	row->cell = counter->cell;
	row->cell_key = counter->key;
	row->flags |= counter->flags;
	series_add(&row->values, counter->total, 1);
	return STATUS_OK;
}

static enum status add_gauge(struct spread *spread,
			     const struct bctr_gauge *gauge)
{
	struct spread_row *row =
		get_row(spread, TALLY_GAUGE, gauge->group, gauge->name, NULL);

	if (!row)
		return STATUS_FAILED;
	series_add(&row->values, gauge->value, 1);
	return STATUS_OK;
}

static enum status add_event(struct spread *spread,
			     const struct bctr_event *event)
{
	struct spread_row *row =
		get_row(spread, TALLY_EVENT, "", event->name, NULL);

	if (!row)
		return STATUS_FAILED;
	if (event->why && (!row->why || event->status > row->status)) {
		free(row->why);
		row->why = strdup(event->why);
		if (!row->why)
			return fail("out of memory");
	}
	if (event->status != BCTR_EVENT_UNAVAILABLE) {
		row->status = MAX(row->status, event->status);
		series_add(&row->values, event->total, 1);
	}
	return STATUS_OK;
}

enum status spread_add(struct spread *spread, const struct bctr_snapshot *run,
		       uint64_t wall_ns)
{
	struct bctr_snapshot *folded;
	enum status status = fold_addresses(run, &folded);

	run = folded ?: run;
	series_add(&spread->wall_ns, wall_ns, 1);
	spread->refused += bctr_snapshot_get_info(run)->refused;
	for (size_t i = 0; !status && bctr_snapshot_counter(run, i); i++)
		status = add_counter(spread, bctr_snapshot_counter(run, i));
	for (size_t i = 0; !status && bctr_snapshot_gauge(run, i); i++)
		status = add_gauge(spread, bctr_snapshot_gauge(run, i));
	for (size_t i = 0; !status && bctr_snapshot_event(run, i); i++)
		status = add_event(spread, bctr_snapshot_event(run, i));
	bctr_snapshot_free(folded);
	return status;
}

/* A counter that a run lacks counted 0. A gauge or an event is just unknown. */
void spread_finish(struct spread *spread)
{
	for (size_t i = 0; i < spread->rows.n; i++) {
		struct spread_row *row = spread->rows.entries[i];

		if (row->key.kind == TALLY_COUNTER)
			series_add(&row->values, 0,
				   spread->wall_ns.n - row->values.n);
		else if (!row->values.n)
			row->status = BCTR_EVENT_UNAVAILABLE;
	}
}

void spread_clear(struct spread *spread)
{
	for (size_t i = 0; i < spread->rows.n; i++)
		free(((struct spread_row *)spread->rows.entries[i])->why);
	tally_clear(&spread->rows);
}
