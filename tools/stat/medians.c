// SPDX-License-Identifier: MIT
/* What becomes of the repeats' numbers once all are in. */
#include "tools/stat/spread.h"

#include <inttypes.h>
#include <stdlib.h>

/* A gauge's peak says nothing new if it is the value in every run. */
static bool is_idle_peak(const struct by_name *gauges,
			 const struct spread_row *peak)
{
	struct metric_key key = peak->key;
	const struct spread_row *level;

	key.label = "";
	level = by_name_find(gauges, &key);
	for (size_t i = 0; i < peak->values.n; i++)
		if (peak->values.values[i] != level->values.values[i])
			return false;
	return level != peak;
}

static enum status finish(struct spread *spread, struct by_name *rows)
{
	for (size_t i = 0; i < rows->n; i++) {
		struct spread_row *row = rows->entries[i];
		struct samples *values = &row->values;

		if (row->is_count &&
		    samples_add(values, 0, spread->runs - values->n))
			return STATUS_FAILED;
		samples_sort(values);
		row->median = samples_median(values);
		if (row->section == SECTION_EVENTS && !values->n)
			row->status = BCTR_EVENT_UNAVAILABLE;
		if (row->section == SECTION_GAUGES)
			row->is_shown = !is_idle_peak(rows, row);
	}
	return STATUS_OK;
}

enum status spread_put(struct spread *spread, struct job *job)
{
	uint64_t warmups = job->args->warmups;
	struct output *output = &job->output;

	for (int section = 0; section < SECTIONS; section++)
		if (finish(spread, &spread->rows[section]))
			return STATUS_FAILED;
	if (output_begin(output))
		return STATUS_FAILED;
	labels_print(job->args, output->stream);
	fprintf(output->stream, "%" PRIu64 " run%s", spread->runs,
		spread->runs == 1 ? "" : "s");
	if (warmups)
		fprintf(output->stream, ", after %" PRIu64 " to warm up",
			warmups);
	putc('\n', output->stream);
	spread_print(spread, output->stream, output->options.max_rows);
	return output_end(output);
}

void spread_clear(struct spread *spread)
{
	for (int section = 0; section < SECTIONS; section++) {
		struct by_name *rows = &spread->rows[section];

		for (size_t i = 0; i < rows->n; i++) {
			struct spread_row *row = rows->entries[i];

			samples_clear(&row->values);
			free(row->why);
			free(row->description);
		}
		by_name_clear(rows);
	}
	cell_names_clear(&spread->cell_names);
	notes_clear(&spread->notes);
}
