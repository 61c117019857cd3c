/* SPDX-License-Identifier: MIT */
/*
 * Amounts over wall-clock time, in bounded memory. All series share slots of
 * 2^shift ns. Slots merge in pairs when the time no longer fits in them, or the
 * series in memory, so no amount is lost and dumps may come in any order.
 */
#ifndef TOOLS_REPORT_HTML_TIMELINE_H
#define TOOLS_REPORT_HTML_TIMELINE_H

#include "tools/common/command.h"
#include "tools/report/data.h"

#include <benchctr/snapshot.h>

#define CACHED_STARTS 1024

/* Start with zeros. It must stay in place until timeline_clear(). */
struct series {
	double *slots; /* a ring; NULL while all are 0 */
	struct series *next;
};

/* In ns since 1970. The end is not part of it. */
struct span {
	uint64_t begin;
	uint64_t end;
};

/* Start with zeros. */
struct timeline {
	struct span all; /* its end is 0 until a dump has covered some time */
	struct span dump; /* that amounts are now spread over */
	unsigned int shift;
	unsigned int halvings; /* of the number of slots */
	struct series *first;
	size_t n_series;
	uint64_t starts[CACHED_STARTS]; /* of processes, by pid */
};

/* Turns to the time that this dump's deltas cover, and gives its length. */
uint64_t timeline_turn_to(struct timeline *timeline,
			  const struct bctr_snapshot_info *info);
enum status timeline_spread(struct timeline *timeline, struct series *series,
			    double amount);
void timeline_clear(struct timeline *timeline);

/* The axis: when it starts, and each point's time in seconds from then. */
void put_time(struct data *data, const struct timeline *timeline);

/*
 * Puts "points": the amount per second in each slot. `covered` holds the
 * seconds that were measured, and a slot with none is a gap.
 */
void put_points(struct data *data, const struct timeline *timeline,
		const struct series *series, const struct series *covered);

/* Puts "rate", the mean of those points, unless no time was measured. */
void put_mean(struct data *data, const struct timeline *timeline,
	      const struct series *series, const struct series *covered);

#endif
