/* SPDX-License-Identifier: MIT */
/* Gauges: levels, such as a heap's size, and their peaks. */
#ifndef BENCHCTR_GAUGE_H
#define BENCHCTR_GAUGE_H

#include <benchctr/common.h>

#ifdef __cplusplus
extern "C" {
#endif

#define BCTR_MAX_GAUGES 262143u

typedef uint32_t bctr_gauge_id;

/*
 * A gauge that you set. It starts at 0. Names follow the rules for counters,
 * and the same pair gives the same id. *id is 0, which is harmless to use,
 * after an error and for a group that is switched off.
 */
BCTR_API int bctr_gauge_new(const char *group, const char *name,
			    bctr_gauge_id *id);

/* Atomic, and async-signal-safe. Both keep the peak too. */
BCTR_API void bctr_gauge_set(bctr_gauge_id id, int64_t value);
BCTR_API void bctr_gauge_add(bctr_gauge_id id, int64_t amount);

/* Runs on any thread, ours included, with no lock of ours held. */
typedef int64_t (*bctr_gauge_fn)(void *arg);

/*
 * A gauge that each snapshot asks for. A second callback for one name gives
 * -EEXIST. The last call comes before exit() tears down what exists now, and
 * before the callback is unloaded.
 */
BCTR_API int bctr_gauge_register(const char *group, const char *name,
				 bctr_gauge_fn sample, void *arg);

/*
 * Makes the last call, if a dumper wants it, and waits for calls under way. The
 * last value and the peak stay. Once it returns, `arg` is not used again.
 */
BCTR_API int bctr_gauge_unregister(const char *group, const char *name);

#ifdef BCTR_DISABLE
#include <benchctr/disabled/gauge.h>
#endif

#ifdef __cplusplus
}
#endif

#endif
