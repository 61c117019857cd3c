/* SPDX-License-Identifier: MIT */
/* The events of a timeline, and the tracks that each process has in it. */
#ifndef TOOLS_REPORT_TRACE_TRACKS_H
#define TOOLS_REPORT_TRACE_TRACKS_H

#include "tools/common/by_name.h"
#include "tools/report/trace.h"

struct process {
	struct identity identity;
	uint32_t number; /* not its pid, which may be 0 or used again */
	uint64_t start_ns;
	uint64_t end_us; /* of its last dump */
	uint64_t round;
	struct by_name tracks;
};

/* The caller adds "args", and leaves that open for close_event(). */
void open_event(struct data *data, const struct process *process,
		const char *phase, const char *name, uint64_t us);
void close_event(struct data *data);

/* As "gc/pause[p99] (ns)". It is good until the next call. */
const char *full_name(const struct metric_key *key, const char *unit);

/* An event's count that is not exact says so, as in "cycles[scaled]". */
struct metric_key marked_key(const struct metric *metric);

/* "" if it has none but what its name says. */
const char *described_unit(const struct bctr_snapshot *dump,
			   const struct metric *metric);

/* Sets the tracks from `begin_us` on, by a dump that is no window. */
enum status put_tracks(struct data *data, struct process *process,
		       const struct bctr_snapshot *dump, uint64_t begin_us);
void end_tracks(struct data *data, struct process *process);

#endif
