/* SPDX-License-Identifier: MIT */
/*
 * Sorts a snapshot's counts into measures: sets of counts that may be added up.
 * Each name in a group's scopes is one, and so is each family outside them. A
 * group's other counters are one more for each unit, whose name is "" and whose
 * label is the unit. Its distributions' sums join them, and their counts of
 * values are a measure too.
 */
#ifndef TOOLS_REPORT_MEASURES_H
#define TOOLS_REPORT_MEASURES_H

#include "tools/common/by_name.h"
#include "tools/common/command.h"
#include "tools/report/data.h"

struct scope {
	const struct bctr_scope_info *info;
	const struct scope *parent; /* or NULL */
};

struct count {
	const struct scope *scope; /* or NULL */
	const char *label; /* NULL if it is all that the scope has */
	const char *file; /* or NULL */
	uint32_t line;
	wide_count total; /* never 0 */
};

struct measure {
	struct metric_key key;
	const char *unit; /* or "" */
	struct count *counts;
	size_t n;
	wide_count total;
	bool has_scopes; /* other than "(others)" */
	bool inexact;
};

/* Start with zeros. They borrow from the snapshot. */
struct measures {
	struct by_name all; /* the most telling first */
	struct scope *scopes;
	const struct bctr_snapshot *snapshot;
};

/* Failures are reported here. Clear them after one too. */
enum status measures_gather(struct measures *measures,
			    const struct bctr_snapshot *snapshot);
void measures_clear(struct measures *measures);

#endif
