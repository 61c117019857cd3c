/* SPDX-License-Identifier: MIT */
/*
 * Baselines. Counters are never zeroed, so a reader that wants to start afresh
 * keeps a baseline, which no other reader notices. It works like a stopwatch,
 * and is for one thread at a time.
 */
#ifndef BENCHCTR_BASELINE_H
#define BENCHCTR_BASELINE_H

#include <benchctr/snapshot.h>

#ifdef __cplusplus
extern "C" {
#endif

struct bctr_baseline;

/* Starts at zero, running. The options apply to all its snapshots. */
BCTR_API int bctr_baseline_new(const struct bctr_snapshot_options *options,
			       struct bctr_baseline **baseline);

/*
 * Likewise, of the calling thread's own counts and events, with no gauges. It
 * attaches the thread. Any other may only free it, and otherwise gets -EPERM.
 */
BCTR_API int
bctr_thread_baseline_new(const struct bctr_snapshot_options *options,
			 struct bctr_baseline **baseline);
BCTR_API void bctr_baseline_free(struct bctr_baseline *baseline);

/* Back to zero. A paused baseline stays paused. */
BCTR_API int bctr_baseline_reset(struct bctr_baseline *baseline);

/* Both are idempotent. */
BCTR_API int bctr_baseline_pause(struct bctr_baseline *baseline);
BCTR_API int bctr_baseline_resume(struct bctr_baseline *baseline);

/* A snapshot whose deltas and interval cover the time that it has run. */
BCTR_API int bctr_baseline_snapshot(const struct bctr_baseline *baseline,
				    struct bctr_snapshot **snapshot);

#ifdef BCTR_DISABLE
#include <benchctr/disabled/baseline.h>
#endif

#ifdef __cplusplus
}
#endif

#endif
