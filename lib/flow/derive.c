// SPDX-License-Identifier: MIT
/* From the probes' values to all counts, in steps. Sums are modulo 2^64. */
#include "lib/flow/probes.h"

#include <string.h>

void bctr_add_step(struct bctr_probes *probes, const struct link *link,
		   uint32_t source)
{
	const struct bctr_probe *place = &link->place;
	uint32_t result = NONE;

	if (place->position == BCTR_PROBE_ON_ENTRY)
		result = 0;
	else if (place->position == BCTR_PROBE_IN_BLOCK)
		result = FIRST_BLOCK_RESULT + place->block;
	else if (place->edge != NONE)
		result = FIRST_BLOCK_RESULT + probes->n_blocks + place->edge;
	probes->steps[probes->n_steps++] =
		(struct step){ source, link->from, link->to, result };
}

uint32_t bctr_probe_link(struct bctr_probes *probes, const struct link *link)
{
	probes->list[probes->n_probes] = link->place;
	bctr_add_step(probes, link, probes->n_probes);
	return probes->n_probes++;
}

uint32_t bctr_take_steps(const struct step *steps, uint32_t n,
			 const uint64_t *values, uint64_t *surplus,
			 uint64_t *results)
{
	uint32_t odd = OUTSIDE;

	for (const struct step *step = steps; step < steps + n; step++) {
		uint64_t count;

		if (step->source == REST_AT_FROM)
			count = surplus[step->from];
		else if (step->source == REST_AT_TO)
			count = -surplus[step->to];
		else
			count = values[step->source];
		surplus[step->from] -= count;
		surplus[step->to] += count;
		if (count > INT64_MAX)
			odd = odd ?: step->from ?: step->to;
		else if (step->result != NONE)
			results[step->result] += count;
	}
	return odd;
}

static uint32_t block_at(const struct bctr_probes *probes, uint32_t vertex)
{
	for (uint32_t i = 0; vertex != OUTSIDE && i < probes->n_steps; i++) {
		const struct step *step = &probes->steps[i];
		uint32_t block = step->result - FIRST_BLOCK_RESULT;

		if (block < probes->n_blocks &&
		    (step->from == vertex || step->to == vertex))
			return block;
	}
	return NONE;
}

static const uint64_t *copy_out(uint64_t *to, const uint64_t *from, uint32_t n)
{
	if (to)
		memcpy(to, from, n * sizeof(*to));
	return from + n;
}

int bctr_derive(const struct bctr_probes *probes, const uint64_t *values,
		uint64_t *block_counts, uint64_t *edge_counts,
		uint64_t *entries, uint32_t *odd_block)
{
	struct scratch scratch = { 0 };
	uint64_t *surplus =
		scratch_new(&scratch, uint64_t,
			    probes->n_vertices + FIRST_BLOCK_RESULT +
				    probes->n_blocks + probes->n_edges);
	const uint64_t *next;
	uint32_t odd;

	if (!surplus)
		return scratch_error(&scratch);
	odd = bctr_take_steps(probes->steps, probes->n_steps, values, surplus,
			      surplus + probes->n_vertices);
	for (uint32_t vertex = 1; !odd && vertex < probes->n_vertices; vertex++)
		if (surplus[vertex])
			odd = vertex;
	*odd_block = block_at(probes, odd);

	next = copy_out(entries, surplus + probes->n_vertices, 1);
	next = copy_out(block_counts, next, probes->n_blocks);
	copy_out(edge_counts, next, probes->n_edges);
	bctr_scratch_free(&scratch);
	return 0;
}

int bctr_probes_derive(const struct bctr_probes *probes, const uint64_t *values,
		       uint64_t *block_counts, uint64_t *edge_counts,
		       uint64_t *entries)
{
	uint32_t odd_block;

	if (!probes)
		return bctr_fail_null("the set of probes");
	if (!values)
		return bctr_fail_null("the array of values");
	return bctr_derive(probes, values, block_counts, edge_counts, entries,
			   &odd_block);
}
