/* SPDX-License-Identifier: MIT */
/* The parts of the page that the sum gives. Failures are reported here. */
#ifndef TOOLS_REPORT_HTML_TOTALS_H
#define TOOLS_REPORT_HTML_TOTALS_H

#include "tools/common/value_set.h"
#include "tools/report/data.h"

struct history;

struct totals {
	const struct bctr_snapshot *whole; /* which shares are of */
	const struct bctr_snapshot *shown; /* what the filter leaves of it */
};

static inline bool is_shown(const struct totals *totals,
			    const struct bctr_counter *counter)
{
	return totals->shown == totals->whole ||
	       bctr_snapshot_find_cell(totals->shown, counter->group,
				       counter->name, counter->label);
}

/* In counters.c: the largest by group and by family, and all in one table. */
enum status put_counters(struct data *data, struct history *history,
			 const struct totals *totals);

/* Puts "group" and "name", and "unit" and "about" if they are known. */
void put_name(struct data *data, const struct bctr_snapshot *sum,
	      const char *group, const char *name);

void put_unit(struct data *data, const char *unit);
void put_total(struct data *data, const struct bctr_counter *counter);

/* In summaries.c: the count, the mean and the quantiles, and "bars". */
void put_summary(struct data *data, const struct bctr_summary *summary);

/* One is shown whole if the filter leaves any of it. */
bool is_summary_shown(const struct totals *totals,
		      const struct bctr_summary *summary);
enum status put_distributions(struct data *data, const struct totals *totals);

#endif
