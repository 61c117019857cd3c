/* SPDX-License-Identifier: MIT */
#ifndef LIB_GAUGE_GAUGE_H
#define LIB_GAUGE_GAUGE_H

#include "lib/callback/callback.h"

#include <benchctr/gauge.h>

/* Never moved or freed: its last value and its peak outlive its callback. */
struct gauge {
	_Atomic int64_t value, peak;
	/* When a callback gave the value; 0 if it was set, or is the last. */
	_Atomic uint64_t sampled_ns;
	atomic_bool has_value;
	struct callback *_Atomic callback;
	struct gauge *next_in_bucket;
	const char *group, *name;
	bctr_gauge_id id;
};

/* They have the ids from 1 to this. */
bctr_gauge_id bctr_last_gauge(void);
struct gauge *bctr_gauge(bctr_gauge_id id);

#endif
