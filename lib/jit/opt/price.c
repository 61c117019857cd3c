// SPDX-License-Identifier: MIT
/*
 * What a probe would cost at each place. The add itself is cheap. What is dear
 * is a jump that the code would not take without it, so this follows layout.c:
 *
 * - An edge that falls through, or is its block's only one, is counted in line.
 * - One edge into a block can have a *landing*: its count lies just before the
 *   block. Whatever fell into the block must then jump.
 * - An early return is mostly counted by callers, in line: see shortcut.c.
 * - Any other edge takes a detour, which is one more jump.
 */
#include "lib/jit/opt/prober.h"

#define JUMP_PRICE 3 /* in adds */
#define SELECT_PRICE 2
#define FLAG_PRICE 1.1 /* of a select whose result is what to add */

/*
 * The estimate has all copies in an unrolled loop share its exits evenly. But
 * many loops are short: say that 1 in n + 1 gets past its nth trip.
 */
static double exit_bias(const struct block *from, const struct block *to)
{
	if (!from->n_copies || (to->n_copies && to->loop == from->loop))
		return 1;
	return from->n_copies / ((from->copy + 1.0) * (from->copy + 2));
}

static bool returns_early(const struct prober *prober,
			  const struct weighed_edge *weighed)
{
	const struct block *to = &prober->function->blocks[weighed->edge->to];

	return !weighed->from &&
	       prober->unit->ops[to->end - 1].kind == OP_RETURN;
}

static void weigh(const struct prober *prober)
{
	const struct block *blocks = prober->function->blocks;
	uint32_t n_edges = bctr_graph_edge_count(prober->graph);

	prober->arrivals[0].falling = 1;
	for (uint32_t i = 0; i < n_edges; i++) {
		struct weighed_edge *weighed = &prober->edges[i];
		const struct block *from = &blocks[weighed->from];
		const struct edge *exits = from->exits;
		uint32_t to = weighed->edge->to;
		enum exit jumps = should_flip(from, weighed->from) ? EXIT_NEXT :
								     EXIT_TAKEN;

		weighed->weight = prober->edge_costs[i];
		if (!prober->function->is_weighed)
			weighed->weight *= exit_bias(from, &blocks[to]);
		weighed->needs_detour = weighed->edge == &exits[jumps] &&
					exits[!jumps].to != NONE &&
					!returns_early(prober, weighed) &&
					!from[1].is_predicated;
		weighed->needs_detour |= from->n_cases > 0;
		prober->arrivals[to].n_edges++;
		if (to == weighed->from + 1 && !weighed->needs_detour)
			prober->arrivals[to].falling =
				from->is_predicated ?
					prober->block_costs[weighed->from - 1] :
					weighed->weight;
	}
}

/* In `if c goto A; goto B; A:`, layout makes one branch of the two jumps. */
static bool is_folded_jump(const struct prober *prober, uint32_t number)
{
	const struct block *block = &prober->function->blocks[number];

	return number && block->end == block->first + 1 &&
	       prober->unit->ops[block->first].kind == OP_JUMP &&
	       prober->arrivals[number].n_edges == 1 &&
	       block[-1].exits[EXIT_NEXT].to == number &&
	       block[-1].exits[EXIT_TAKEN].to == number + 1;
}

static void find_heaviest(const struct prober *prober, bool must_have_probe)
{
	uint32_t n_edges = bctr_graph_edge_count(prober->graph);

	for (uint32_t i = 0; i < prober->function->n_blocks; i++)
		prober->arrivals[i].heaviest = NONE;
	for (uint32_t i = 0; i < n_edges; i++) {
		const struct weighed_edge *weighed = &prober->edges[i];
		struct arrivals *at = &prober->arrivals[weighed->edge->to];
		double to_beat = at->heaviest == NONE ?
					 at->falling :
					 prober->edges[at->heaviest].weight;

		if (weighed->needs_detour && weighed->weight > to_beat &&
		    (!must_have_probe || weighed->edge->cells.probe != NO_CELL))
			at->heaviest = i;
	}
}

/* The extra jumps that a probe on the edge would bring. */
static double extra_jumps(const struct prober *prober, uint32_t number)
{
	const struct weighed_edge *weighed = &prober->edges[number];
	uint32_t to = weighed->edge->to;

	if (prober->arrivals[to].heaviest == number)
		return prober->arrivals[to].falling;
	if (weighed->needs_detour || is_folded_jump(prober, weighed->from) ||
	    is_folded_jump(prober, to))
		return weighed->weight;
	return 0;
}

/* A select is counted each time, whichever way it goes. */
static void price_selects(const struct prober *prober)
{
	const struct block *blocks = prober->function->blocks;
	uint32_t n_edges = bctr_graph_edge_count(prober->graph);

	for (uint32_t i = 0; i < n_edges; i++) {
		uint32_t from = prober->edges[i].from;
		uint32_t arm = blocks[from].is_predicated ? from : from + 1;
		enum exit way = EXIT_NEXT;
		double price = SELECT_PRICE;

		if (!blocks[arm].is_predicated)
			continue;
		if (prober->edges[i].edge == &blocks[arm - 1].exits[EXIT_TAKEN])
			way = EXIT_TAKEN;
		if (bctr_jit_find_flag(prober->unit, &blocks[arm], way) !=
		    OP_NONE)
			price = FLAG_PRICE;
		prober->edge_costs[i] = price * prober->block_costs[arm - 1];
		if (way == EXIT_NEXT)
			prober->block_costs[arm] = prober->edge_costs[i];
	}
}

/* Fills in the costs with how often each place runs in a call. */
static int find_weights(const struct prober *prober)
{
	int fit;

	if (!prober->function->is_weighed)
		return bctr_jit_guess_weights(prober);
	fit = bctr_jit_weigh_graph(prober->unit, prober->function,
				   prober->graph);
	if (fit < 0)
		return fit;
	return bctr_graph_estimate(prober->graph, prober->block_costs,
				   prober->edge_costs);
}

int bctr_jit_price_probes(const struct prober *prober)
{
	uint32_t n_edges = bctr_graph_edge_count(prober->graph);
	int err = find_weights(prober);

	if (err)
		return err;
	weigh(prober);
	for (uint32_t i = 1; i < prober->function->n_blocks; i++) {
		if (!is_folded_jump(prober, i))
			continue;
		prober->arrivals[i + 1].falling = prober->block_costs[i];
		prober->block_costs[i] *= 1 + JUMP_PRICE;
	}
	find_heaviest(prober, false);
	for (uint32_t i = 0; i < n_edges; i++)
		prober->edge_costs[i] = prober->edges[i].weight +
					JUMP_PRICE * extra_jumps(prober, i);
	price_selects(prober);
	return 0;
}

void bctr_jit_choose_landings(const struct prober *prober)
{
	find_heaviest(prober, true);
	for (uint32_t i = 0; i < prober->function->n_blocks; i++)
		if (prober->arrivals[i].heaviest != NONE)
			prober->function->blocks[i].landing =
				prober->edges[prober->arrivals[i].heaviest]
					.edge;
}
