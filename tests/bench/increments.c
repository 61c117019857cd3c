// SPDX-License-Identifier: MIT
/* What one count costs, and what it is promised to cost. */
#include "tests/bench/increments.h"
#include "tests/bench/sections.h"

#define SCALING_TARGET 1.1

static const struct bench_row rows[] = {
	{ &bare_add, 0, 0 },
	{ &loaded_add, 0, 0 },
	{ &called_add, 0, 0 },
	{ &stub_base, 1.1, SCALING_TARGET },
	{ &stub_attached, 1.5, SCALING_TARGET },
	{ &stub_tls, 0, SCALING_TARGET },
	{ &stub_tls_live_flags, 0, SCALING_TARGET },
	{ &untested_preserving, 0, 0 },
	{ &stub_preserving, 0, SCALING_TARGET },
	{ &stub_preserving_joined, 0, SCALING_TARGET },
	{ &c_base, 1.1, SCALING_TARGET },
	{ &c_inline, 2.4, SCALING_TARGET },
	{ &c_count_macro, 0, SCALING_TARGET },
	{ &c_exported, 0, SCALING_TARGET },
	{ &atomic_add, 0, 0 },
#ifdef HAVE_TBB
	{ &peer_tbb, 0, 0 },
#endif
#ifdef HAVE_PROMETHEUS_CPP
	{ &peer_prometheus, 0, 0 },
#endif
#ifdef HAVE_PAPI_SDE
	{ &peer_papi, 0, 0 },
#endif
};

static const struct bench_step steps[] = {
	{ &stub_tls, 1.7 },
	{ &stub_preserving, 1.15 },
};

void register_counters(void *state)
{
	struct counters *counters = state;

	for (int i = 0; i < COUNTERS; i++) {
		const char name[] = { (char)('0' + i), '\0' };

		bench_check(bctr_register(counters->group, name,
					  &counters->ids[i]));
	}
}

bool verify_counters(void *state, uint64_t rounds)
{
	const struct counters *counters = state;

	for (int i = 0; i < COUNTERS; i++) {
		if (bctr_read(counters->ids[i]) != rounds)
			return false;
	}
	return true;
}

void bench_increments(void)
{
	struct bench_table table = {
		.title =
			"One increment, 8 counters a round. Last figure: CPU time on all cores over that on one.",
		.rows = rows,
		.n_rows = ARRAY_SIZE(rows),
		.steps = steps,
		.n_steps = ARRAY_SIZE(steps),
		.unit = "ns",
		.ns_per_unit = 1,
		.ops_per_round = COUNTERS,
		.on_all_cores = true,
	};

	while (rows[table.first_peer].what != &atomic_add)
		table.first_peer++;
	bench_run_table(&table);
}
