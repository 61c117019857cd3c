/* SPDX-License-Identifier: MIT */
/* Times one build of an example against another. Their own counts are off. */
#ifndef BENCH_VARIANT_H
#define BENCH_VARIANT_H

#include "examples/bpf/native/list.h"

#include <benchctr/jit.h>
#include <benchctr/snapshot.h>

#define MEMORY_SIZE ((size_t)256 * 1024)

/* One example, as native code or through the JIT. */
struct variant {
	const struct example *example;
	/* Its object is FOLDER/NAME.BUILD.bpf.o. */
	const char *folder, *build;
	const struct bctr_snapshot *weights; /* to compile it by, or NULL */
	struct bctr_program *program; /* NULL for native code */
	uint64_t expected;
	uint64_t n_runs; /* in all samples so far, on all threads */
};

struct variant native_variant(const struct example *example);

/* The same example through the JIT. The caller frees its program. */
struct variant compile_variant(const struct variant *native,
			       enum bctr_strategy strategy,
			       enum bctr_profile_mode profile);

/* The profile of one run of it through the JIT. The caller frees that. */
struct bctr_snapshot *take_weights(const struct variant *native);

/* Nanoseconds for a run on one thread, roughly. */
double time_roughly(struct variant *variant);

#define MAX_PAIRS 31

/* As in the harness: the median, over pairs of samples run back to back. */
double median_ratio(struct variant *variant, struct variant *reference,
		    unsigned int n_threads, unsigned int n_pairs);

const char *verdict(double value, double target);

/* Ends a section, with a warning if other work disturbed its samples. */
void end_variants(void);

#endif
