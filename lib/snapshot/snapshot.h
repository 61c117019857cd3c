/* SPDX-License-Identifier: MIT */
#ifndef LIB_SNAPSHOT_SNAPSHOT_H
#define LIB_SNAPSHOT_SNAPSHOT_H

#include "lib/snapshot/table.h"

#define POOL_SHARE_NAME "(exited)"
#define OTHER_SCOPES_NAME "(others)"
#define SCOPES_TITLE "\tscopes" /* in `left_out`; no name has a tab */
#define FALLBACK_SHARE_NAME "(unattached)"

struct bctr_snapshot {
	struct bctr_snapshot_info info;
	struct table counters;
	struct table sums; /* the rows of BCTR_CELL_SUM, which count nothing */
	struct deferred_rows *deferred; /* see bctr_snapshot_complete() */
	struct bctr_gauge *gauges;
	size_t n_gauges;
	struct table gauge_names; /* of the first few, to refuse a second */
	struct bctr_event *events;
	size_t n_events;
	struct bctr_note *notes;
	size_t n_notes;
	struct bctr_description *descriptions;
	struct table
		described; /* a row's key is the index of its description */
	struct table left_out; /* by filters: sums by bctr_title_of() */
	struct bctr_snapshot *uncounted; /* see bctr_snapshot_uncounted() */
	struct bctr_snapshot **shares;
	size_t n_shares;
	struct bctr_snapshot **scopes;
	size_t n_scopes;
	void *scopes_by_id; /* a tree of the infos that have an id */
	struct bctr_snapshot **_Atomic scopes_by_name; /* see lib/weights/ */
	struct owned_string *strings;

	bool by_thread;
	bool taken; /* from this process: the registry owns its counter names */
	bool is_childs_last; /* a dumper's exit dump, in a forked process */
	bool owns_names; /* of some counters */
	unsigned int forks; /* if taken: as in struct process */

	struct bctr_snapshot *whole; /* that this is a share of, or NULL */

	/* Only in a thread's share: */
	struct bctr_thread_info thread;
	uint64_t serial; /* as in struct thread; 0 if built, or if tid is 0 */

	/* Only in a scope's share: */
	struct bctr_scope_info scope;
	uint64_t chain; /* a hash of its name, and those of its ancestors */
};

static inline struct table *table_for(struct bctr_snapshot *snapshot,
				      const struct bctr_counter *row)
{
	return row->cell == BCTR_CELL_SUM ? &snapshot->sums :
					    &snapshot->counters;
}

/* In a row's flags: a cell that is back at 0, which its reader must be told. */
#define COUNTER_IS_NEWS 0x80000000u

/*
 * A baseline's snapshot gets its counters and descriptions only now. So each
 * call that uses those makes this one first. NULL does nothing.
 */
int bctr_snapshot_complete(const struct bctr_snapshot *snapshot);
void bctr_deferred_rows_free(struct deferred_rows *deferred);

/* These make that call. Without memory they have only the rows with a delta. */
const struct table *bctr_snapshot_rows(const struct bctr_snapshot *snapshot);
const struct bctr_counter *
bctr_snapshot_find_row(const struct bctr_snapshot *snapshot,
		       const struct bctr_counter *like);

/* These return NULL with the error explained. */
struct bctr_snapshot *bctr_snapshot_alloc(void);
const char *bctr_snapshot_keep(struct bctr_snapshot *snapshot,
			       const char *text);
struct bctr_snapshot *
bctr_snapshot_new_share(struct bctr_snapshot *snapshot,
			const struct bctr_thread_info *info);

/*
 * Prometheus sees no growth in a series' first sample, so it needs rows before
 * they count. This share has the cells of families that have only a label, and
 * the first bucket of each distribution with no values. It is made if need be.
 */
struct bctr_snapshot *bctr_snapshot_uncounted(struct bctr_snapshot *snapshot);

/* Copies the names if `from` owns them. */
struct bctr_counter *bctr_snapshot_copy_row(struct bctr_snapshot *snapshot,
					    const struct bctr_snapshot *from,
					    const struct bctr_counter *row);

int bctr_snapshot_append_gauge(struct bctr_snapshot *snapshot,
			       const struct bctr_gauge *gauge);
int bctr_snapshot_append_event(struct bctr_snapshot *snapshot,
			       const struct bctr_event *event);

