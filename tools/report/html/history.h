/* SPDX-License-Identifier: MIT */
/* What the page keeps of the dumps besides their totals: the course of time. */
#ifndef TOOLS_REPORT_HTML_HISTORY_H
#define TOOLS_REPORT_HTML_HISTORY_H

#include "tools/common/by_name.h"
#include "tools/report/html/timeline.h"

#define MAX_WINDOW_NAMES 100

/* The windows of one name. */
struct windows {
	char *name;
	uint64_t count;
	uint64_t longest_ns;
	wide_count total_ns;
};

/* Start with zeros. */
struct history {
	struct timeline timeline;
	struct series covered; /* the seconds of all dumps */
	struct by_name tracks;
	uint64_t dumps;

	struct windows windows[MAX_WINDOW_NAMES];
	size_t n_window_names;
	uint64_t other_windows; /* whose names found no room */
};

enum status history_add(struct history *history,
			const struct bctr_snapshot *dump);
void history_clear(struct history *history);

/* Puts the mean rate of a counter in the sum of the dumps, and its points. */
void put_rates(struct data *data, const struct history *history,
	       const struct bctr_counter *counter, bool with_points);

/* Puts the time axis, and the lists of gauges, events and windows. */
void put_history(struct data *data, const struct history *history,
		 const struct bctr_snapshot *sum);

/* The largest counters: by group, by family, and all in one table. */
enum status put_counters(struct data *data, const struct history *history,
			 const struct bctr_snapshot *sum);

#endif
