/* SPDX-License-Identifier: MIT */
/*
 * One process, as read from outside. Memory, a core and a store differ only in
 * where the bytes of a room lie. All of them are input: nothing is trusted.
 */
#ifndef LIB_OUTSIDE_IMAGE_H
#define LIB_OUTSIDE_IMAGE_H

#include "lib/base/error.h"
#include "lib/base/util.h"
#include "lib/store/scopes.h"

#include <benchctr/outside.h>
#include <inttypes.h>

#define MAX_ROOMS (STORE_SPAN / sizeof(struct store_room))

struct source {
	int fd;
	const char *name; /* for messages */
	bool is_memory;
	bool is_store; /* rooms lie at their offsets, and not their addresses */
	const struct segment *segments; /* of a core; else NULL */
	size_t n_segments;
	uint64_t budget; /* bytes to read or fill, before we take it for a hoax
			  */
};

struct segment {
	uint64_t address, size, offset;
	bool is_left_out; /* of the file; it reads as zeros */
};

/* A file cannot honestly ask for much more work than it has bytes. */
static inline uint64_t budget_for(uint64_t bytes)
{
	return 8 * bytes + (32 << 20);
}

/* Fails with -EFAULT, unexplained, where there is nothing to read. */
int bctr_source_read(struct source *source, uint64_t at, void *to, size_t size);

/* All that can be read of a room's bytes [from, to). The caller frees them. */
int bctr_source_fetch(struct source *source, const struct store_room *room,
		      size_t from, size_t to, void **bytes, size_t *size);

/* The error that is in errno. */
int bctr_source_fail(const struct source *source);

struct count {
	bctr_id id;
	uint64_t count;
};

/* The words of a room that are not 0, in order of id. */
struct words {
	struct count *counts;
	size_t n, end; /* ids from `end` on have not been read */
	struct store_room of;
};

struct named {
	const struct store_name *name;
	const char *label;
};

struct image {
	struct source *source;
	struct store_root root;
	struct store_room *rooms;
	struct words *words; /* for each room */
	size_t n_words;
	uint64_t *ended; /* by id, while the pool is being read */

	void **shelves; /* what the names point into */
	size_t n_shelves;
	struct named *counters, *gauges; /* by id */
	struct named *descriptions; /* the oldest first */
	struct named *row_labels, *column_labels; /* by id of the first cell */
	size_t n_counters, n_gauges, n_descriptions;
	size_t n_row_labels, n_column_labels;
	const struct store_name *outputs[STORE_OUTPUTS];

	void *levels, *events;
	size_t levels_size, events_size;

	void *scope_rooms[MAX_SCOPE_ROOMS];
	size_t scope_sizes[MAX_SCOPE_ROOMS];
	uint64_t scope_serial; /* from before the counts */
};

/* Reads the process whose root is at `at`. Free it after an error too. */
int bctr_image_read(struct image *image, struct source *source, uint64_t at);
void bctr_image_free(struct image *image);

/* For that. */
int bctr_image_read_names(struct image *image);

/* False unless the id is a cell in a row and a column. */
bool bctr_image_find_axes(const struct image *image, bctr_id id,
			  const struct store_name **row,
			  const struct store_name **column);

#define bctr_fail_damaged(source, what) \
	bctr_fail(EBADMSG, "%.150s is damaged: %s", (source)->name, what)
int bctr_check_layout(const struct source *source, uint64_t version);

/* What the reader knows that the image does not. */
struct circumstances {
	bool has_ended;
	int32_t pid; /* under which /proc shows it to us; 0 if unknown */
	uint64_t now_ns; /* on the process's monotonic clock; 0 if unknown */
	size_t output; /* whose dump this is; STORE_OUTPUTS for none */
	uint32_t flags; /* BCTR_OUTSIDE_* */
};

/* *snapshot is NULL for a child that has nothing to tell. */
int bctr_image_snapshot(const struct image *image,
			const struct circumstances *known,
			struct bctr_snapshot **snapshot);

/* Why some of its counts could not be read, or NULL. */
const char *bctr_image_lacks(const struct image *image);
int bctr_image_add_notes(const struct image *image,
			 const struct circumstances *known,
			 struct bctr_snapshot *to);

int bctr_read_outside_options(struct bctr_outside_options *options,
			      const struct bctr_outside_options *given);

#endif
