// SPDX-License-Identifier: MIT
/* Counting from C. The ids are in memory, as they are in a real program. */
#include "tests/bench/increments.h"

static void run_base(void *state, uint64_t rounds)
{
	const struct counters *counters = state;
	uint64_t *base = bctr_base();

	while (rounds--)
		ROUND(bctr_add_at(base, counters->ids[NTH], 1));
}

const struct bench_case c_base = {
	.name = "C, base fetched once",
	.setup = register_counters,
	.run = run_base,
	.verify = verify_counters,
	.state = &(struct counters){ .group = "base" },
};

static void run_inline(void *state, uint64_t rounds)
{
	const struct counters *counters = state;

	while (rounds--)
		ROUND(bctr_inc(counters->ids[NTH]));
}

const struct bench_case c_inline = {
	.name = "C, inline bctr_inc()",
	.setup = register_counters,
	.run = run_inline,
	.verify = verify_counters,
	.state = &(struct counters){ .group = "inline" },
};

static void run_macro(void *state, uint64_t rounds)
{
	while (rounds--) {
		BCTR_COUNT("macro", "0", 1);
		BCTR_COUNT("macro", "1", 1);
		BCTR_COUNT("macro", "2", 1);
		BCTR_COUNT("macro", "3", 1);
		BCTR_COUNT("macro", "4", 1);
		BCTR_COUNT("macro", "5", 1);
		BCTR_COUNT("macro", "6", 1);
		BCTR_COUNT("macro", "7", 1);
	}
}

const struct bench_case c_count_macro = {
	.name = "C, BCTR_COUNT()",
	.setup = register_counters,
	.run = run_macro,
	.verify = verify_counters,
	.state = &(struct counters){ .group = "macro" },
};

static void run_exported(void *state, uint64_t rounds)
{
	const struct counters *counters = state;
	/* As a foreign function interface would call it. */
	void (*volatile inc)(bctr_id id) = bctr_inc;

	while (rounds--)
		ROUND(inc(counters->ids[NTH]));
}

const struct bench_case c_exported = {
	.name = "C, call to exported bctr_inc()",
	.setup = register_counters,
	.run = run_exported,
	.verify = verify_counters,
	.state = &(struct counters){ .group = "exported" },
};
