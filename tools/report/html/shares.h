/* SPDX-License-Identifier: MIT */
/* Each counter's share of the things that are like it. */
#ifndef TOOLS_REPORT_HTML_SHARES_H
#define TOOLS_REPORT_HTML_SHARES_H

#include "tools/report/html/totals.h"

struct item {
	const struct bctr_counter *counter;
	const char *unit;
	double share; /* of its set */
	bool is_shown;
};

/* Orders items, the largest first. */
int by_item_total(const void *left, const void *right);

/*
 * Sets each item's share, reorders them, and puts the lists of groups, families
 * and type profiles. Items that are not shown are still part of the whole.
 */
enum status put_shares(struct data *data, const struct bctr_snapshot *sum,
		       struct item *items, size_t n);

#endif
