// SPDX-License-Identifier: MIT
#include "tools/stat/spread.h"
#include "tools/common/addresses.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

static enum status add_value(struct spread_row *row, __int128 value,
			     uint64_t times)
{
	if (!times)
		return STATUS_OK;
	row->min = row->values.n ? MIN(row->min, value) : value;
	row->max = row->values.n ? MAX(row->max, value) : value;
	return samples_add(&row->values, value, times);
}

static enum status add_to_row(struct spread *spread,
			      const struct metric *metric)
{
	struct spread_row *row =
		by_name_get(&spread->rows, &metric->key, sizeof(*row));

	if (!row)
		return STATUS_FAILED;
	row->cell = metric->cell;
	row->cell_key = metric->cell_key;
	row->flags |= metric->flags;
	if (metric->why && (!row->why || metric->status > row->status)) {
		free(row->why);
		row->why = strdup(metric->why);
		if (!row->why)
			return fail("out of memory");
	}
	if (metric->status != BCTR_EVENT_UNAVAILABLE) {
		row->status = MAX(row->status, metric->status);
		return add_value(row, metric_value(metric), 1);
	}
	return STATUS_OK;
}

enum status spread_add(struct spread *spread, const struct bctr_snapshot *run,
		       uint64_t wall_ns)
{
	struct bctr_snapshot *folded;
	enum status status = fold_addresses(run, &folded);

	status = status ?: notes_gather(&spread->notes, run);
	run = folded ?: run;
	status = status ?: samples_add(&spread->wall_ns, wall_ns, 1);
	status = status ?: cell_names_learn(&spread->cell_names, run);
	spread->refused += bctr_snapshot_get_info(run)->refused;
	for_each_metric(metric, run) {
		cell_names_apply(&spread->cell_names, run, &metric);
		status = status ?: add_to_row(spread, &metric);
	}
	bctr_snapshot_free(folded);
	return status;
}

/* A counter that a run lacks counted 0. A gauge or an event is just unknown. */
enum status spread_finish(struct spread *spread)
{
	for (size_t i = 0; i < spread->rows.n; i++) {
		struct spread_row *row = spread->rows.entries[i];

		if (row->key.kind == METRIC_COUNTER &&
		    add_value(row, 0, spread->wall_ns.n - row->values.n))
			return STATUS_FAILED;
		if (!row->values.n)
			row->status = BCTR_EVENT_UNAVAILABLE;
		samples_sort(&row->values);
	}
	samples_sort(&spread->wall_ns);
	return STATUS_OK;
}

void spread_clear(struct spread *spread)
{
	for (size_t i = 0; i < spread->rows.n; i++) {
		struct spread_row *row = spread->rows.entries[i];

		free(row->why);
		samples_clear(&row->values);
	}
	samples_clear(&spread->wall_ns);
	cell_names_clear(&spread->cell_names);
	by_name_clear(&spread->rows);
	notes_clear(&spread->notes);
}
