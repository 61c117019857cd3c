/* SPDX-License-Identifier: MIT */
/*
 * Snapshots: all counters, gauges and events at one time, as an object.
 *
 * Any number of threads may use one through const pointers. The pointers that
 * it hands out are good until it is changed or freed.
 */
#ifndef BENCHCTR_SNAPSHOT_H
#define BENCHCTR_SNAPSHOT_H

#include <benchctr/event.h>
#ifndef BCTR_NO_LIBC_
#include <stdio.h>
#endif

#ifdef __cplusplus
extern "C" {
#endif

struct bctr_snapshot;

enum bctr_reason {
	BCTR_REASON_REQUEST,
	BCTR_REASON_SIGNAL,
	BCTR_REASON_INTERVAL,
	BCTR_REASON_WINDOW,
	BCTR_REASON_EXIT
};

struct bctr_snapshot_info {
	size_t size;
	uint64_t seq; /* a dumper numbers its dumps from 1 */
	uint64_t time_ms; /* since 1970 */
	uint64_t elapsed_ns; /* since the library's start, or the fork */
	uint64_t interval_ns; /* the time that the deltas cover */
	uint64_t refused; /* registrations that failed */
	const char *window; /* NULL unless this is a window */
	enum bctr_reason reason;
	int32_t pid;
	/* Unique to this process, and new after a fork or exec; or NULL. */
	const char *process;
	/* Since the process began, or 0 where it is not known: */
	uint64_t cpu_ns; /* user and system time */
	uint64_t peak_bytes; /* of resident memory */
};

/* The fallback block took part, so the count may be low. */
#define BCTR_COUNTER_INEXACT 0x1u
/* The cell of indices out of range, or of keys that found no row. */
#define BCTR_COUNTER_OVERFLOW 0x2u
/* In a ranking: all the scopes that it sums have been released. */
#define BCTR_COUNTER_RELEASED 0x4u
/* A callback gave the label, and may give it to other cells too. */
#define BCTR_COUNTER_CALLBACK 0x8u

#define BCTR_SUM_LABEL "(sum)"

/* What a counter is a cell of. */
enum bctr_cell {
	BCTR_CELL_NONE,
	BCTR_CELL_FAMILY,
	BCTR_CELL_HISTOGRAM,
	BCTR_CELL_TYPE_PROFILE,
	BCTR_CELL_DISTRIBUTION,
	BCTR_CELL_SUM /* of the values in buckets: see bctr_snapshot_sum() */
};

/* A cell is in snapshots from the first one that finds it has counted. */
struct bctr_counter {
	size_t size;
	const char *group;
	const char *name;
	uint64_t total;
	uint64_t delta; /* equals the total until something is subtracted */
	uint64_t static_count; /* the sum of the constants emitted in stubs */
	uint32_t flags; /* BCTR_COUNTER_* */
	bctr_id id; /* 0 in a snapshot that was built from data */
	const char *label; /* NULL unless it is a cell; unique in its family */
	uint64_t key; /* a cell's index, lowest value or key; 0 if overflow */
	enum bctr_cell cell; /* in data, a label alone means a family */
	uint32_t reserved;
	/* Only in a scope, and NULL or 0 where it is not known: */
	const char *file;
	uint32_t line;
	uint32_t code_size;
	uint64_t code;
};

struct bctr_gauge {
	size_t size;
	const char *group;
	const char *name;
	int64_t value;
	uint64_t below_peak; /* how much higher it has been */
	uint64_t age_ns; /* 0 unless its callback could not be asked */
};

/* From bctr_describe(). A text that was not given is "". */
struct bctr_description {
	size_t size;
	const char *group;
	const char *name;
	const char *unit;
	const char *text;
};

/* What a snapshot says in words. Several may have one name. */
struct bctr_note {
	size_t size;
	const char *name;
	const char *text;
};

/* How a process ended, if that was not by exit(). */
#define BCTR_NOTE_ENDING "ending"
/* Why the snapshot lacks counts. No threshold passes one that does. */
#define BCTR_NOTE_MISSING "missing"
/* A filter that has left out part of a group or a family. */
#define BCTR_NOTE_FILTER "filter"

#define BCTR_THREAD_INFO_EXITED 0x1u

/*
 * Two entries have tid 0: "(exited)" pools threads that ended some time ago,
 * and "(unattached)" has the rest. With them, threads sum to totals.
 */
struct bctr_thread_info {
	size_t size;
	const char *name;
	int32_t tid;
	uint32_t flags; /* BCTR_THREAD_INFO_* */
};

#define BCTR_SCOPE_INFO_RELEASED 0x1u

/*
 * In each group, the entry "(others)", with id 0, holds what the released
 * scopes counted that have no rows of their own.
 */
struct bctr_scope_info {
	size_t size;
	const char *group;
	const char *name;
	const char *file; /* or NULL */
	uint64_t id; /* unique in its process */
	uint64_t parent; /* the id of an earlier entry, or 0 */
	uint64_t code, code_size;
	uint32_t line;
	uint32_t flags; /* BCTR_SCOPE_INFO_* */
	const struct bctr_scope_info *above; /* the parent; ignored in data */
};

/* Keep each thread's share as well. */
#define BCTR_SNAPSHOT_THREADS 0x1u
/* Call no gauge or label callback, as when holding a lock that they take. */
#define BCTR_SNAPSHOT_NO_GAUGES 0x2u
/* Stop the world while summing, so that managed threads are all at polls. */
#define BCTR_SNAPSHOT_CONSISTENT 0x4u
/* Leave out the rows of single scopes, as baselines and windows do. */
#define BCTR_SNAPSHOT_NO_SCOPES 0x8u

struct bctr_snapshot_options {
	size_t size;
	const char *filter; /* as for bctr_snapshot_filter() */
	uint32_t flags; /* BCTR_SNAPSHOT_* */
	uint32_t reserved;
	uint64_t timeout_ns; /* of that stop, as for bctr_world_stop() */
};

/* Here and below, *snapshot is NULL after an error. */
BCTR_API int bctr_snapshot_take(const struct bctr_snapshot_options *options,
				struct bctr_snapshot **snapshot);
BCTR_API int bctr_snapshot_copy(const struct bctr_snapshot *original,
				struct bctr_snapshot **snapshot);
BCTR_API void bctr_snapshot_free(struct bctr_snapshot *snapshot);

BCTR_API const struct bctr_snapshot_info *
bctr_snapshot_get_info(const struct bctr_snapshot *snapshot);

/* Each gives entry `index`, or NULL past the end. Counters are in id order. */
BCTR_API const struct bctr_counter *
bctr_snapshot_counter(const struct bctr_snapshot *snapshot, size_t index);
/* The sums of histograms and distributions, which are not among those. */
BCTR_API const struct bctr_counter *
bctr_snapshot_sum(const struct bctr_snapshot *snapshot, size_t index);
BCTR_API const struct bctr_gauge *
bctr_snapshot_gauge(const struct bctr_snapshot *snapshot, size_t index);
BCTR_API const struct bctr_event *
bctr_snapshot_event(const struct bctr_snapshot *snapshot, size_t index);
BCTR_API const struct bctr_note *
bctr_snapshot_note(const struct bctr_snapshot *snapshot, size_t index);

BCTR_API const struct bctr_description *
bctr_snapshot_description(const struct bctr_snapshot *snapshot, size_t index);

/* NULL if there is none. A share answers for its snapshot, here and below. */
BCTR_API const struct bctr_description *
bctr_snapshot_find_description(const struct bctr_snapshot *snapshot,
			       const char *group, const char *name);

/*
 * The unit that was described, or else the one that the name ends in, as does
 * "pause_ns", or else "". Buckets count values of that unit, and have none.
 */
BCTR_API const char *bctr_snapshot_unit(const struct bctr_snapshot *snapshot,
					const char *group, const char *name);

/* The text of the first note of this name, or NULL. */
BCTR_API const char *
bctr_snapshot_find_note(const struct bctr_snapshot *snapshot, const char *name);

/*
 * A thread's share is a snapshot too: its events, and counters that are not 0.
 */
BCTR_API const struct bctr_snapshot *
bctr_snapshot_thread(const struct bctr_snapshot *snapshot, size_t index);

/* NULL unless `share` is a thread's share. */
BCTR_API const struct bctr_thread_info *
bctr_snapshot_get_thread_info(const struct bctr_snapshot *share);

/*
 * A scope's share is a snapshot too, of its counters that are not 0. Scopes
 * that have none are left out, unless they are the parent of one that has.
 */
BCTR_API const struct bctr_snapshot *
bctr_snapshot_scope(const struct bctr_snapshot *snapshot, size_t index);

/* NULL unless `share` is a scope's share. */
BCTR_API const struct bctr_scope_info *
bctr_snapshot_get_scope_info(const struct bctr_snapshot *share);

/* NULL if there is no such event, or counter. */
BCTR_API const struct bctr_event *
bctr_snapshot_find_event(const struct bctr_snapshot *snapshot,
			 const char *name);
BCTR_API const struct bctr_counter *
bctr_snapshot_find(const struct bctr_snapshot *snapshot, const char *group,
		   const char *name);
/* Likewise a cell. A NULL label finds a plain counter. */
BCTR_API const struct bctr_counter *
bctr_snapshot_find_cell(const struct bctr_snapshot *snapshot, const char *group,
			const char *name, const char *label);

/*
 * Sets each delta to the growth since `earlier`. A counter that `earlier`
 * lacks grew from 0, as did all of them if a fork lies in between.
 */
BCTR_API int bctr_snapshot_subtract(struct bctr_snapshot *snapshot,
				    const struct bctr_snapshot *earlier);

/*
 * Keeps what a list of globs selects, such as "gc,jit/inline*,-*debug*". A
 * glob is tried on the group, on "group/name" and on a cell's
 * "group/name/label". A name as tables show it, such as "gc/copied[cons]", also
 * selects itself. A glob that starts with '-' removes its matches, wherever it
 * stands in the list. Events always stay.
 */
BCTR_API int bctr_snapshot_filter(struct bctr_snapshot *snapshot,
				  const char *filter);

enum bctr_rank {
	BCTR_RANK_SCOPES = 1,
	BCTR_RANK_CELLS, /* the counters and cells of all scopes */
	BCTR_RANK_BLOCKS, /* of profiles */
	BCTR_RANK_LINES
};

/* Names hold no location or address, so that runs can be matched by them. */
#define BCTR_RANK_STABLE 0x1u

/*
 * Gives a snapshot with the same info and notes, and with a plain counter for
 * each scope, cell, block or source line, hottest first. Its name is for
 * people, as in "f > trace 17, exits[3], a.lua:12". Like ones are summed.
 */
BCTR_API int bctr_snapshot_rank(const struct bctr_snapshot *snapshot,
				enum bctr_rank by, uint32_t flags,
				struct bctr_snapshot **ranking);

/*
 * Building a snapshot from data. Strings are checked and copied, and a second
 * counter of one name and label gives -EEXIST. A share belongs to its snapshot.
 */
BCTR_API int bctr_snapshot_new(const struct bctr_snapshot_info *info,
			       struct bctr_snapshot **snapshot);
BCTR_API int bctr_snapshot_add_counter(struct bctr_snapshot *snapshot,
				       const struct bctr_counter *counter);
BCTR_API int bctr_snapshot_add_gauge(struct bctr_snapshot *snapshot,
				     const struct bctr_gauge *gauge);
BCTR_API int bctr_snapshot_add_event(struct bctr_snapshot *snapshot,
				     const struct bctr_event *event);
BCTR_API int bctr_snapshot_add_note(struct bctr_snapshot *snapshot,
				    const char *name, const char *text);
/* It replaces any that the name has. */
BCTR_API int
bctr_snapshot_add_description(struct bctr_snapshot *snapshot,
			      const struct bctr_description *description);
BCTR_API int bctr_snapshot_add_thread(struct bctr_snapshot *snapshot,
				      const struct bctr_thread_info *thread,
				      struct bctr_snapshot **share);
BCTR_API int bctr_snapshot_add_scope(struct bctr_snapshot *snapshot,
				     const struct bctr_scope_info *scope,
				     struct bctr_snapshot **share);

enum bctr_format {
	BCTR_FORMAT_DEFAULT, /* by the output's extension, else text */
	BCTR_FORMAT_TEXT,
	BCTR_FORMAT_CSV,
	BCTR_FORMAT_JSON,
	BCTR_FORMAT_PROMETHEUS,
	BCTR_FORMAT_GRAAL
};

#define BCTR_ALL_ROWS 0xffffffffu

/* Leave out the CSV header, to continue a file. */
#define BCTR_WRITE_NO_HEADER 0x1u

struct bctr_write_options {
	size_t size;
	enum bctr_format format;
	uint32_t flags; /* BCTR_WRITE_* */
	uint32_t max_rows; /* of each group in text; 0 for 40 */
	uint32_t reserved;
};

#ifndef BCTR_NO_LIBC_
/* Writes and flushes, on the calling thread. */
BCTR_API int bctr_snapshot_write(const struct bctr_snapshot *snapshot,
				 FILE *stream,
				 const struct bctr_write_options *options);
#endif

#ifdef BCTR_DISABLE
#include <benchctr/disabled/snapshot.h>
#endif

#ifdef __cplusplus
}
#endif

#endif
