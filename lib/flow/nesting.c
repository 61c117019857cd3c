// SPDX-License-Identifier: MIT
/*
 * The loop nesting forest, after Havlak, with Ramalingam's bound.
 *
 * Headers are taken last first. Each walks backwards from its latches, and
 * merges what it meets into itself, so that an outer loop sees an inner one as
 * one node. An arc is hidden from the walks until the turn of the nearest
 * common ancestor of its ends. So no walk leaves its header's descendants, and
 * each arc is followed once, even if it enters many irreducible loops.
 */
#include "lib/flow/analysis.h"

/* An arc is in one list at a time: one of a node's three. */
struct loop_link {
	uint32_t from;
	uint32_t to;
	uint32_t next;
};

struct loop_vertex {
	uint32_t latches; /* arcs that close its loop */
	uint32_t hidden; /* arcs that wait for its turn */
	uint32_t entries; /* arcs into it, or into what it has merged */
	uint32_t merged_into; /* itself at first */
	/* The earliest turn that shows an arc into it or what it has merged. */
	uint32_t entered_at;
};

/* A node's descendants in the dominator tree, as a range of ranks. */
struct dominance {
	uint32_t rank;
	uint32_t size;
	uint32_t next_rank; /* for its next child */
};

struct loop_finder {
	const struct search *search;
	struct nesting *nesting;
	struct loop_vertex *vertices;
	struct loop_link *links;
	struct dominance *dominance; /* only for natural loops */
	uint32_t *stack;
};

static int rank_dominators(struct loop_finder *finder)
{
	struct dominance *tree = finder->dominance;
	uint32_t *idom = finder->stack, n = finder->search->n_nodes;
	int err = bctr_find_dominators(finder->search, idom);

	if (err)
		return err;
	for (uint32_t node = n - 1; node > 0; node--)
		tree[idom[node]].size += ++tree[node].size;
	tree[0] = (struct dominance){ .size = n, .next_rank = 1 };
	for (uint32_t node = 1; node < n; node++) {
		tree[node].rank = tree[idom[node]].next_rank;
		tree[node].next_rank = tree[node].rank + 1;
		tree[idom[node]].next_rank += tree[node].size;
	}
	return 0;
}

static bool closes_loop(const struct loop_finder *finder, uint32_t from,
			uint32_t to)
{
	const struct dominance *tree = finder->dominance;

	if (!tree)
		return is_retreating(finder->search, from, to);
	return tree[from].rank - tree[to].rank < tree[to].size;
}

/* `path` leads from the entry to an arc's source, and so it ascends. */
static uint32_t common_ancestor(const uint32_t *path, uint32_t length,
				uint32_t to)
{
	uint32_t low = 0, high = length - 1;

	if (path[high] <= to)
		return path[high];
	while (high - low > 1) {
		uint32_t middle = low + (high - low) / 2;

		if (path[middle] <= to)
			low = middle;
		else
			high = middle;
	}
	return path[low];
}

static void push_link(struct loop_finder *finder, uint32_t *list, uint32_t link)
{
	finder->links[link].next = *list;
	*list = link;
}

static void sort_arcs(struct loop_finder *finder)
{
	const struct search *search = finder->search;
	struct loop_vertex *vertices = finder->vertices;
	uint32_t *path = finder->stack, length = 0, link = 0;

	for (uint32_t node = 0; node < search->n_nodes; node++) {
		while (length && path[length - 1] != search->parent[node])
			length--;
		path[length++] = node;
		for_each_arc(arc, search, node) {
			struct loop_vertex *target = &vertices[arc->to];
			uint32_t *list = &target->latches;

			if (!closes_loop(finder, node, arc->to)) {
				uint32_t turn =
					common_ancestor(path, length, arc->to);

				if (turn < target->entered_at)
					target->entered_at = turn;
				list = &vertices[turn].hidden;
			}
			finder->links[link].from = node;
			finder->links[link].to = arc->to;
			push_link(finder, list, link++);
		}
	}
}

/* The header of the outermost loop so far that holds the node, or the node. */
static uint32_t outermost(struct loop_vertex *vertices, uint32_t node)
{
	while (vertices[node].merged_into != node) {
		uint32_t above = vertices[node].merged_into;

		vertices[node].merged_into = vertices[above].merged_into;
		node = vertices[node].merged_into;
	}
	return node;
}

static void show_arcs(struct loop_finder *finder, uint32_t node)
{
	struct loop_vertex *vertices = finder->vertices;
	uint32_t link = vertices[node].hidden;

	while (link != NONE) {
		uint32_t next = finder->links[link].next;
		uint32_t target = outermost(vertices, finder->links[link].to);

		push_link(finder, &vertices[target].entries, link);
		link = next;
	}
}

static void merge(struct loop_finder *finder, uint32_t member, uint32_t header)
{
	struct loop_vertex *inner = &finder->vertices[member];
	struct loop_vertex *outer = &finder->vertices[header];
	struct nesting *nesting = finder->nesting;

	inner->merged_into = header;
	if (nesting[member].loop == member)
		nesting[member].parent = header;
	else
		nesting[member].loop = header;
	if (inner->entered_at < header)
		nesting[header].irreducible = true;
	if (inner->entered_at < outer->entered_at)
		outer->entered_at = inner->entered_at;
}

static void gather_loop(struct loop_finder *finder, uint32_t header)
{
	struct loop_vertex *vertices = finder->vertices;
	uint32_t *lists = finder->stack, n_lists = 0;

	finder->nesting[header].loop = header;
	lists[n_lists++] = vertices[header].latches;
	while (n_lists) {
		for (uint32_t link = lists[--n_lists]; link != NONE;
		     link = finder->links[link].next) {
			uint32_t member =
				outermost(vertices, finder->links[link].from);

			if (member == header)
				continue;
			merge(finder, member, header);
			lists[n_lists++] = vertices[member].entries;
		}
	}
}

static void find_all_loops(struct loop_finder *finder)
{
	struct nesting *nesting = finder->nesting;
	uint32_t n = finder->search->n_nodes;

	for (uint32_t node = 0; node < n; node++) {
		finder->vertices[node] =
			(struct loop_vertex){ NONE, NONE, NONE, node, NONE };
		nesting[node] =
			(struct nesting){ .loop = NONE, .parent = NONE };
	}
	sort_arcs(finder);
	for (uint32_t node = n; node--;) {
		show_arcs(finder, node);
		if (finder->vertices[node].latches != NONE)
			gather_loop(finder, node);
	}
	for (uint32_t node = 0; node < n; node++) {
		bool is_header = nesting[node].loop == node;
		uint32_t round = is_header ? nesting[node].parent :
					     nesting[node].loop;

		nesting[node].depth =
			(round == NONE ? 0 : nesting[round].depth) + is_header;
	}
}

int bctr_find_nesting(const struct search *search, enum loop_kind kind,
		      struct nesting *nesting)
{
	struct scratch scratch = { 0 };
	uint32_t n = search->n_nodes;
	struct loop_finder finder = {
		.search = search,
		.nesting = nesting,
		.vertices = scratch_new(&scratch, struct loop_vertex, n),
		.links =
			scratch_new(&scratch, struct loop_link, search->n_arcs),
		.stack = scratch_new(&scratch, uint32_t, n),
	};
	int err;

	if (kind == NATURAL_LOOPS)
		finder.dominance = scratch_new(&scratch, struct dominance, n);
	err = scratch_error(&scratch);
	if (!err && kind == NATURAL_LOOPS)
		err = rank_dominators(&finder);
	if (!err)
		find_all_loops(&finder);
	bctr_scratch_free(&scratch);
	return err;
}
