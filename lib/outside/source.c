// SPDX-License-Identifier: MIT
/* The bytes of a process: in its memory, in a core or in a store. */
#include "lib/base/libc.h"
#include "lib/outside/image.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const struct segment *segment_at(const struct source *source,
					uint64_t at)
{
	for (size_t i = 0; i < source->n_segments; i++)
		if (at - source->segments[i].address < source->segments[i].size)
			return &source->segments[i];
	return NULL;
}

/* As pread(), with 0 where there is nothing. */
static ssize_t read_some(const struct source *source, uint64_t at, void *to,
			 size_t size)
{
	const struct segment *segment = segment_at(source, at);
	ssize_t length;

	if (segment) {
		size = min_size(size, segment->size - (at - segment->address));
		at += segment->offset - segment->address;
	} else if (source->segments) {
		return 0;
	}
	if (segment && segment->is_left_out) {
		memset(to, 0, size);
		return (ssize_t)size;
	}
	if (at <= INT64_MAX - size)
		length = pread(source->fd, to, size, (off_t)at);
	/* SPARC maps into the upper half, which pread() refuses. */
	else if (source->is_memory &&
		 lseek(source->fd, (off_t)at, SEEK_SET) != -1)
		length = read(source->fd, to, size);
	else
		return 0;
	return length < 0 && errno == EIO && source->is_memory ? 0 : length;
}

int bctr_source_fail(const struct source *source)
{
	int error = errno;

	return bctr_fail(error, "cannot read %.150s: %s", source->name,
			 strerror(error));
}

int bctr_source_read(struct source *source, uint64_t at, void *to, size_t size)
{
	while (size) {
		ssize_t length;

		if (size + source->n_segments > source->budget)
			return bctr_fail_damaged(
				source, "it claims more than it holds");
		length = TEMP_FAILURE_RETRY(read_some(source, at, to, size));
		if (length <= 0)
			return length ? bctr_source_fail(source) : -EFAULT;
		source->budget -= length + source->n_segments;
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

int bctr_source_fetch(struct source *source, const struct store_room *room,
		      size_t from, size_t to, void **bytes, size_t *size)
{
	uint64_t at = source->is_store ? room->offset : room->address;
	const struct segment *segment = segment_at(source, at);
	size_t end = source->is_store ? min_size(room->size, room->kept) :
					room->size;

	*size = 0;
	*bytes = NULL;
	if (room->size > STORE_SPAN)
		return bctr_fail_damaged(source, "a room is too large");
	if (end <= room->start + from)
		return 0;
	/*
	 * A core leaves out pages that were never written, but also a store's.
	 */
	if (segment && segment->is_left_out && room->kept)
		return -EFAULT;
	*size = min_size(end - room->start, to) - from;
	*bytes = malloc(*size + 1);
	if (!*bytes)
		return bctr_fail_memory("another process's counters");
	return bctr_source_read(source, at + room->start + from, *bytes, *size);
}
