// SPDX-License-Identifier: MIT
/* From an image to a snapshot. */
#include "lib/snapshot/snapshot.h"
#include "lib/base/buckets.h"
#include "lib/base/utf8.h"
#include "lib/core/descriptions.h"
#include "lib/core/thread.h"
#include "lib/family/label.h"
#include "lib/outside/image.h"

#include <stdlib.h>

/* All that is known of one id, but its names. */
struct image_figures {
	uint64_t total, static_count, key;
	bool has_counted, is_inexact;
};

struct builder {
	const struct image *image;
	const struct circumstances *known;
	struct image_figures *figures;
	uint64_t now_ns;
	bool has_deltas; /* we do not know what an earlier dump has told */
};

/* Text that may have been torn, or never ended. */
#define copy_text(to, from)                                         \
	(snprintf(to, sizeof(to), "%.*s", (int)sizeof(from), from), \
	 make_printable(to))

static bool holds_counts(const struct image *image, size_t index)
{
	const struct store_room *room = &image->rooms[index];

	return room->role >= ROOM_BLOCK && room->role <= ROOM_FALLBACK &&
	       is_needed(room, image->root.generation);
}

/* The id of the sum of the cell's column, or 0. */
static bctr_id column_sum_of(const struct image *image, bctr_id id)
{
	const struct store_name *row, *column;

	return bctr_image_find_axes(image, id, &row, &column) &&
			       column->n < image->n_counters ?
		       column->n :
		       0;
}

static void sum_columns(const struct image *image,
			struct image_figures *figures)
{
	for (bctr_id id = 1; id < image->n_counters; id++) {
		bctr_id sum =
			figures[id].has_counted ? column_sum_of(image, id) : 0;

		if (!sum)
			continue;
		figures[sum].total += figures[id].total;
		figures[sum].is_inexact |= figures[id].is_inexact;
		figures[sum].has_counted = true;
	}
}

/* Returns whether anything has counted. */
static bool add_up(const struct image *image, struct image_figures *figures)
{
	bool has_counted = false;

	for (size_t i = 0; i < image->root.n_rooms; i++) {
		enum room_role role = image->rooms[i].role;

		for (size_t j = 0; j < image->words[i].n; j++) {
			const struct count *word = &image->words[i].counts[j];
			struct image_figures *of = &figures[word->id];

			if (role == ROOM_KEYS)
				of->key = word->count;
			if (role == ROOM_STATICS)
				of->static_count = word->count;
			if (!holds_counts(image, i))
				continue;
			of->total += word->count;
			of->is_inexact |= role == ROOM_FALLBACK;
			of->has_counted = has_counted = true;
		}
	}
	sum_columns(image, figures);
	return has_counted;
}

static void describe_cell(const struct builder *builder, bctr_id id,
			  struct bctr_counter *row)
{
	const struct store_name *name = builder->image->counters[id].name;
	uint32_t index = id - (name->id - name->n);
	enum bctr_cell kind = cell_of_name(name->kind);

	row->cell = cell_at(kind, index);
	if (is_bucket(kind))
		row->key = bucket_key(kind, index);
	else if (index == name->n)
		row->flags |= BCTR_COUNTER_OVERFLOW;
	else
		row->key = kind == BCTR_CELL_FAMILY ? index :
						      builder->figures[id].key;
}

/* A slot of a scope counts for the plain counter of the same name. */
static int add_to_image_sum(struct bctr_snapshot *to,
			    const struct bctr_counter *row)
{
	struct bctr_counter *sum;

	if (!row->total)
		return 0;
	sum = bctr_table_find(&to->counters, row);
	if (!sum)
		return bctr_snapshot_add_counter(to, row);
	sum->total += row->total;
	sum->delta += row->delta;
	sum->flags |= row->flags;
	return 0;
}

static int add_uncounted(const struct builder *builder,
			 struct bctr_snapshot *to, bctr_id id,
			 struct bctr_counter *row)
{
	const struct named *named = &builder->image->counters[id];
	const bctr_id first = named->name->id - named->name->n;
	int err;

	row->cell = cell_of_name(named->name->kind);
	if (row->cell == BCTR_CELL_FAMILY)
		row->label = named->label;
	else if (is_bucket(row->cell) && id == first)
		row->label = "0";
	for (bctr_id at = id;
	     row->label && is_bucket(row->cell) && at <= named->name->id; at++)
		if (builder->figures[at].has_counted ||
		    builder->figures[at].static_count)
			return 0;
	if (!row->label)
		return 0;
	if (!bctr_snapshot_uncounted(to))
		return -ENOMEM;
	err = bctr_snapshot_add_counter(to->uncounted, row);
	return err == -ENOMEM ? err : 0;
}

