// SPDX-License-Identifier: MIT
/*
 * Reading totals from a process that does not know, and does not wait.
 *
 * While the root's generation stands still, its pool does not change and no
 * block that is outside the pool is cleared. So we read the generation, the
 * table, the blocks, the pool, and the generation again. If it has moved, only
 * the pool and the new blocks are read again: a block that is still outside the
 * pool cannot have been cleared since we read it.
 *
 * No total depends on another, so each new try takes fewer ids at a time, until
 * they fit between two folds. tests/store/fold.pml is a model of this.
 */
#include "lib/outside/image.h"
#include "lib/snapshot/table.h"

#include <stdlib.h>
#include <string.h>

#define MAX_TRIES 10000
#define MIN_IDS_AT_ONCE 512
#define WORD sizeof(uint64_t)

static int read_table(struct image *image, uint64_t at)
{
	struct store_root *root = &image->root;
	int err = bctr_source_read(image->source, at, root, sizeof(*root));
	struct words *words;

	if (err)
		return err;
	if (memcmp(root->magic, ROOT_MAGIC, sizeof(ROOT_MAGIC)) != 0)
		return -EFAULT;
	err = bctr_check_layout(image->source, root->version);
	if (err)
		return err;
	if (root->n_rooms > MAX_ROOMS || root->n_rooms < image->n_words)
		return bctr_fail_damaged(image->source,
					 "its table has a wrong size");
	free(image->rooms);
	image->rooms = calloc(root->n_rooms + 1, sizeof(*image->rooms));
	words = reallocarray(image->words, root->n_rooms + 1, sizeof(*words));
	image->words = words ?: image->words;
	if (!image->rooms || !words)
		return bctr_fail_memory("another process's counters");
	while (image->n_words < root->n_rooms)
		words[image->n_words++] = (struct words){ 0 };
	return bctr_source_read(image->source, at + sizeof(*root), image->rooms,
				root->n_rooms * sizeof(*image->rooms));
}

static int append_to_image(struct words *words, const uint64_t *all,
			   size_t from, size_t n)
{
	for (size_t i = !from; i < n; i++) {
		struct count *counts;

		if (!all[i])
			continue;
		counts = bctr_grow(words->counts, words->n, sizeof(*counts));
		if (!counts)
			return bctr_fail_memory("another process's counters");
		counts[words->n++] = (struct count){ from + i, all[i] };
		words->counts = counts;
	}
	return 0;
}

/* Those of ids [from, to) that it has not read yet. */
static int read_words(struct image *image, size_t index, size_t from, size_t to)
{
	const struct store_room *room = &image->rooms[index];
	struct words *words = &image->words[index];
	size_t size;
	void *bytes;
	int err;

	from = max_u64(from, words->end);
	if (from >= to)
		return 0;
	err = bctr_source_fetch(image->source, room, from * WORD, to * WORD,
				&bytes, &size);
	if (!err && room->role != ROOM_POOL) {
		words->end = to;
		words->of = *room;
		err = append_to_image(words, bytes, from, size / WORD);
	} else if (!err) {
		memset(image->ended + from, 0, (to - from) * WORD);
		if (size)
			memcpy(image->ended + from, bytes, size);
	}
	free(bytes);
	return err;
}

/* Twice, and a chunk that has changed in between counts as unfinished. */
static int read_scopes(struct image *image, const struct store_room *room)
{
	size_t index = room->serial, size;
	void *again = NULL;
	int err;

	if (index >= MAX_SCOPE_ROOMS || image->scope_rooms[index])
		return bctr_fail_damaged(image->source,
					 "a room of scopes has a wrong place");
	err = bctr_source_fetch(image->source, room, 0, SCOPE_ROOM_SIZE, &image->scope_rooms[index], &size) ?:
		      bctr_source_fetch(image->source, room, 0, SCOPE_ROOM_SIZE,
					&again, &image->scope_sizes[index]);
	for (size_t at = REF_UNIT;
	     !err && at + sizeof(struct store_scope) <= size;) {
		struct store_chunk *chunk =
			(void *)((char *)image->scope_rooms[index] + at);

		if (!chunk->size || chunk->size % REF_UNIT ||
		    chunk->size > size - at)
			break;
		/*
		 * A loan's cells change whenever they are read, and it has a
		 * serial.
		 */
		if (chunk->kind != CHUNK_LOAN &&
		    memcmp(chunk, (char *)again + at, chunk->size) != 0)
			chunk->kind = CHUNK_UNFINISHED;
		at += chunk->size;
	}
	free(again);
	return err;
}

