// SPDX-License-Identifier: MIT
/*
 * The verifier. It reads the graph as it was built, and shares no search with
 * the strategies, so that one mistake cannot deceive both.
 */
#include "lib/flow/graph.h"
#include "lib/flow/scratch.h"

/* Of a cycle in an error, which leaves room for the rest of the sentence. */
#define MAX_LISTED_BYTES 140

enum state {
	IGNORED, /* unreachable, covered, or known to be on no cycle */
	UNSEEN,
	ON_PATH
};

struct verifier {
	const struct bctr_graph *graph;
	const uint8_t *polled;
	uint8_t *state; /* by block */
	uint32_t *stack;
};

static void mark_reachable(struct verifier *verifier)
{
	const struct bctr_graph *graph = verifier->graph;
	uint32_t *queue = verifier->stack, n_queued = 1;

	queue[0] = 0;
	verifier->state[0] = UNSEEN;
	for (uint32_t i = 0; i < n_queued; i++) {
		for (uint32_t edge = graph->blocks[queue[i]].first_edge;
		     edge != NONE; edge = graph->edges[edge].next) {
			uint32_t to = graph->edges[edge].to;

			if (verifier->state[to] == UNSEEN)
				continue;
			verifier->state[to] = UNSEEN;
			queue[n_queued++] = to;
		}
	}
	for (uint32_t block = 0; block < graph->n_blocks; block++) {
		if (graph->blocks[block].covered)
			verifier->state[block] = IGNORED;
	}
}

/*
 * The stack holds the edges from `root` to the current block. Returns how many
 * it holds once the last has closed a cycle, or 0 if none does.
 */
static uint32_t find_cycle_from(struct verifier *verifier, uint32_t root)
{
	const struct bctr_graph *graph = verifier->graph;
	uint32_t block = root, edge = graph->blocks[root].first_edge;
	uint32_t length = 0;

	verifier->state[root] = ON_PATH;
	for (;;) {
		if (edge == NONE) {
			verifier->state[block] = IGNORED;
			if (!length)
				return 0;
			edge = verifier->stack[--length];
			block = graph->edges[edge].from;
		}
		if (verifier->state[graph->edges[edge].to] == IGNORED ||
		    (verifier->polled && verifier->polled[edge])) {
			edge = graph->edges[edge].next;
			continue;
		}
		verifier->stack[length++] = edge;
		block = graph->edges[edge].to;
		if (verifier->state[block] == ON_PATH)
			return length;
		verifier->state[block] = ON_PATH;
		edge = graph->blocks[block].first_edge;
	}
}

static int report_cycle(const struct bctr_graph *graph, const uint32_t *path,
			uint32_t length, uint32_t *cycle)
{
	uint32_t start = graph->edges[path[length - 1]].to, listed = 0;
	char text[ERROR_TEXT_SIZE];
	size_t used = 0;

	for (; graph->edges[*path].from != start; path++)
		length--;
	for (uint32_t i = 0; cycle && i <= length; i++)
		cycle[i] = i < length ? path[i] : NONE;
	while (listed < length && used < MAX_LISTED_BYTES)
		used += snprintf(text + used, sizeof(text) - used, "%u -> ",
				 graph->edges[path[listed++]].from);
	if (listed == length)
		return bctr_fail(ELOOP, "a cycle of blocks never polls: %s%u",
				 text, start);
	return bctr_fail(ELOOP, "a cycle of %u blocks never polls: %s... -> %u",
			 length, text, start);
}

static int verify(struct verifier *verifier, uint32_t *cycle)
{
	const struct bctr_graph *graph = verifier->graph;

	mark_reachable(verifier);
	for (uint32_t block = 0; block < graph->n_blocks; block++) {
		uint32_t length = 0;

		if (verifier->state[block] == UNSEEN)
			length = find_cycle_from(verifier, block);
		if (length)
			return report_cycle(graph, verifier->stack, length,
					    cycle);
	}
	return 0;
}

int bctr_graph_verify_polls(const struct bctr_graph *graph,
			    const uint8_t *polled, uint32_t *cycle)
{
	struct verifier verifier = { .graph = graph, .polled = polled };
	struct scratch scratch = { 0 };
	int err;

	if (cycle)
		cycle[0] = NONE;
	if (!graph)
		return bctr_fail_null("the graph");
	verifier.state = scratch_new(&scratch, uint8_t, graph->n_blocks);
	verifier.stack = scratch_new(&scratch, uint32_t, graph->n_blocks);
	err = scratch_error(&scratch) ?: verify(&verifier, cycle);
	bctr_scratch_free(&scratch);
	return err;
}
