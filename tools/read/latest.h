/* SPDX-License-Identifier: MIT */
/*
 * A reading from outside has only totals, and a clock of its own. This keeps
 * each process's latest dump, so that readings go on from it as dumps would.
 * Failures are reported here.
 */
#ifndef TOOLS_READ_LATEST_H
#define TOOLS_READ_LATEST_H

#include "tools/common/by_name.h"
#include "tools/common/outside.h"

/* Start with zeros, and with `to` set. */
struct latest {
	struct taker to;
	struct by_name processes;
	uint64_t round;
};

/* A taker that only makes the process known. */
enum status latest_expect(void *latest, struct bctr_snapshot *dump);
bool latest_knows(const struct latest *latest,
		  const struct bctr_snapshot *dump);
bool latest_has_ended(const struct latest *latest,
		      const struct bctr_snapshot *dump);

/* For a dump that the caller passes on itself. It ignores unknown processes. */
enum status latest_keep(struct latest *latest, struct bctr_snapshot **dump);

/*
 * A taker that passes on what is news, with deltas since the process's latest.
 * An ending is always news, and the last.
 */
enum status latest_pass(void *latest, struct bctr_snapshot *dump);

/*
 * Ends each process that has had no reading since the last call, with the
 * totals of its latest and a note that the rest is missing.
 */
enum status latest_end_round(struct latest *latest);

/*
 * Ends each that was expected and never came, with a note that it is missing.
 */
enum status latest_end_expected(struct latest *latest);

void latest_clear(struct latest *latest);

#endif
