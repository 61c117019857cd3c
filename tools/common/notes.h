/* SPDX-License-Identifier: MIT */
/*
 * The notes of any number of processes, in bounded memory. Those that differ
 * only in a leading "pid 12" become one that starts "3 processes".
 */
#ifndef TOOLS_COMMON_NOTES_H
#define TOOLS_COMMON_NOTES_H

#include "tools/common/by_name.h"
#include "tools/common/command.h"

/* What benchctr stat says of a run. */
#define NOTE_COMMAND "command" /* its words, quoted as for a shell */
#define NOTE_BENCHMARK "benchmark"
#define NOTE_TAG "tag" /* KEY=VALUE */
#define NOTE_REPEAT "repeat" /* as in "2 of 5" */
#define NOTE_VALUE "value" /* NAME=NUMBER, from a model */
#define NOTE_FAILED "failed" /* why */

#define MAX_TAGS 64

/* Start with zeros. Failures are reported here. */
struct notes {
	struct by_name kinds;
	struct by_name labels; /* the first part's command, name and tags */
	uint64_t parts;
	bool omits_endings; /* set it to gather none of those */
};

enum status notes_add(struct notes *notes, const char *name, const char *text);

/*
 * Adds those of one more part. A command, a benchmark's name or a tag stays if
 * all parts have it. A repeat's number and a model's values hold for no sum.
 */
enum status notes_gather(struct notes *notes, const struct bctr_snapshot *from);

/* The text goes on from "pid 12 ", and must suit "3 processes " too. */
enum status notes_add_about(struct notes *notes, const char *name, int32_t pid,
			    const char *format, ...)
	__attribute__((format(printf, 4, 5)));

/* Entry `index`, or NULL past the end. It is good until the next call. */
const struct bctr_note *notes_get(const struct notes *notes, size_t index);

enum status notes_attach(const struct notes *notes, struct bctr_snapshot *to);

/* A line for each, as in a text dump. */
void notes_print(const struct notes *notes, FILE *out);

void notes_clear(struct notes *notes);

#endif
