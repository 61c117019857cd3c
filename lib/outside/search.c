// SPDX-License-Identifier: MIT
#include "lib/outside/search.h"
#include "lib/outside/stores.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define CHUNK_SIZE 65536
#define MAX_WAIT_MS 500

/* A core leaves out shared files, so the store has to be there still. */
static int read_from_store(struct anchor_search *search,
			   const struct store_anchor *anchor)
{
	struct store_query query = { .options = search->options };
	char process[sizeof(anchor->process) + 1] = "";
	int err;

	query.process =
		memcpy(process, anchor->process, sizeof(anchor->process));
	err = bctr_query_stores(&query);
	search->n_read += query.n_visited;
	if (err || query.n_visited)
		return err;
	return bctr_fail(
		ENODATA,
		"%.60s lacks the counters: it is cut off, or they were in a store, which is gone; if the program had an output, they are in that",
		search->source.name);
}

/* A root is not whole while it moves into a store, or a child makes its own. */
static int read_image(struct anchor_search *search, struct image *image,
		      uint64_t root)
{
	int err = bctr_image_read(image, &search->source, root);
	char byte;

	for (int ms = 0;
	     err == -EFAULT && search->source.is_memory && ms < MAX_WAIT_MS &&
	     !bctr_source_read(&search->source, root, &byte, 1);
	     ms++) {
		usleep(1000);
		bctr_image_free(image);
		err = bctr_image_read(image, &search->source, root);
	}
	return err;
}

static int read_copy(struct anchor_search *search,
		     const struct store_anchor *anchor)
{
	struct circumstances known = search->known;
	struct bctr_snapshot *snapshot = NULL;
	struct image image;
	int err = read_image(search, &image, anchor->root);

	/* A child has its parent's memory until fork()'s hooks, or its exec. */
	if (!err && search->pid && search->pid != image.root.pid) {
		bctr_image_free(&image);
		return 0;
	}
	if (search->end_time_ns > image.root.start_time_ns)
		known.now_ns = image.root.start_ns + search->end_time_ns -
			       image.root.start_time_ns;
	err = err ?: bctr_image_snapshot(&image, &known, &snapshot);
	bctr_image_free(&image);
	if (err == -EFAULT && search->source.segments)
		return read_from_store(search, anchor);
	if (err == -EFAULT)
		return bctr_fail(ESRCH,
				 "%s ended, or called exec, as we read it",
				 search->source.name);
	search->n_read += !err;
	return err ?: search->options.visit(snapshot, search->options.arg);
}

static int try_anchor(struct anchor_search *search,
		      const struct store_anchor *anchor, uint64_t at)
{
	if (memcmp(anchor->magic, ANCHOR_MAGIC, MAGIC_SIZE) != 0)
		return 0;
	search->n_copies++;
	if (anchor->self != at || !anchor->root)
		return 0;
	return bctr_check_layout(&search->source, anchor->version) ?:
		       read_copy(search, anchor);
}

int bctr_search(struct anchor_search *search, uint64_t start, uint64_t size)
{
	const size_t step = sizeof(struct store_anchor);
	char *chunk = malloc(CHUNK_SIZE);
	int err = chunk ? 0 : bctr_fail_memory("another process's data");

	for (uint64_t done = 0; !err && done < size; done += CHUNK_SIZE) {
		size_t length = min_size(size - done, CHUNK_SIZE);

		err = bctr_source_read(&search->source, start + done, chunk,
				       length);
		if (err) {
			err = err == -EFAULT ? 0 : err;
			break;
		}
		for (size_t at = 0; !err && at + step <= length; at += step) {
			struct store_anchor anchor;

			if (chunk[at] != ANCHOR_MAGIC[0])
				continue;
			memcpy(&anchor, chunk + at, sizeof(anchor));
			err = try_anchor(search, &anchor, start + done + at);
		}
	}
	free(chunk);
	return err;
}

int bctr_search_result(const struct anchor_search *search)
{
	if (search->n_read)
		return 0;
	return bctr_fail(
		ENODATA,
		search->n_copies ?
			"%.150s links benchctr, but has not used it" :
			"%.150s has no counters: it does not link benchctr 0.2 or later",
		search->source.name);
}
