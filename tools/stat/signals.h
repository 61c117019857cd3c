/* SPDX-License-Identifier: MIT */
/*
 * Signals and orphans. We outlive whatever ends the command, to print what it
 * counted and to remove its dumps.
 */
#ifndef TOOLS_STAT_SIGNALS_H
#define TOOLS_STAT_SIGNALS_H

#include "tools/read/launch.h"

struct signals {
	sigset_t held;
	sigset_t original; /* the mask that the command gets */
	int dump_signal;
	int interrupt; /* the latest that asked us to end, or 0 */
};

/* For good: from here on, they arrive only through signals_wait(). */
void signals_hold(struct signals *signals, int dump_signal);

/*
 * Sleeps until a signal comes, a child ends, or the time is up. It passes the
 * signal on to `launch`, which may be NULL, and tells whether there was one.
 */
bool signals_wait(struct signals *signals, const struct launch *launch,
		  uint64_t timeout_ns);

/* Waits for those that have ended, and tells whether any child is left. */
bool reap_children(struct launch *launch);

#endif
