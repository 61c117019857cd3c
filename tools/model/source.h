/* SPDX-License-Identifier: MIT */
/* Sources: the calls, such as count("gc/forwards"), that read from a dump. */
#ifndef TOOLS_MODEL_SOURCE_H
#define TOOLS_MODEL_SOURCE_H

#include <benchctr/snapshot.h>
#include <stdbool.h>

enum source_kind {
	SOURCE_COUNT,
	SOURCE_SUM,
	SOURCE_SINCE,
	SOURCE_HAS,
	SOURCE_GAUGE,
	SOURCE_EVENT,
	SOURCE_DURATION,
	SOURCE_KINDS
};

extern const struct source_syntax {
	const char *name;
	unsigned int max_arguments;
	const char *example;
} source_syntax[SOURCE_KINDS];

/* Integers until a formula needs them, so that pooling loses nothing. */
struct reading {
	__int128 value;
	bool undefined;
};

struct source {
	enum source_kind kind;
	char *name; /* a glob on "group/name", or an event's name */
	char *label; /* a glob, or NULL for all cells */
	uint64_t line;
	double value; /* as formulas see it */

	/* What the rows so far have shown, for the warnings at the end. */
	bool found;
	bool found_label;
	char *why_undefined;
	const char *why_inexact;
};

/* For SOURCE_SINCE it gives the total, from which the caller subtracts. */
struct reading source_read(struct source *source,
			   const struct bctr_snapshot *snapshot,
			   bool of_totals);

/* Adds a row's reading to those of the rows before it. */
void source_pool(const struct source *source, struct reading *pool,
		 struct reading row);

void source_warn(const struct source *source, const char *model,
		 bool explain_undefined);
void source_free(struct source *source);

#endif
