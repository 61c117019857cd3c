/* SPDX-License-Identifier: MIT */
/* The largest counters: by group, by family, and all in one table. */
#ifndef TOOLS_REPORT_HTML_COUNTERS_H
#define TOOLS_REPORT_HTML_COUNTERS_H

#include "tools/report/html/history.h"

enum status put_counters(struct data *data, const struct history *history,
			 const struct bctr_snapshot *sum);

#endif
