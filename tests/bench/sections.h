/* SPDX-License-Identifier: MIT */
/* Each section prints its tables. A new one needs a line here and in main.c. */
#ifndef BENCH_SECTIONS_H
#define BENCH_SECTIONS_H

void bench_disturbance(void);
void bench_threads(void);
void bench_store(void);
void bench_million(void);
void bench_scopes(void);
void bench_windows(void);
void bench_distributions(void);
void bench_watching(void);
void bench_scaling(void);
void bench_increments(void);
void bench_jit(void);
void bench_profile(void);
void bench_loads(void);
void bench_sums(void);
void bench_placement(void);
void bench_stops(void);
void bench_regions(void);

/* The program that bench_watching() runs is this one, with this flag. */
#define IDLE_HOST_FLAG "--idle-host"
int be_idle_host(void);

#endif
