// SPDX-License-Identifier: MIT
/*
 * From an earlier profile's rows to a weight for each *part* of a graph: its
 * blocks, and then its edges. A part finds its row by label, so the graph need
 * not be the one that was counted.
 *
 * Copies of a block have one row. They share its count as they would if each
 * branch went by the profile's odds, so a short loop seldom gets to its last
 * copy.
 */
#include "lib/weights/weights.h"

#include <benchctr/counter.h>
#include <benchctr/frequency.h>

#define MODEL_CALLS (1u << 20) /* so that rare copies do not all round to 0 */
/* What never ran keeps the estimate's order, far below a count of one. */
#define MOST_IF_UNSEEN 1e-6

struct weigher {
	struct bctr_graph *graph;
	struct table rows; /* a row's key is 1 if a part has it */
	size_t n_parts;
	/* By part: */
	struct bctr_counter **row_of; /* NULL if it never ran */
	double *guesses, *shares;
	double *sums_of_shares; /* by row */
};

static struct bctr_counter *find_labelled(const struct weigher *weigher,
					  const char *name, const char *label)
{
	return bctr_table_find(&weigher->rows,
			       &(struct bctr_counter){ .group = "",
						       .name = name,
						       .label = label });
}

static int match_parts(const struct weigher *weigher, struct scratch *scratch)
{
	static const struct bctr_probes no_probes;
	const struct bctr_graph *graph = weigher->graph;
	uint32_t *shown_as = scratch_new(scratch, uint32_t, graph->n_blocks);
	const struct shape *shape =
		bctr_pack_shape(graph, &no_probes, shown_as, scratch);
	struct bctr_counter **row = weigher->row_of;
	char label[BCTR_MAX_NAME + 1];

	if (!shape)
		return bctr_fail_memory("an earlier profile");
	for (uint32_t i = 0; i < graph->n_blocks; i++) {
		bctr_shape_label(shape, shown_as[i], NONE, label);
		*row++ = find_labelled(weigher, BLOCKS_NAME, label);
	}
	for (uint32_t i = 0; i < graph->n_edges; i++) {
		bctr_shape_label(shape, shown_as[graph->edges[i].from],
				 shown_as[graph->edges[i].to], label);
		*row++ = find_labelled(weigher, EDGES_NAME, label);
	}
	return 0;
}

static uint64_t total_or_0(const struct bctr_counter *row)
{
	return row ? row->total : 0;
}

/* Rows are missing if blocks were not entered as often as they were left. */
static enum bctr_fit judge_fit(const struct weigher *weigher, uint64_t entries)
{
	uint64_t in_blocks = 0, on_edges = 0;
	bool has_all = true;

	for (size_t i = 0; i < weigher->n_parts; i++)
		if (weigher->row_of[i])
			weigher->row_of[i]->key = 1;
	for (size_t i = 0; i < weigher->rows.n; i++) {
		const struct bctr_counter *row = &weigher->rows.rows[i];
		uint64_t *sum = strcmp(row->name, EDGES_NAME) ? &in_blocks :
								&on_edges;

		if (row->key)
			*sum = bctr_freq_add(*sum, row->total);
		else if (row->label)
			has_all = false;
	}
	if (!in_blocks && !on_edges)
		return BCTR_FIT_NONE;
	return has_all && on_edges <= in_blocks &&
			       in_blocks - on_edges <= entries ?
		       BCTR_FIT_WHOLE :
		       BCTR_FIT_PART;
}

static int find_shares(const struct weigher *weigher, struct scratch *scratch)
{
	const struct bctr_graph *graph = weigher->graph;
	bctr_prob *odds = scratch_new(scratch, bctr_prob, graph->n_edges);
	bctr_freq *runs = scratch_new(scratch, bctr_freq, graph->n_blocks);
	int err = scratch_error(scratch);

	for (uint32_t i = 0; i < graph->n_edges && !err; i++)
		odds[i] = bctr_prob_of(
			total_or_0(weigher->row_of[graph->n_blocks + i]),
			total_or_0(weigher->row_of[graph->edges[i].from]));
	err = err ?: bctr_graph_frequencies(graph, odds, MODEL_CALLS, runs);
	for (size_t i = 0; i < weigher->n_parts && err >= 0; i++) {
		const struct bctr_counter *row = weigher->row_of[i];
		size_t block = i < graph->n_blocks ?
				       i :
				       graph->edges[i - graph->n_blocks].from;

		if (!row || weigher->guesses[i] == 0)
			continue;
		weigher->shares[i] = 1 + (double)runs[block];
		weigher->sums_of_shares[row - weigher->rows.rows] +=
			weigher->shares[i];
	}
	return err < 0 ? err : 0;
}

static void fill_weights(const struct weigher *weigher, double calls)
{
	struct bctr_graph *graph = weigher->graph;

	for (size_t i = 0; i < weigher->n_parts; i++) {
		const struct bctr_counter *row = weigher->row_of[i];
		double guess = weigher->guesses[i];
		double count = MOST_IF_UNSEEN * guess / (1 + guess);

		if (weigher->shares[i] > 0)
			count = weigher->shares[i] /
				weigher->sums_of_shares[row -
							weigher->rows.rows] *
				(double)row->total;
		if (i < graph->n_blocks)
			graph->blocks[i].weight = count / calls;
		else
			graph->edges[i - graph->n_blocks].weight =
				count / calls;
	}
	graph->is_weighed = true;
}

static int weigh_parts(struct weigher *weigher, struct scratch *scratch)
{
	const struct bctr_graph *graph = weigher->graph;
	uint64_t entries =
		total_or_0(find_labelled(weigher, ENTRIES_NAME, NULL));
	size_t n = weigher->n_parts = (size_t)graph->n_blocks + graph->n_edges;
	enum bctr_fit fit;
	int err;

	weigher->row_of = scratch_new(scratch, struct bctr_counter *, n);
	weigher->guesses = scratch_new(scratch, double, n);
	weigher->shares = scratch_new(scratch, double, n);
	weigher->sums_of_shares = scratch_new(scratch, double, weigher->rows.n);
	err = scratch_error(scratch) ?: match_parts(weigher, scratch);
	if (err)
		return err;
	fit = judge_fit(weigher, entries);
	if (fit == BCTR_FIT_NONE)
		return fit;
	err = bctr_graph_estimate(graph, weigher->guesses,
				  weigher->guesses + graph->n_blocks);
	err = err ?: find_shares(weigher, scratch);
	if (err)
		return err;
	fill_weights(weigher, (double)(entries ?: 1));
	return fit;
}

int bctr_graph_weigh(struct bctr_graph *graph,
		     const struct bctr_snapshot *weights, const char *group,
		     const char *name)
{
	struct weigher weigher = { .graph = graph };
	struct scratch scratch = { 0 };
	int result;

	if (!graph)
		return bctr_fail_null("the graph");
	graph->is_weighed = false;
	result = bctr_gather_rows(weights, group, name, &weigher.rows);
	if (!result && weigher.rows.n)
		result = weigh_parts(&weigher, &scratch);
	bctr_table_free(&weigher.rows);
	bctr_scratch_free(&scratch);
	return result;
}
