// SPDX-License-Identifier: MIT
/* prometheus-cpp, with each counter looked up once and its reference kept. */
#include "tests/bench/increments.h"

#ifdef HAVE_PROMETHEUS_CPP

#include <prometheus/counter.h>
#include <prometheus/registry.h>

static prometheus::Counter *handles[COUNTERS];

static void setup_prometheus(void *state)
{
	static prometheus::Registry registry;
	auto &family = prometheus::BuildCounter()
			       .Name("bench_total")
			       .Register(registry);

	for (int i = 0; i < COUNTERS; i++)
		handles[i] = &family.Add({ { "index", std::to_string(i) } });
}

static void run_prometheus(void *state, uint64_t rounds)
{
	while (rounds--)
		ROUND(handles[NTH]->Increment());
}

static bool verify_prometheus(void *state, uint64_t rounds)
{
	for (const prometheus::Counter *counter : handles) {
		if (counter->Value() != static_cast<double>(rounds))
			return false;
	}
	return true;
}

const bench_case peer_prometheus = { "prometheus-cpp Increment()",
				     setup_prometheus, run_prometheus,
				     verify_prometheus, nullptr };

#endif
