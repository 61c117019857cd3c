/* SPDX-License-Identifier: MIT */
/* A host of a given size, for the sections that time whole processes. */
#ifndef BENCH_HOST_H
#define BENCH_HOST_H

#include "tests/bench/harness.h"

#include <benchctr/benchctr.h>
#include <time.h>

#define MAX_FIGURES 32
#define NAME_SIZE 64

/* Every name has this once, so a dump's rows can be counted. */
#define NAME_MARK "Visitor"

/*
 * Counters are for good, so each size gets a process of its own. What `measure`
 * puts in its figures comes back in `figures`.
 */
void run_apart(void (*measure)(const void *arg, double *figures),
	       const void *arg, double figures[MAX_FIGURES]);

/* About 45 bytes, as of a site in a method. */
void make_name(char name[NAME_SIZE], size_t index);
void make_group(char group[NAME_SIZE], size_t index);

/* Registers counters whose groups take turns. Their ids are 1 to n. */
void fill_registry(size_t n, size_t n_groups);

/* Threads that run `work`, and then sleep. It returns once all have worked. */
void start_crowd(size_t n, void (*work)(void));
void end_crowd(void);

/* A dumper to a temporary file. Ending it counts the names in that file. */
void start_dumper(enum bctr_format format, uint32_t max_rows);
void dump_once(void);
size_t end_dumper(void);

double clock_seconds(clockid_t clock);

/* Of all threads, ended ones too, and the kernel's work for them. */
#define cpu_seconds() clock_seconds(CLOCK_PROCESS_CPUTIME_ID)

/* A size from /proc/self/status, such as "VmRSS". */
double status_kib(const char *key);

/* Sorts the values. */
double median(double *values, size_t n);

const char *judge(double value, double target);

#endif
