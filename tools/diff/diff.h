/* SPDX-License-Identifier: MIT */
/*
 * Inside a comparison. load.c finds the runs in a file, runs.c sorts them into
 * benchmarks, and numbers.c takes their samples. pair.c then matches the sides,
 * judge.c marks each change, order.c arranges them, and findings.c sums up.
 */
#ifndef TOOLS_DIFF_DIFF_H
#define TOOLS_DIFF_DIFF_H

#include "tools/common/cell_names.h"
#include "tools/common/notes.h"
#include "tools/common/samples.h"
#include "tools/common/value_set.h"
#include "tools/diff/compare.h"

#include <benchctr/counter.h>

/* The kinds of number that are worked out from a run, after those in it. */
#define KIND_DISTRIBUTION ((enum metric_kind)(METRIC_EVENT + 1))
#define KIND_MODEL ((enum metric_kind)(METRIC_EVENT + 2))
#define KIND_RUN ((enum metric_kind)(METRIC_EVENT + 3))

/* The place of a distribution's count, before those of enum statistic. */
#define PLACE_OF_COUNT (-1)
#define COUNT_LABEL "count"

/* Those of KIND_RUN. */
enum resource {
	RESOURCE_WALL,
	RESOURCE_CPU,
	RESOURCE_MEMORY,
	RESOURCES
};

enum verdict {
	VERDICT_SAME,
	VERDICT_NOISE,
	VERDICT_UNSURE, /* the runs are too few to tell */
	VERDICT_CHANGED,
	VERDICT_NEW,
	VERDICT_VANISHED,
	VERDICT_UNAVAILABLE, /* a side could not measure it */
};

/* How far a side's number can be trusted, from best to worst. */
enum quality {
	QUALITY_ABSENT,
	QUALITY_OK,
	QUALITY_ESTIMATED, /* a mean, from buckets */
	QUALITY_INEXACT,
	QUALITY_SCALED,
	QUALITY_PARTIAL,
	QUALITY_UNAVAILABLE, /* in some repeat, if it has samples */
};

/* One number, over the runs of one benchmark on one side. */
struct series {
	struct metric_key key;
	struct samples samples;
	struct samples estimates; /* of a mean, for a side that has no sum */
	enum quality quality;
	enum bctr_cell buckets; /* their kind, if it is a quantile */
	int place; /* a statistic, a resource or a model's column */
	char unit[BCTR_MAX_UNIT + 1];
};

struct benchmark {
	struct metric_key key; /* only its name is set */
	bool is_named; /* and not known by its command */
	uint64_t runs;
	uint64_t numbered_runs, promised_runs; /* by the notes "repeat" */
	struct by_name series;
	struct benchmark *partner; /* on the other side */
};

struct input {
	const char *name;
	struct by_name benchmarks;
	struct notes notes, tags;
	uint64_t runs;
	uint64_t processes; /* of the one run; 0 if there are whole runs */
	uint64_t refused;
	bool lacks_counts; /* a note says so */
	bool unfinished; /* an exit dump is missing, or a dump is cut off */
};

/* A row of the table. */
struct change {
	const struct series *sides[SIDES];
	const char *benchmark;
	bool is_gated;
	bool is_turned; /* higher is better */
	bool is_unmatched; /* only one side has the benchmark */
	bool is_geomean;

	/* From diff_judge(): */
	enum verdict verdict;
	bool has_size;
	bool is_past; /* the threshold, whether or not by chance */
	bool fails;
	const char *reason; /* what the numbers do not say, or NULL */
	long double size;
	double percent; /* infinite if it was 0 */

	/* For order.c: the largest size in any benchmark, and a tie's end. */
	double weight;
	size_t index;
};

static inline const struct metric_key *key_of(const struct change *change)
{
	return &change->sides[OLD]->key;
}

/* A list of globs, split. */
struct globs {
	char *text;
	const char **list;
	size_t n;
};

struct diff {
	const struct diff_options *options;
	struct globs filter, turned;
	struct model *model;
	struct cell_names cell_names;
	struct input inputs[SIDES];
	struct by_name ranked; /* the keys of the rows that `by` has summed */

	struct change *changes;
	size_t n_changes;
	size_t n_benchmarks;
	struct by_name geomeans;

	struct by_name findings; /* in order, each once */
	bool fails;
};

enum status diff_add_numbers(struct diff *diff, enum side side,
			     struct benchmark *benchmark,
			     const struct bctr_snapshot *run);

/* Finds or adds one. NULL if memory ran out, here and below. */
struct benchmark *get_benchmark(struct input *input, const char *name);
struct series *get_series(struct benchmark *benchmark,
			  const struct metric_key *key);
void clear_benchmarks(struct by_name *benchmarks);

/* Gives each benchmark a partner, which has no runs if it is gone or new. */
enum status diff_match_benchmarks(struct diff *diff);

/* The steps from benchmarks to a table, in this order. */
enum status diff_pair(struct diff *diff);
enum status diff_judge(struct diff *diff);
enum status diff_order(struct diff *diff);
enum status diff_check_globs(struct diff *diff);
enum status diff_sum_up(struct diff *diff);

enum status globs_split(struct globs *globs, const char *text);
void globs_clear(struct globs *globs);

/* Whether a glob with a '-' matches; whether one without; as a filter does. */
bool globs_remove(const struct globs *globs, const struct metric_key *key);
bool globs_match(const struct globs *globs, const struct metric_key *key);
bool globs_select(const struct globs *globs, const struct metric_key *key);

/* A line for the end. With no threshold, a fault is only a warning. */
enum finding {
	FINDING_WARNING,
	FINDING_FAULT
};

enum status diff_find(struct diff *diff, enum finding finding,
		      const char *format, ...)
	__attribute__((format(printf, 3, 4)));

/* Entry `index`, which is safe to print; or NULL past the end. */
const char *diff_finding(const struct diff *diff, size_t index);

void diff_put_text(const struct diff *diff, FILE *out);
void diff_put_markdown(const struct diff *diff, FILE *out);
void diff_put_csv(const struct diff *diff, FILE *out);
void diff_put_json(const struct diff *diff, FILE *out);

extern const char *const kind_words[];
extern const char *const verdict_words[];
extern const char *const quality_words[];

#endif
