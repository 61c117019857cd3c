/* SPDX-License-Identifier: MIT */
/* The ways to count. In each, a round adds 1 to each of eight counters. */
#ifndef BENCH_INCREMENTS_H
#define BENCH_INCREMENTS_H

#include "tests/bench/harness.h"

#include <benchctr/benchctr.h>

#ifdef __cplusplus
extern "C" {
#endif

#define COUNTERS 8

/*
 * Runs `count` with NTH from 0 to 7, as straight-line code. A loop would cost
 * more than the adds in it, and a compiler may ignore a request to unroll.
 */
#define ROUND(count)            \
	do {                    \
		STEP(0, count); \
		STEP(1, count); \
		STEP(2, count); \
		STEP(3, count); \
		STEP(4, count); \
		STEP(5, count); \
		STEP(6, count); \
		STEP(7, count); \
	} while (0)

#define STEP(n, count)            \
	do {                      \
		enum {            \
			NTH = (n) \
		};                \
		count;            \
	} while (0)

/* The state of a case that counts with benchctr, or the first member of it. */
struct counters {
	const char *group;
	bctr_id ids[COUNTERS];
};

void register_counters(void *state);
bool verify_counters(void *state, uint64_t rounds);

/* plain.c */
extern const struct bench_case bare_add, loaded_add, called_add, atomic_add;

/* c_api.c */
extern const struct bench_case c_base, c_inline, c_count_macro, c_exported;

/* stubs.c */
extern const struct bench_case stub_base, stub_attached, stub_tls;
extern const struct bench_case stub_tls_live_flags, untested_preserving;
extern const struct bench_case stub_preserving, stub_preserving_joined;

/* One file each. */
extern const struct bench_case peer_papi, peer_prometheus, peer_tbb;

#ifdef __cplusplus
}
#endif

#endif
