/* SPDX-License-Identifier: MIT */
/*
 * Compares two sets of runs, for benchctr diff and benchctr stat. Failures are
 * reported here. The order of calls:
 *
 *	diff_new();
 *	diff_add_run() or diff_add_file(), for both sides, in any order;
 *	diff_write(), once;
 *	diff_conclude();
 *	diff_free();
 */
#ifndef TOOLS_DIFF_COMPARE_H
#define TOOLS_DIFF_COMPARE_H

#include "tools/common/formats.h"

#include <math.h>

/* So that a job can tell a broken setup from a threshold that fails. */
#define STATUS_BAD_FILE ((enum status)3)

enum side {
	OLD,
	NEW,
	SIDES
};

/* Start with DIFF_DEFAULTS, and end with diff_options_clear(). */
struct diff_options {
	/* In percent; INFINITY for no threshold. */
	double max_rise;
	double max_fall;
	unsigned int gated; /* a bit for each of time and memory that gates */
	char *higher_is_better; /* globs */

	/* These are the caller's. */
	const char *filter;
	const char *model; /* as for model_open() */
	enum bctr_rank by;
	bool each_process_repeats;
	bool show_same;
};

/* clang-format off */
#define DIFF_DEFAULTS { .max_rise = INFINITY, .max_fall = INFINITY }

/* Rows for a table of flags, and their lines in --help. */
#define DIFF_FLAGS(options)						\
	{ "threshold", take_threshold, .to = (options) },		\
	{ "gate", take_gated, .to = (options) },			\
	{ "higher-is-better", take_higher_is_better, .to = (options) }

#define DIFF_FLAGS_HELP \
	"  --threshold PERCENT  fail if a number rises by more, beyond the noise; with a\n" \
	"                       minus sign, if one falls by more; give it twice for both\n" \
	"  --gate LIST          hold these to the threshold too: wall,cpu,memory\n" \
	"  --higher-is-better GLOBS\n" \
	"                       turn the threshold round for these: model/hit_rate\n"
/* clang-format on */

flag_taker take_threshold, take_gated, take_higher_is_better;

/* After the flags: refuses those that mean nothing without a threshold. */
enum status diff_check_options(const struct diff_options *options);
void diff_options_clear(struct diff_options *options);

static inline bool has_threshold(const struct diff_options *options)
{
	return isfinite(options->max_rise) || isfinite(options->max_fall);
}

/* A comparison is written as text, CSV, JSON or this. */
#define FORMAT_MARKDOWN ((enum bctr_format)(FORMAT_HTML + 1))

/* As take_format() and settle_format(), for those four. */
flag_taker take_diff_format;
enum status settle_diff_format(const char *path, enum bctr_format *format);

struct diff;

/*
 * The options and the sides' names must outlive it. NULL after a failure, such
 * as a bad model.
 */
struct diff *diff_new(const struct diff_options *options, const char *old_name,
		      const char *new_name);
void diff_free(struct diff *diff);

/*
 * One repeat of one benchmark, with the notes that benchctr stat gives it. If
 * each side has one command, they are compared, however they differ.
 */
enum status diff_add_run(struct diff *diff, enum side side,
			 const struct bctr_snapshot *run);

/* All the runs in a file of dumps. Its path becomes the side's name. */
enum status diff_add_file(struct diff *diff, enum side side, const char *path);

/* Judges the runs, and writes the table. It fails if there is none. */
enum status diff_write(struct diff *diff, FILE *out, enum bctr_format format);

/*
 * Once the table has been flushed: prints the warnings, and why the threshold
 * fails, if it does. That gives STATUS_FAILED.
 */
enum status diff_conclude(const struct diff *diff);

#endif
