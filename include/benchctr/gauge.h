/* SPDX-License-Identifier: MIT */
/* Gauges: levels, such as a heap's size, that each snapshot asks for. */
#ifndef BENCHCTR_GAUGE_H
#define BENCHCTR_GAUGE_H

#include <benchctr/common.h>

#ifdef __cplusplus
extern "C" {
#endif

/*
 * Runs on any thread that takes a snapshot, dump threads included, with no
 * lock of ours held. It may count and read, but not take a snapshot.
 */
typedef int64_t (*bctr_gauge_fn)(void *arg);

/*
 * Names follow the rules for counters; a second gauge of one name gives
 * -EEXIST. The last dump comes after main() and the static destructors, so
 * unregister a gauge before what it reads is gone.
 */
BCTR_API int bctr_gauge_register(const char *group, const char *name,
				 bctr_gauge_fn sample, void *arg);

/* Waits for calls under way. Once it returns, `arg` is not used again. */
BCTR_API int bctr_gauge_unregister(const char *group, const char *name);

#ifdef __cplusplus
}
#endif

#endif
