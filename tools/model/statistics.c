// SPDX-License-Identifier: MIT
/* The sources that read the values of distributions, such as p99("gc/pause").
 */
#include "tools/model/source.h"

#include <string.h>

struct gathering {
	struct source *source;
	struct reading *reading;
};

static int gather(const struct bctr_summary *summary, void *arg)
{
	const struct gathering *gathering = arg;
	struct source *source = gathering->source;

	if (!source_matches(source, summary->group, summary->name))
		return STATUS_OK;
	source->found = source->found_label = true;
	if (!summary->count)
		return STATUS_OK;
	if (!source->has_unit)
		snprintf(source->unit, sizeof(source->unit), "%s",
			 summary->unit);
	source->has_unit = true;
	if (strcmp(source->unit, summary->unit) != 0) {
		source_explain(source, "it matches values of different units");
		gathering->reading->undefined = true;
	}
	if (summary->flags & BCTR_SUMMARY_INEXACT)
		source->why_inexact =
			"may lack values: a thread that was not attached counted too";
	if (summary->flags & BCTR_SUMMARY_ESTIMATED &&
	    (source->kind == SOURCE_TOTAL || source->kind == SOURCE_MEAN))
		source->why_inexact =
			"is estimated from the buckets, as the input has no exact sum";
	return value_set_add_summary(&gathering->reading->values, summary) ?
		       STATUS_OK :
		       fail("out of memory");
}

enum status statistic_read(struct source *source,
			   const struct bctr_snapshot *snapshot, bool of_totals,
			   struct reading *reading)
{
	return summarize(snapshot, of_totals ? 0 : BCTR_SUMMARY_DELTAS, gather,
			 &(struct gathering){ source, reading });
}

double statistic_value(const struct source *source,
		       const struct value_set *values)
{
	if (source->kind == SOURCE_TOTAL)
		return values->sum;
	if (source->kind == SOURCE_QUANTILE)
		return value_set_quantile(values, source->fraction);
	return value_set_statistic(values, source->kind - SOURCE_MEAN);
}