static int read_role(struct image *image, enum room_role role, size_t from,
		     size_t to)
{
	int err = 0;

	for (size_t i = 0; !err && i < image->root.n_rooms; i++) {
		const struct store_room *room = &image->rooms[i];

		if (room->role != role ||
		    !is_needed(room, image->root.generation))
			continue;
		if (role == ROOM_GAUGES && !image->levels)
			err = bctr_source_fetch(image->source, room, 0,
						SIZE_MAX, &image->levels,
						&image->levels_size);
		else if (role == ROOM_EVENTS && !image->events)
			err = bctr_source_fetch(image->source, room, 0,
						SIZE_MAX, &image->events,
						&image->events_size);
		else if (role == ROOM_SCOPES)
			err = read_scopes(image, room);
		else if (role < ROOM_GAUGES)
			err = read_words(image, i, from, to);
	}
	return err;
}

/* The pool that we read for ids below `done` did not have them yet. */
static void drop_folded_blocks(struct image *image, size_t done)
{
	for (size_t i = 0; i < image->root.n_rooms; i++) {
		const struct store_room *room = &image->rooms[i];
		struct words *words = &image->words[i];

		if (is_needed(room, image->root.generation) &&
		    room->serial == words->of.serial &&
		    room->address == words->of.address &&
		    room->offset == words->of.offset)
			continue;
		for (size_t j = 0; j < words->n && words->counts[j].id < done;
		     j++)
			image->ended[words->counts[j].id] +=
				words->counts[j].count;
		words->n = words->end = 0;
	}
}

/* Returns 1 if a fold came between. */
static int read_between_folds(struct image *image, uint64_t at, size_t from,
			      size_t to)
{
	int err = read_table(image, at), lost;
	uint64_t generation;

	if (err)
		return err;
	drop_folded_blocks(image, from);
	/* A block may be unmapped, but only after it has been folded. */
	err = read_role(image, ROOM_BLOCK, from, to) ?:
		      read_role(image, ROOM_POOL, from, to);
	if (err && err != -EFAULT)
		return err;
	lost = bctr_source_read(image->source,
				at + offsetof(struct store_root, generation),
				&generation, sizeof(generation));
	return lost ?: generation == image->root.generation ? err : 1;
}

static int read_image_counts(struct image *image, uint64_t at)
{
	const size_t n = image->n_counters;
	const uint64_t budget = image->source->budget;
	size_t from = 0, step = n, tries = 0;

	for (;;) {
		int result = read_between_folds(image, at, from,
						min_size(from + step, n));

		if (result < 0)
			return result;
		from += result ? 0 : step;
		if (!result && from >= n)
			return 0;
		tries = result ? tries + 1 : 0;
		if (tries == MAX_TRIES)
			return bctr_fail(
				EAGAIN,
				"the threads of %.100s end faster than we read",
				image->source->name);
		step = max_u64(result ? step / 4 : step, MIN_IDS_AT_ONCE);
		image->source->budget = budget;
	}
}

static int make_pool(struct image *image)
{
	for (size_t i = 0; i < image->root.n_rooms; i++)
		if (image->rooms[i].role == ROOM_POOL &&
		    is_needed(&image->rooms[i], image->root.generation))
			return append_to_image(&image->words[i], image->ended,
					       0, image->n_counters);
	return 0;
}

int bctr_image_read(struct image *image, struct source *source, uint64_t at)
{
	int err;

	*image = (struct image){ .source = source };
	err = read_table(image, at) ?: bctr_image_read_names(image);
	if (err)
		return err;
	image->scope_serial = image->root.scope_serial;
	image->ended = calloc(image->n_counters + 1, WORD);
	if (!image->ended)
		return bctr_fail_memory("another process's counters");
	err = read_image_counts(image, at) ?: make_pool(image);
	/* Keys after counts, as a row is claimed before it counts. */
	for (enum room_role role = ROOM_ATOMIC; role <= ROOM_SCOPES; role++)
		err = err ?: read_role(image, role, 0, image->n_counters);
	return err;
}

void bctr_image_free(struct image *image)
{
	for (size_t i = 0; i < image->n_words; i++)
		free(image->words[i].counts);
	for (size_t i = 0; i < image->n_shelves; i++)
		free(image->shelves[i]);
	for (size_t i = 0; i < MAX_SCOPE_ROOMS; i++)
		free(image->scope_rooms[i]);
	free(image->words);
	free(image->ended);
	free(image->shelves);
	free(image->rooms);
	free(image->counters);
	free(image->gauges);
	free(image->row_labels);
	free(image->column_labels);
	free(image->descriptions);
	free(image->levels);
	free(image->events);
}
