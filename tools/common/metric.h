/* SPDX-License-Identifier: MIT */
/* A counter, a gauge or an event in one shape, to treat all three alike. */
#ifndef TOOLS_COMMON_METRIC_H
#define TOOLS_COMMON_METRIC_H

#include <benchctr/snapshot.h>
#include <stdbool.h>

enum metric_kind {
	METRIC_COUNTER,
	METRIC_GAUGE,
	METRIC_EVENT,
};

/* Text that does not apply is "", never NULL. */
struct metric_key {
	enum metric_kind kind;
	const char *group;
	const char *name;
	const char *label;
};

/* Of a scope, or of one of its rows. */
struct place {
	const char *file;
	uint32_t line;
	uint64_t code, code_size;
};

/* Fields that do not apply are 0, as are an unavailable event's counts. */
struct metric {
	struct metric_key key;
	uint64_t total; /* or a gauge's value */
	uint64_t delta;
	uint64_t static_count;
	uint64_t cell_key;
	uint64_t below_peak, age_ns;
	enum bctr_cell cell;
	uint32_t flags;
	enum bctr_event_status status;
	uint32_t next; /* the index of the next of its kind */
	const char *why;
	struct place place;
};

/* Counters with the sums of buckets, then gauges, then events. Start with
 * zeros. */
bool next_metric(const struct bctr_snapshot *snapshot, struct metric *metric);

#define for_each_metric(name, snapshot) \
	for (struct metric name = { 0 }; next_metric(snapshot, &(name));)

/* It is two loops, so `break` does not leave it. */
#define for_each_note(note, snapshot)                                  \
	for (size_t at_ = 0; bctr_snapshot_note(snapshot, at_); at_++) \
		for (const struct bctr_note *(note) =                  \
			     bctr_snapshot_note(snapshot, at_);        \
		     (note); (note) = NULL)

static inline bool is_exit(const struct bctr_snapshot *dump)
{
	return bctr_snapshot_get_info(dump)->reason == BCTR_REASON_EXIT;
}

static inline __int128 metric_value(const struct metric *metric)
{
	return metric->key.kind == METRIC_GAUGE ?
		       (__int128)(int64_t)metric->total :
		       metric->total;
}

static inline void set_peak(struct bctr_gauge *gauge, int64_t peak)
{
	if (peak > gauge->value)
		gauge->below_peak = (uint64_t)peak - gauge->value;
}

/* These return the library's errors. The last leaves out the shares. */
int add_metric(struct bctr_snapshot *to, const struct metric *metric);
int add_descriptions(struct bctr_snapshot *to,
		     const struct bctr_snapshot *from);
int add_metrics(struct bctr_snapshot *to, const struct bctr_snapshot *from);

/* A snapshot's info is fixed at its birth, so this puts a copy in its place. */
int replace_info(struct bctr_snapshot **snapshot,
		 const struct bctr_snapshot_info *info);

#endif
