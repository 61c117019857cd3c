/* SPDX-License-Identifier: MIT */
/* Sources: the calls, such as count("gc/forwards"), that read from a dump. */
#ifndef TOOLS_MODEL_SOURCE_H
#define TOOLS_MODEL_SOURCE_H

#include "tools/common/value_set.h"

#include <benchctr/counter.h>

enum source_kind {
	SOURCE_COUNT,
	SOURCE_SUM,
	SOURCE_SINCE,
	SOURCE_HAS,
	SOURCE_GAUGE,
	SOURCE_EVENT,
	SOURCE_DURATION,
	/* Of distributions' values. A formula may have such a name too. */
	SOURCE_TOTAL,
	SOURCE_QUANTILE,
	SOURCE_MEAN, /* the first in the order of enum statistic */
	SOURCE_KINDS = SOURCE_MEAN + N_STATISTICS
};

static inline bool is_statistic(enum source_kind kind)
{
	return kind >= SOURCE_TOTAL && kind < SOURCE_KINDS;
}

extern const struct source_syntax {
	const char *name;
	unsigned int max_arguments;
	const char *example;
} source_syntax[SOURCE_KINDS];

/* Integers until a formula needs them, so that pooling loses nothing. */
struct reading {
	__int128 value;
	struct value_set values; /* in its place, for a statistic */
	bool undefined;
};

struct source {
	enum source_kind kind;
	char *name; /* a glob on "group/name", or an event's name */
	char *label; /* a glob, or NULL for all cells */
	size_t literal; /* the length of `name` up to its first wildcard */
	double fraction; /* of a quantile */
	uint64_t line;
	double value; /* as formulas see it */

	/* What the rows so far have shown, for the warnings at the end. */
	bool found;
	bool found_label;
	bool was_undefined;
	bool has_unit;
	char unit[BCTR_MAX_UNIT + 1]; /* of a statistic's first values */
	char *why_undefined;
	const char *why_inexact;
};

bool source_matches(const struct source *source, const char *group,
		    const char *name);

/*
 * The reading starts as zeros. For SOURCE_SINCE it gives the total, from which
 * the caller subtracts.
 */
enum status source_read(struct source *source,
			const struct bctr_snapshot *snapshot, bool of_totals,
			struct reading *reading);

/* Adds a row's reading to those of the rows before it. */
enum status source_pool(const struct source *source, struct reading *pool,
			const struct reading *row);

/* NaN if it is undefined. */
double source_value(const struct source *source, const struct reading *reading);

/* Keeps the first reason why it was undefined, for source_warn(). */
void source_explain(struct source *source, const char *why);
void source_warn(const struct source *source, const char *model,
		 bool explain_undefined);
void source_free(struct source *source);

/* statistics.c */
enum status statistic_read(struct source *source,
			   const struct bctr_snapshot *snapshot, bool of_totals,
			   struct reading *reading);
double statistic_value(const struct source *source,
		       const struct value_set *values);

#endif
