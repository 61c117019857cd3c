/* SPDX-License-Identifier: MIT */
/* Tells a change from chance. All samples here are sorted, and not empty. */
#ifndef TOOLS_DIFF_NOISE_H
#define TOOLS_DIFF_NOISE_H

#include "tools/common/samples.h"

/* The numbers that vary between their old runs. Start with zeros. */
struct rivals {
	struct rival *list;
	size_t n, room;
};

enum status rivals_add(struct rivals *rivals, const struct samples *old);

/* After the last is added. */
void rivals_sort(struct rivals *rivals);
void rivals_clear(struct rivals *rivals);

enum evidence {
	EVIDENCE_NOISE,
	EVIDENCE_UNSURE, /* more runs would tell */
	EVIDENCE_REAL,
};

/* Whether the rank test can find anything at all in so many runs. */
bool are_enough_runs(size_t n_old, size_t n_new);

/*
 * For a change of the median, up or down. `is_listed` says that `old` was given
 * to rivals_add().
 */
enum evidence weigh_change(const struct samples *old, const struct samples *new,
			   const struct rivals *rivals, bool is_listed);

#endif
