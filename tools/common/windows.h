/* SPDX-License-Identifier: MIT */
/*
 * A window leaves out the counters that have not changed since its process's
 * window before. To stand for all of a process's totals, it needs them back.
 */
#ifndef TOOLS_COMMON_WINDOWS_H
#define TOOLS_COMMON_WINDOWS_H

#include "tools/common/by_name.h"
#include "tools/common/command.h"

/* What came before one process's latest window. Start with zeros. */
struct before_window {
	struct bctr_snapshot *dump; /* the last that was no window, or NULL */
	struct by_name since; /* the counters in windows since then */
};

/* Takes over the dump or window that a window replaces, after a failure too. */
enum status before_window_add(struct before_window *before,
			      struct bctr_snapshot *replaced);
void before_window_clear(struct before_window *before);

/* Adds what it lacks, with deltas of 0. A second call adds nothing. */
enum status complete_window(struct bctr_snapshot *window,
			    const struct before_window *before);

#endif
