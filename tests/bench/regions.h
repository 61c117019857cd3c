/* SPDX-License-Identifier: MIT */
/* What the cases of the regions section share. */
#ifndef BENCH_REGIONS_H
#define BENCH_REGIONS_H

#include "tests/bench/harness.h"

#define EVENTS 2

/* The same events in each spelling, in user mode. The first always grows. */
struct event_pair {
	const char *list;
	const char *papi_names[EVENTS];
	uint32_t type;
	uint64_t configs[EVENTS];
};

/* One way to read them. Each sample's thread opens its own. */
struct reader {
	void *(*open)(const struct event_pair *pair);
	/*
	 * Reads twice a round. Returns how much the first event grew between.
	 */
	uint64_t (*read_twice)(void *handle, uint64_t rounds);
	void (*close)(void *handle);
};

extern const struct reader papi_reader;

/* NULL if PAPI can count them here. */
const char *papi_refusal(const struct event_pair *pair);

#endif
