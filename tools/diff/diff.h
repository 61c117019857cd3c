/* SPDX-License-Identifier: MIT */
/* A comparison: load.c gathers it, judge.c marks it, and the rest print it. */
#ifndef TOOLS_DIFF_DIFF_H
#define TOOLS_DIFF_DIFF_H

#include "tools/common/by_name.h"
#include "tools/common/command.h"
#include "tools/common/samples.h"

#include <math.h>
#include <stdio.h>

enum side {
	OLD,
	NEW,
	SIDES
};

enum verdict {
	VERDICT_SAME,
	VERDICT_NOISE,
	VERDICT_CHANGED,
	VERDICT_NEW,
	VERDICT_VANISHED,
	VERDICT_UNAVAILABLE, /* an event that a side could not count */
};

/* How far a side's number can be trusted, from best to worst. */
enum quality {
	QUALITY_ABSENT,
	QUALITY_OK,
	QUALITY_INEXACT,
	QUALITY_SCALED,
	QUALITY_PARTIAL,
	QUALITY_UNAVAILABLE, /* in some repeat, if it has samples */
};

struct change {
	struct metric_key key;
	struct samples samples[SIDES];
	enum quality quality[SIDES];

	/* From diff_judge(): */
	enum verdict verdict;
	bool has_size;
	bool fails; /* the threshold */
	struct fraction size;
	double percent; /* infinite if it was 0 */
};

/* To a filter, events are counters of this group. */
#define EVENTS_GROUP "events"

struct input {
	const char *name;
	uint64_t runs;
	uint64_t processes; /* of the one run; 0 if there are whole runs */
	uint64_t refused;
	bool lacks_counts; /* a note says so */
	bool unfinished; /* an exit dump is missing, or a dump is cut off */
};

struct diff {
	char *filter;
	enum bctr_rank by;
	bool each_process_repeats;
	bool show_same;
	/* In percent; INFINITY for no threshold. */
	double max_rise;
	double max_fall;

	struct input inputs[SIDES];
	struct by_name changes; /* of struct change */
	struct by_name ranked; /* the keys of the rows that `by` has summed */
	uint64_t failures;
	size_t idle_globs;
};

static inline bool diff_has_threshold(const struct diff *diff)
{
	return isfinite(diff->max_rise) || isfinite(diff->max_fall);
}

enum status diff_load(struct diff *diff, enum side side, const char *path);

/* Counts and reports the globs that should select something, and do not. */
enum status diff_check_globs(struct diff *diff);

/* Fills in each change, and sorts them by kind and then by size. */
void diff_judge(struct diff *diff);

void diff_put_text(const struct diff *diff, FILE *out);
void diff_put_csv(const struct diff *diff, FILE *out);
void diff_put_json(const struct diff *diff, FILE *out);

extern const char *const kind_words[];
extern const char *const verdict_words[];
extern const char *const quality_words[];

#endif
