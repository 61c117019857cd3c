// SPDX-License-Identifier: MIT
/*
 * Reading totals from a process that does not know, and does not wait.
 *
 * While the root's generation stands still, its pool does not change and no
 * block that is outside the pool is cleared. So we read the generation, the
 * table, the blocks, the pool, and the generation again. If it has moved, only
 * the pool and the new blocks are read again: a block that is still outside the
 * pool cannot have been cleared since we read it. tests/store/fold.pml is a
 * model of this.
 */
#include "lib/outside/image.h"
#include "lib/snapshot/table.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define MAX_ROOMS (STORE_SPAN / sizeof(struct store_room))
#define MAX_TRIES 1000

static bool translate(const struct source *source, uint64_t *at, size_t *size)
{
	for (size_t i = 0; i < source->n_segments; i++) {
		const struct segment *segment = &source->segments[i];
		uint64_t within = *at - segment->address;

		if (within < segment->size) {
			*at = segment->offset + within;
			*size = min_size(*size, segment->size - within);
			return true;
		}
	}
	return !source->segments;
}

int bctr_source_read(struct source *source, uint64_t at, void *to, size_t size)
{
	uint64_t cost = size + source->n_segments;

	if (cost > source->budget)
		return bctr_fail_damaged(source,
					 "it claims more than it holds");
	source->budget -= cost;
	while (size) {
		uint64_t offset = at;
		size_t part = size;
		ssize_t length =
			translate(source, &offset, &part) ?
				TEMP_FAILURE_RETRY(pread(source->fd, to, part,
							 (off_t)offset)) :
				0;

		if (length <= 0)
			return -EFAULT;
		to = (char *)to + length;
		at += length;
		size -= length;
	}
	return 0;
}

int bctr_check_layout(const struct source *source, uint64_t version)
{
	if (version == STORE_VERSION)
		return 0;
	return bctr_fail(
		EPROTO,
		"%.100s has layout %" PRIu64
		", and this benchctr reads layout %d; use the benchctr that it links",
		source->name, version, STORE_VERSION);
}

int bctr_image_fetch(struct image *image, const struct store_room *room,
		     size_t most, void **bytes, size_t *size)
{
	struct source *source = image->source;
	size_t end = source->is_store ? min_size(room->size, room->kept) :
					room->size;

	*size = 0;
	*bytes = NULL;
	if (room->size > STORE_SPAN)
		return bctr_fail_damaged(source, "a room is too large");
	if (end <= room->start)
		return 0;
	*size = min_size(end - room->start, most);
	*bytes = malloc(*size + 1);
	if (!*bytes)
		return bctr_fail_memory("another process's counters");
	return bctr_source_read(
		source,
		(source->is_store ? room->offset : room->address) + room->start,
		*bytes, *size);
}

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

static int read_words(struct image *image, size_t index)
{
	struct words *words = &image->words[index];
	size_t size, most = image->n_counters * sizeof(uint64_t);
	void *bytes;
	int err = bctr_image_fetch(image, &image->rooms[index], most, &bytes,
				   &size);
	const uint64_t *all = bytes;

	words->n = 0;
	for (bctr_id id = 1; !err && id < size / sizeof(*all); id++) {
		struct count *counts;

		if (!all[id])
			continue;
		counts = bctr_grow(words->counts, words->n, sizeof(*counts));
		if (!counts) {
			err = bctr_fail_memory("another process's counters");
			break;
		}
		counts[words->n++] = (struct count){ id, all[id] };
		words->counts = counts;
	}
	words->serial = err ? 0 : image->rooms[index].serial;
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
	err = bctr_image_fetch(image, room, SCOPE_ROOM_SIZE, &image->scope_rooms[index], &size) ?:
		      bctr_image_fetch(image, room, SCOPE_ROOM_SIZE, &again,
				       &image->scope_sizes[index]);
	for (size_t at = REF_UNIT;
	     !err && at + sizeof(struct store_scope) <= size;) {
		struct store_chunk *chunk =
			(void *)((char *)image->scope_rooms[index] + at);

		if (!chunk->size || chunk->size % REF_UNIT ||
		    chunk->size > size - at)
			break;
		/* A loan's cells change whenever they are read, and it has a
		 * serial. */
		if (chunk->kind != CHUNK_LOAN &&
		    memcmp(chunk, (char *)again + at, chunk->size) != 0)
			chunk->kind = CHUNK_UNFINISHED;
		at += chunk->size;
	}
	free(again);
	return err;
}

static int read_role(struct image *image, enum room_role role)
{
	int err = 0;

	for (size_t i = 0; !err && i < image->root.n_rooms; i++) {
		const struct store_room *room = &image->rooms[i];

		if (room->role != role ||
		    !is_needed(room, image->root.generation) ||
		    (role == ROOM_BLOCK &&
		     room->serial == image->words[i].serial))
			continue;
		if (role == ROOM_GAUGES && !image->levels)
			err = bctr_image_fetch(image, room, SIZE_MAX,
					       &image->levels,
					       &image->levels_size);
		else if (role == ROOM_EVENTS && !image->events)
			err = bctr_image_fetch(image, room, SIZE_MAX,
					       &image->events,
					       &image->events_size);
		else if (role == ROOM_SCOPES)
			err = read_scopes(image, room);
		else if (role < ROOM_GAUGES)
			err = read_words(image, i);
	}
	return err;
}

static int read_counts(struct image *image, uint64_t at)
{
	for (int try = 0; try < MAX_TRIES; try++) {
		int err = read_table(image, at), lost;
		uint64_t generation;

		if (err)
			return err;
		/* A block may be unmapped, but only after it has been folded.
		 */
		err = read_role(image, ROOM_BLOCK) ?:
						     read_role(image, ROOM_POOL);
		lost = bctr_source_read(image->source,
					at + offsetof(struct store_root,
						      generation),
					&generation, sizeof(generation));
		if (lost || generation == image->root.generation)
			return lost ?: err;
	}
	return bctr_fail(EAGAIN,
			 "the threads of %.100s end faster than we read",
			 image->source->name);
}

int bctr_image_read(struct image *image, struct source *source, uint64_t at)
{
	int err;

	*image = (struct image){ .source = source };
	err = read_table(image, at) ?: bctr_image_read_names(image);
	image->scope_serial = image->root.scope_serial;
	err = err ?: read_counts(image, at);
	/* Keys after counts, as a row is claimed before it counts. */
	for (enum room_role role = ROOM_ATOMIC; role <= ROOM_SCOPES; role++)
		err = err ?: read_role(image, role);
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
	free(image->shelves);
	free(image->rooms);
	free(image->counters);
	free(image->gauges);
	free(image->levels);
	free(image->events);
}
