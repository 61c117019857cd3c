// SPDX-License-Identifier: MIT
/* From an image's rooms of names to tables by id. */
#include "lib/base/buckets.h"
#include "lib/outside/image.h"

#include <benchctr/gauge.h>
#include <benchctr/init.h>
#include <stdlib.h>
#include <string.h>

/* The table's room is its length, rounded up to a power of two. */
static int reach(struct named **table, size_t *n, size_t id)
{
	size_t room = 1;

	if (id < *n)
		return 0;
	while (room <= id)
		room *= 2;
	if (room / 2 >= *n) {
		struct named *larger =
			reallocarray(*table, room, sizeof(**table));

		if (!larger)
			return bctr_fail_memory("another process's names");
		*table = larger;
	}
	memset(*table + *n, 0, (id + 1 - *n) * sizeof(**table));
	*n = id + 1;
	return 0;
}

static int put(struct named **table, size_t *n, size_t id,
	       const struct store_name *name)
{
	int err = reach(table, n, id);

	if (!err)
		(*table)[id].name = name;
	return err;
}

static int take_name(struct image *image, const struct store_name *name)
{
	struct source *source = image->source;
	enum bctr_cell cell = cell_of_name(name->kind);
	uint32_t id = name->id;
	int err;

	if (name->kind == NAME_OUTPUT && id <= STORE_OUTPUTS) {
		image->outputs[id - 1] = name;
		return 0;
	}
	if (name->kind == NAME_DESCRIPTION)
		return put(&image->descriptions, &image->n_descriptions,
			   image->n_descriptions, name);
	if (name->kind == NAME_GAUGE && id <= BCTR_MAX_GAUGES)
		return put(&image->gauges, &image->n_gauges, id, name);
	if (name->kind == NAME_ROW && id < BCTR_MAX_CAPACITY && name->n)
		return put(&image->row_labels, &image->n_row_labels, id, name);
	if (name->kind == NAME_COLUMN && id < BCTR_MAX_CAPACITY)
		return put(&image->column_labels, &image->n_column_labels, id,
			   name);
	if ((name->kind > NAME_LABEL && name->kind != NAME_RANGE && !cell) ||
	    id >= BCTR_MAX_CAPACITY || name->n >= id ||
	    name->n > source->budget ||
	    (name->kind == BCTR_CELL_NONE && name->n) ||
	    (is_bucket(cell) && name->n > bucket_count(cell)))
		return bctr_fail_damaged(source, "a name has a wrong id");
	source->budget -= name->n;
	err = reach(&image->counters, &image->n_counters, id);
	if (!err && name->kind == NAME_LABEL)
		image->counters[id].label = name->text;
	for (uint32_t i = 0; !err && name->kind != NAME_LABEL && i <= name->n;
	     i++)
		image->counters[id - i].name = name;
	return err;
}

static bool has_its_strings(const struct store_name *name)
{
	const char *text = name->text, *end = (const char *)name + name->size;

	for (int left = name->kind == NAME_DESCRIPTION ? 4 : 2; left--;
	     text++) {
		text = memchr(text, '\0', end - text);
		if (!text)
			return false;
	}
	return true;
}

static int take_shelf(struct image *image, const char *bytes, size_t size)
{
	int err = 0;

	for (size_t at = 0; !err && at + NAME_HEAD_SIZE < size;) {
		const struct store_name *name = (const void *)(bytes + at);

		/* The rest is unused, or is the part that was not kept. */
		if (!name->size || name->size > size - at)
			break;
		if (name->size % 4 || name->size < NAME_HEAD_SIZE ||
		    (name->id && !has_its_strings(name)))
			return bctr_fail_damaged(image->source,
						 "a name has a wrong size");
		err = name->id ? take_name(image, name) : 0;
		at += name->size;
	}
	return err;
}

/* Rooms of names come first, the oldest first. */
static int by_age(const void *left, const void *right)
{
	const struct store_room *a = left, *b = right;

	if (a->role != b->role)
		return (b->role == ROOM_NAMES) - (a->role == ROOM_NAMES) ?:
			       a->role - b->role;
	return (a->serial > b->serial) - (a->serial < b->serial);
}

/* It spoils the order of the table, which is read again for the counts. */
int bctr_image_read_names(struct image *image)
{
	struct store_room *rooms = image->rooms;
	int err = 0;

	qsort(rooms, image->root.n_rooms, sizeof(*rooms), by_age);
	image->shelves = calloc(image->root.n_rooms + 1, sizeof(void *));
	if (!image->shelves)
		return bctr_fail_memory("another process's names");
	for (size_t i = 0; !err && rooms[i].role == ROOM_NAMES; i++) {
		size_t size;

		err = bctr_source_fetch(image->source, &rooms[i], 0, SIZE_MAX,
					&image->shelves[image->n_shelves++],
					&size);
		err = err ?: take_shelf(image, image->shelves[i], size);
	}
	return err;
}

static const struct store_name *name_at(const struct named *table, size_t n,
					size_t id)
{
	return id < n ? table[id].name : NULL;
}

bool bctr_image_find_axes(const struct image *image, bctr_id id,
			  const struct store_name **row,
			  const struct store_name **column)
{
	const struct store_name *family = image->counters[id].name, *top;
	bctr_id first;
	uint32_t across;

	if (!family || family->kind != BCTR_CELL_FAMILY || id == family->id)
		return false;
	first = family->id - family->n;
	top = name_at(image->row_labels, image->n_row_labels, first);
	if (!top)
		return false;
	across = (id - first) % top->n;
	*row = name_at(image->row_labels, image->n_row_labels, id - across);
	*column = name_at(image->column_labels, image->n_column_labels,
			  first + across);
	return *row && *column;
}
