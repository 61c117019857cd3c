/* SPDX-License-Identifier: MIT */
/*
 * What the page keeps of the dumps besides their totals: the course of time.
 * Failures are reported here.
 */
#ifndef TOOLS_REPORT_HTML_HISTORY_H
#define TOOLS_REPORT_HTML_HISTORY_H

#include "tools/common/by_name.h"
#include "tools/report/html/timeline.h"

/* The buckets of a distribution are too many for a row each, and share this. */
#define COUNT_LABEL "(count)"

/* Start with zeros. */
struct history {
	struct timeline timeline;
	struct by_name tracks;
	uint64_t dumps;
};

/* The dump is no window. It is left with only what the filter selects. */
enum status history_add(struct history *history, struct bctr_snapshot *dump,
			const char *filter);
void history_clear(struct history *history);

/* Puts the time axis, and the lists of gauges and events. */
enum status put_history(struct data *data, struct history *history,
			const struct bctr_snapshot *sum);

/* After that: a counter's mean rate, and with an allowance its steps. */
enum status put_rates(struct data *data, struct history *history,
		      const struct bctr_counter *counter,
		      struct allowance *allowance);

#endif
