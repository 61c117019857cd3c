/* SPDX-License-Identifier: MIT */
/*
 * A *shape* is what a scope keeps of its graph, so that any reader can turn the
 * probes' counts into rows. It is this header, and then its blocks, edges,
 * steps and text. Copies of a block are one block here, and so are their edges.
 */
#ifndef LIB_PROFILE_SHAPE_H
#define LIB_PROFILE_SHAPE_H

#include "lib/flow/probes.h"

#include <benchctr/snapshot.h>

#define ENTRIES_NAME "entries"
#define BLOCKS_NAME "blocks"
#define EDGES_NAME "edges"
#define PROBES_NAME "probes"
#define SHAPE_VERSION 1 /* or 0, alone, for a graph too large to keep */
#define MAX_LABEL 200 /* bytes; a longer one is cut, and numbered */
#define MAX_SHOWN_LABEL (MAX_LABEL + (int)sizeof("#4294967295"))

struct shape {
	uint32_t version;
	uint32_t n_blocks, n_edges, n_steps, n_vertices;
	uint32_t text_size; /* strings, each with its NUL; the first is "" */
};

struct shape_code {
	uint64_t start;
	uint32_t size, reserved;
};

struct shape_block {
	struct shape_code code;
	uint32_t label, file; /* offsets in the text */
	uint32_t line, reserved;
};

struct shape_edge {
	uint32_t from, to;
};

static inline struct shape_block *shape_blocks(const struct shape *shape)
{
	return (struct shape_block *)(shape + 1);
}

static inline struct shape_edge *shape_edges(const struct shape *shape)
{
	return (struct shape_edge *)(shape_blocks(shape) + shape->n_blocks);
}

static inline struct step *shape_steps(const struct shape *shape)
{
	return (struct step *)(shape_edges(shape) + shape->n_edges);
}

static inline char *shape_text(const struct shape *shape)
{
	return (char *)(shape_steps(shape) + shape->n_steps);
}

static inline uint64_t shape_size(const struct shape *shape)
{
	return sizeof(*shape) + shape->n_blocks * sizeof(struct shape_block) +
	       shape->n_edges * sizeof(struct shape_edge) +
	       shape->n_steps * sizeof(struct step) + shape->text_size;
}

/*
 * The shape lies in `scratch`, and is NULL for want of memory. `row_of` gets
 * the shape's block for each of the graph's.
 */
struct shape *bctr_pack_shape(const struct bctr_graph *graph,
			      const struct bctr_probes *probes,
			      uint32_t *row_of, struct scratch *scratch);

/*
 * That of the row of block `from` or, unless `to` is NONE, of an edge from it.
 * `label` has room for a name.
 */
void bctr_shape_label(const struct shape *shape, uint32_t from, uint32_t to,
		      char *label);

/*
 * Calls `add` with each row. It fills in a row's group and delta itself, and
 * its file if that is NULL. `shape` is aligned to 8, and may be damaged.
 */
int bctr_shape_rows(const void *shape, size_t size, const uint64_t *counts,
		    size_t n, int (*add)(struct bctr_counter *row, void *arg),
		    void *arg);

#endif