static int add_counter(const struct builder *builder, struct bctr_snapshot *to,
		       bctr_id id, uint64_t total)
{
	const struct named *named = &builder->image->counters[id];
	const struct image_figures *figures = &builder->figures[id];
	char number[NUMBER_SIZE], label[LABEL_SIZE];
	const struct store_name *across, *down;
	BCTR_SIZED(bctr_counter, row, .total = total);
	int err;

	/* Its name was not kept, which a note says. */
	if (!named->name)
		return 0;
	row.group = named->name->text;
	row.name = second_text(named->name);
	row.delta = builder->has_deltas ? total : 0;
	row.static_count = to->thread.name ? 0 : figures->static_count;
	row.flags = figures->is_inexact && !to->thread.tid ?
			    BCTR_COUNTER_INEXACT :
			    0;
	if (named->name->kind == NAME_RANGE)
		return add_to_image_sum(to, &row);
	if (named->name->kind) {
		if (!figures->has_counted && !figures->static_count)
			return to->whole ? 0 :
					   add_uncounted(builder, to, id, &row);
		describe_cell(builder, id, &row);
		bctr_number_label(row.cell, row.key,
				  row.flags & BCTR_COUNTER_OVERFLOW, number);
		row.label = named->label ?: number;
		if (!named->label &&
		    bctr_image_find_axes(builder->image, id, &across, &down))
			row.label = bctr_join_labels(across, down, label);
		row.flags |= label_flags(named->label);
	}
	err = bctr_snapshot_add_counter(to, &row);
	if (err != -EEXIST)
		return err;
	/* A name that a parent finished after the fork has counted nothing. */
	if (!row.label)
		return total ? err : 0;
	snprintf(label, sizeof(label), "%s #%u", number, id);
	row.label = label;
	return bctr_snapshot_add_counter(to, &row);
}

/* Sums of columns come among the other words, in order of id. */
static int add_words(const struct builder *builder, struct bctr_snapshot *to,
		     const struct words *words)
{
	const struct image *image = builder->image;
	uint64_t *counts;
	int err = 0;

	if (!image->n_column_labels) {
		for (size_t i = 0; !err && i < words->n; i++)
			err = add_counter(builder, to, words->counts[i].id,
					  words->counts[i].count);
		return err;
	}
	counts = calloc(image->n_counters + 1, sizeof(*counts));
	if (!counts)
		return bctr_fail_memory("another process's counters");
	for (size_t i = 0; i < words->n; i++) {
		const struct count *word = &words->counts[i];

		counts[word->id] += word->count;
		counts[column_sum_of(image, word->id)] += word->count;
	}
	for (bctr_id id = 1; !err && id < image->n_counters; id++)
		err = counts[id] ? add_counter(builder, to, id, counts[id]) : 0;
	free(counts);
	return err;
}

static int add_image_share(const struct builder *builder,
			   struct bctr_snapshot *to, size_t index)
{
	const struct store_room *room = &builder->image->rooms[index];
	const struct words *words = &builder->image->words[index];
	BCTR_SIZED(bctr_thread_info, thread, .name = POOL_SHARE_NAME);
	char name[sizeof(room->name) + 1];
	struct bctr_snapshot *share;
	int err;

	if (room->role == ROOM_BLOCK) {
		copy_text(name, room->name);
		thread.name = name;
		thread.tid = room->tid & INT32_MAX;
		/* The room has its name from when it attached. */
		if (builder->known->pid && thread.tid)
			bctr_read_thread_name(builder->known->pid, thread.tid,
					      name);
		make_printable(name);
	} else if (room->role != ROOM_POOL) {
		thread.name = room->role == ROOM_ATOMIC ? FALLBACK_SHARE_NAME :
							  "(inexact)";
	}
	if (!words->n && !thread.tid)
		return 0;
	err = bctr_snapshot_add_thread(to, &thread, &share);
	return err ?: add_words(builder, share, words);
}

static uint64_t age_of(const struct builder *builder, uint64_t sampled_ns)
{
	return builder->now_ns > sampled_ns ? builder->now_ns - sampled_ns : 1;
}

static int add_gauges(const struct builder *builder, struct bctr_snapshot *to)
{
	const struct image *image = builder->image;
	const struct store_gauge *levels = image->levels;
	size_t n =
		min_size(image->n_gauges, image->levels_size / sizeof(*levels));
	int err = 0;

	for (size_t id = 1; !err && id < n; id++) {
		const struct store_name *name = image->gauges[id].name;
		BCTR_SIZED(bctr_gauge, row, .value = levels[id].value);

		if (!name || !levels[id].has_value)
			continue;
		row.group = name->text;
		row.name = second_text(name);
		if (levels[id].peak > row.value)
			row.below_peak = (uint64_t)levels[id].peak - row.value;
		if (levels[id].sampled_ns)
			row.age_ns = age_of(builder, levels[id].sampled_ns);
		err = bctr_snapshot_add_gauge(to, &row);
	}
	return err;
}

static int add_image_events(const struct builder *builder,
			    struct bctr_snapshot *to)
{
	const struct image *image = builder->image;
	const struct store_event *events = image->events;
	size_t n =
		min_size(BCTR_MAX_EVENTS, image->events_size / sizeof(*events));
	int err = 0;

