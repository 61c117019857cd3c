// SPDX-License-Identifier: MIT
/* Units and descriptions. HELP lines cannot hold them, as names are labels. */
#include "lib/base/error.h"
#include "lib/format/prometheus.h"

#include <stdlib.h>

struct writer {
	FILE *out;
	const struct bctr_snapshot *snapshot;
	struct metric metric;
	bool *is_written; /* for each description */
};

static void put_once(struct writer *writer,
		     const struct bctr_description *about)
{
	FILE *out = writer->out;

	if (!about ||
	    writer->is_written[about - writer->snapshot->descriptions])
		return;
	writer->is_written[about - writer->snapshot->descriptions] = true;
	bctr_prometheus_begin(out, &writer->metric, "", writer->snapshot);
	put_names(out, about->group, about->name);
	fputs_unlocked(",unit=", out);
	put_backslashed(out, about->unit);
	fputs_unlocked(",description=", out);
	put_backslashed(out, about->text);
	fputs_unlocked("} 1\n", out);
}

static void put_for_rows(struct writer *writer, const struct table *table)
{
	for (size_t i = 0; i < table->n; i++)
		put_once(writer,
			 new_description(writer->snapshot, &table->rows[i],
					 i ? &table->rows[i - 1] : NULL));
}

/* By the rows, as a filter leaves descriptions alone. */
int bctr_prometheus_put_descriptions(FILE *out,
				     const struct bctr_snapshot *snapshot)
{
	struct writer writer = {
		.out = out,
		.snapshot = snapshot,
		.metric.name = "benchctr_info",
		.metric.type = "gauge",
		.metric.help =
			"1, with the unit and the description of a name.",
	};

	if (!snapshot->described.n)
		return 0;
	writer.is_written = calloc(snapshot->described.n, sizeof(bool));
	if (!writer.is_written)
		return bctr_fail_memory("a dump's descriptions");
	put_for_rows(&writer, &snapshot->counters);
	if (snapshot->uncounted)
		put_for_rows(&writer, &snapshot->uncounted->counters);
	for (size_t i = 0; i < snapshot->n_gauges; i++)
		put_once(&writer, bctr_snapshot_find_description(
					  snapshot, snapshot->gauges[i].group,
					  snapshot->gauges[i].name));
	free(writer.is_written);
	return 0;
}
