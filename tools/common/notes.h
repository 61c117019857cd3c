/* SPDX-License-Identifier: MIT */
/*
 * The notes of any number of processes, in bounded memory. Those that differ
 * only in a leading "pid 12" become one that starts "3 processes".
 */
#ifndef TOOLS_COMMON_NOTES_H
#define TOOLS_COMMON_NOTES_H

#include "tools/common/by_name.h"
#include "tools/common/command.h"

/* Start with zeros. Failures are reported here. */
struct notes {
	struct by_name kinds;
};

enum status notes_add(struct notes *notes, const char *name, const char *text);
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