	for (size_t i = 0; !err && i < n && events[i].sampled_ns; i++) {
		char name[sizeof(events->name) + 1],
			why[sizeof(events->why) + 1];
		BCTR_SIZED(bctr_event, row, .name = name,
			   .total = events[i].total);

		copy_text(name, events[i].name);
		copy_text(why, events[i].why);
		row.status = min_size(events[i].status, BCTR_EVENT_UNAVAILABLE);
		row.delta = builder->has_deltas ? row.total : 0;
		if (builder->known->has_ended && !image->root.has_exited &&
		    row.status < BCTR_EVENT_PARTIAL) {
			row.status = BCTR_EVENT_PARTIAL;
			snprintf(
				why, sizeof(why),
				"a process ended without exit(); this was last read %.3f s after its start",
				(double)(events[i].sampled_ns -
					 image->root.start_ns) /
					NS_PER_S);
		}
		row.why = why[0] ? why : NULL;
		err = bctr_snapshot_add_event(to, &row);
	}
	return err;
}

static struct slot image_slot_of(const void *context, bctr_id id)
{
	const struct builder *builder = context;
	const struct store_name *name = builder->image->counters[id].name;

	return (struct slot){ name ? name->text : NULL,
			      name ? second_text(name) : NULL,
			      builder->figures[id].total,
			      builder->figures[id].key };
}

static int add_image_scopes(const struct builder *builder,
			    struct bctr_snapshot *to)
{
	const struct image *image = builder->image;
	const struct scope_records records = {
		image->scope_rooms, image->scope_sizes,
		MAX_SCOPE_ROOMS,    image->n_counters,
		image->root.forks,  image->scope_serial,
		image_slot_of,	    builder,
		builder->has_deltas
	};

	return image->scope_serial ? bctr_snapshot_add_records(to, &records) :
				     0;
}

static int add_image_rows(const struct builder *builder,
			  struct bctr_snapshot *to)
{
	const struct image *image = builder->image;
	size_t output = builder->known->output;
	int err = 0;

	for (bctr_id id = 1; !err && id < image->n_counters; id++)
		err = add_counter(builder, to, id, builder->figures[id].total);
	for (size_t i = 0; !err && i < image->root.n_rooms; i++)
		if (builder->known->flags & BCTR_OUTSIDE_THREADS &&
		    holds_counts(image, i))
			err = add_image_share(builder, to, i);
	for (size_t i = 0; !err && i < image->n_descriptions; i++) {
		const struct bctr_description about =
			unpack_description(image->descriptions[i].name);

		err = bctr_snapshot_add_description(to, &about);
	}
	err = err ?: add_gauges(builder, to) ?: add_image_events(builder, to);
	err = err ?: add_image_scopes(builder, to);
	if (err || output == STORE_OUTPUTS || !image->outputs[output])
		return err;
	return bctr_snapshot_filter(to, second_text(image->outputs[output]));
}

static int build(struct builder *builder, struct bctr_snapshot **snapshot)
{
	const struct store_root *root = &builder->image->root;
	const struct circumstances *known = builder->known;
	char process[sizeof(root->process) + 1];
	BCTR_SIZED(bctr_snapshot_info, info, .process = process,
		   .pid = root->pid & INT32_MAX, .refused = root->refused);
	int err;

	copy_text(process, root->process);
	builder->now_ns = max_u64(
		root->alive_ns,
		known->has_ended && root->has_exited ? 0 : known->now_ns);
	info.seq = known->output < STORE_OUTPUTS ?
			   root->outputs[known->output].seq + 1 :
			   1;
	info.reason = known->has_ended ? BCTR_REASON_EXIT : BCTR_REASON_REQUEST;
	info.elapsed_ns = builder->now_ns - root->start_ns;
	info.time_ms = (root->start_time_ns + info.elapsed_ns) / NS_PER_MS;
	builder->has_deltas = info.seq == 1;
	info.interval_ns = builder->has_deltas ? info.elapsed_ns : 0;
	err = bctr_snapshot_new(&info, snapshot);
	if (!err && !(known->flags & BCTR_OUTSIDE_LIST))
		err = add_image_rows(builder, *snapshot);
	return err ?: bctr_image_add_notes(builder->image, known, *snapshot);
}

int bctr_image_snapshot(const struct image *image,
			const struct circumstances *known,
			struct bctr_snapshot **snapshot)
{
	struct builder builder = { image, known,
				   .figures = calloc(
					   image->n_counters + 1,
					   sizeof(struct image_figures)) };
	int err = 0;

	*snapshot = NULL;
	if (!builder.figures)
		return bctr_fail_memory("another process's counters");
	if (add_up(image, builder.figures) || !image->root.is_child ||
	    !image->source->is_store || bctr_image_lacks(image) ||
	    image->root.refused || (image->root.has_exited && image->events))
		err = build(&builder, snapshot);
	free(builder.figures);
	if (err && err != -ENOMEM)
		err = bctr_fail_damaged(image->source, bctr_last_error());
	return bctr_snapshot_finish(*snapshot, err, snapshot);
}