/* Unlike bctr_snapshot_add_description(), it neither checks nor copies. */
int bctr_snapshot_put_description(void *snapshot,
				  const struct bctr_description *description);

/*
 * Rows with equal titles may be added up: the cells of one family, or a group's
 * plain counters of one unit. A title's label is that unit.
 */
struct bctr_counter bctr_title_of(const struct bctr_snapshot *snapshot,
				  const struct bctr_counter *row);

/* The first n of the process's events. */
struct event_sum;
int bctr_snapshot_append_sums(struct bctr_snapshot *snapshot,
			      const struct event_sum *sums, size_t n);

/* The totals of all of them. */
int bctr_snapshot_take_events(struct bctr_snapshot *snapshot);

/* The last share, for what belongs to no other. It is made if need be. */
struct bctr_snapshot *
bctr_snapshot_unattached_share(struct bctr_snapshot *snapshot);

void bctr_snapshot_drop_shares(struct bctr_snapshot *snapshot);

bool bctr_has_profile(const struct bctr_snapshot *scope_share);

/* The caller takes it out of snapshot->scopes. */
void bctr_snapshot_free_scope(struct bctr_snapshot *snapshot,
			      struct bctr_snapshot *share);

/* Hands `snapshot` to the caller, or frees it if there was an error. */
int bctr_snapshot_finish(struct bctr_snapshot *snapshot, int err,
			 struct bctr_snapshot **result);

/* Fills in the counters and the shares of a new snapshot. */
int bctr_snapshot_take_by_thread(struct bctr_snapshot *snapshot, size_t slots);

/* Says that it is of this process, and of this moment. */
int bctr_snapshot_stamp(struct bctr_snapshot *snapshot);

/* A row of a registered counter that has counted `total`. */
void bctr_fill_row(struct bctr_counter *row, bctr_id id, uint64_t total);

/* How the host's callbacks are called. */
enum asking {
	ASK_NONE,
	ASK_HERE,
	ASK_SAFELY
};

/* Labels its cells, drops those that never counted, and adds the gauges. */
int bctr_snapshot_add_answers(struct bctr_snapshot *snapshot,
			      enum asking asking);

/* Parts of that. They call no callback. */
int bctr_snapshot_label_cell(struct bctr_snapshot *snapshot,
			     struct bctr_counter *row, bool all_were_asked);
int bctr_snapshot_add_gauges(struct bctr_snapshot *snapshot, enum asking asking,
			     uint64_t asked_ns);

/* What a slot holds, and is called. */
struct slot {
	const char *group, *name;
	uint64_t total, key;
};

/*
 * The records of scopes, copied after the slots were summed. They may be
 * damaged.
 */
struct scope_records {
	void *const *rooms;
	const size_t *sizes;
	size_t n_rooms, n_slots;
	uint64_t forks, last_serial; /* from before the sums */
	struct slot (*slot)(const void *context, bctr_id id);
	const void *context;
	bool has_deltas;
};

int bctr_snapshot_add_records(struct bctr_snapshot *snapshot,
			      const struct scope_records *records);

/* Adds the rows of scopes' slots to those of their sums, and drops them. */
void bctr_snapshot_fold_ranges(struct bctr_snapshot *snapshot);

/* Adds each cell to the sum of its column, if it has one. In shares too. */
int bctr_snapshot_sum_columns(struct bctr_snapshot *snapshot);

/* As bctr_snapshot_take(), with options that have been read. */
int bctr_snapshot_take_asking(const struct bctr_snapshot_options *options,
			      enum asking asking,
			      struct bctr_snapshot **result);

/* Whether a fork has set all counts to zero since it was taken. */
bool bctr_snapshot_is_stale(const struct bctr_snapshot *snapshot);

void bctr_snapshot_zero_deltas(struct bctr_snapshot *snapshot);
int bctr_snapshot_add_deltas(struct bctr_snapshot *snapshot,
			     const struct bctr_snapshot *earlier);

int bctr_read_snapshot_options(struct bctr_snapshot_options *options,
			       const struct bctr_snapshot_options *given);
int bctr_check_filter(const char *filter);

/* Adds to the title's row in `left_out`. Its key is a number of rows. */
int bctr_snapshot_leave_out(struct bctr_snapshot *snapshot,
			    const struct bctr_counter *title);

#endif
