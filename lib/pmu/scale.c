// SPDX-License-Identifier: MIT
/*
 * From readings to a count. Each stretch between readings is scaled by its own
 * times, so that one with a counter to itself stays exact, whatever came
 * before.
 */
#include "lib/pmu/meter.h"

/* A rate from less running time than this is only used for the time being. */
#define SETTLE_NS (10 * NS_PER_MS)

static uint64_t estimate_count(const struct scaler *scaler, uint64_t count,
			       uint64_t enabled_ns, uint64_t running_ns)
{
	if (running_ns)
		return scale_count(count, enabled_ns, running_ns);
	/* It is waiting for its turn: go on at the rate so far. */
	return scaler->enabled_ns ? (unsigned __int128)scaler->settled *
					    enabled_ns / scaler->enabled_ns :
				    0;
}

void bctr_scaler_update(struct scaler *scaler, uint64_t count,
			const struct group_reading *reading)
{
	uint64_t enabled_ns = reading->enabled_ns - scaler->enabled_ns;
	uint64_t running_ns = reading->running_ns - scaler->running_ns;
	bool hybrid = load_relaxed(&bctr_event_set.hybrid);
	bool took_turns = running_ns < enabled_ns;
	struct event_sum *sum = &scaler->sum;
	uint64_t growth = count - scaler->count;

	/* A sum over threads that are ending is not read at one instant. */
	if (count < scaler->count || reading->enabled_ns < scaler->enabled_ns ||
	    reading->running_ns < scaler->running_ns)
		return;
	/* Its rate on one kind of core says nothing of the other. */
	if (took_turns && !hybrid)
		growth = estimate_count(scaler, growth, enabled_ns, running_ns);
	sum->count = max_u64(sum->count, scaler->settled + growth);
	sum->enabled_ns = reading->enabled_ns;
	sum->unseen_ns = reading->running_ns ? 0 : reading->enabled_ns;
	sum->counted |= reading->running_ns || !took_turns;
	sum->scaled |= took_turns && !hybrid;
	sum->missed_cores |= took_turns && hybrid;
	if (took_turns && running_ns < SETTLE_NS)
		return;
	scaler->settled += growth;
	scaler->count = count;
	scaler->enabled_ns = reading->enabled_ns;
	scaler->running_ns = reading->running_ns;
}

void bctr_scaler_restart(struct scaler *scaler)
{
	scaler->settled = scaler->sum.count;
	scaler->count = scaler->enabled_ns = scaler->running_ns = 0;
}
