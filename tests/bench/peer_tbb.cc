// SPDX-License-Identifier: MIT
/*
 * TBB's enumerable_thread_specific, in its faster form with a native TLS key.
 * Each count calls local(), as each bctr_inc() looks up its base. Keeping the
 * reference instead costs what the bare add does.
 */
#include "tests/bench/increments.h"

#ifdef HAVE_TBB

#include <array>
#include <tbb/enumerable_thread_specific.h>

using slots = std::array<uint64_t, COUNTERS>;

static tbb::enumerable_thread_specific<
	slots, tbb::cache_aligned_allocator<slots>, tbb::ets_key_per_instance>
	per_thread;

static void run_tbb(void *state, uint64_t rounds)
{
	while (rounds--)
		ROUND(per_thread.local()[NTH]++);
}

static bool verify_tbb(void *state, uint64_t rounds)
{
	for (int i = 0; i < COUNTERS; i++) {
		uint64_t total = 0;

		for (const slots &thread : per_thread)
			total += thread[i];
		if (total != rounds)
			return false;
	}
	return true;
}

const bench_case peer_tbb = { "TBB enumerable_thread_specific", nullptr,
			      run_tbb, verify_tbb, nullptr };

#endif
