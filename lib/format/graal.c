// SPDX-License-Identifier: MIT
/* The rows that scripts for Graal's benchmark counters read. */
#include "lib/format/format.h"
#include "lib/snapshot/summary.h"

#include <benchctr/counter.h>
#include <string.h>

static void put_graal_field(FILE *out, const char *text)
{
	if (strchr(text, ';'))
		put_backslashed(out, text);
	else
		fputs_unlocked(text, out);
	putc_unlocked(';', out);
}

static void put_graal_row(FILE *out, const char *category, const char *group,
			  const char *name, uint64_t count)
{
	put_graal_field(out, category);
	put_graal_field(out, group);
	put_graal_field(out, name);
	put_number(out, "", count);
	putc_unlocked('\n', out);
}

/* There is no field for a label, so a cell is called NAME[LABEL]. */
static void put_graal_counter(FILE *out, const char *category,
			      const struct bctr_counter *row, uint64_t count)
{
	char cell[2 * BCTR_MAX_NAME + sizeof("[]")];

	if (!is_shown(row))
		return;
	if (row->label)
		stpcpy(stpcpy(stpcpy(stpcpy(cell, row->name), "["), row->label),
		       "]");
	put_graal_row(out, category, row->group, row->label ? cell : row->name,
		      count);
}

static int put_graal_summary(const struct summaries *both, void *out)
{
	const struct bctr_summary *of = &both->deltas;
	const struct figures figures = figures_of(of);
	char name[BCTR_MAX_NAME + sizeof("[count]")];

	for (size_t i = 0; of->count && i < N_FIGURES; i++) {
		snprintf(name, sizeof(name), "%s[%s]", of->name,
			 figures.names[i]);
		put_graal_row(out, "distributions", of->group, name,
			      figures.values[i]);
	}
	return 0;
}

static int write_graal(FILE *out, const struct bctr_snapshot *snapshot,
		       const struct bctr_write_options *options)
{
	const struct bctr_counter *rows = snapshot->counters.rows;

	for (size_t i = 0; i < snapshot->counters.n; i++)
		put_graal_counter(out, "static counters", &rows[i],
				  rows[i].static_count);
	for (size_t i = 0; i < snapshot->counters.n; i++)
		put_graal_counter(out, "dynamic counters", &rows[i],
				  rows[i].delta);
	for (size_t i = 0; i < snapshot->n_events; i++)
		if (snapshot->events[i].status != BCTR_EVENT_UNAVAILABLE)
			put_graal_row(out, "dynamic counters", "events",
				      snapshot->events[i].name,
				      snapshot->events[i].delta);
	if (snapshot->info.refused)
		put_graal_row(out, "dynamic counters", "benchctr", "refused",
			      snapshot->info.refused);
	if (bctr_snapshot_find_note(snapshot, BCTR_NOTE_MISSING))
		put_graal_row(out, "dynamic counters", "benchctr", "missing",
			      1);
	return bctr_each_summaries(snapshot, put_graal_summary, out);
}

const struct format bctr_graal_format = {
	.name = "graal",
	.write = write_graal,
};
