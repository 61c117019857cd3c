// SPDX-License-Identifier: MIT
/* From the probes' values to all counts. Sums are modulo 2^64. */
#include "lib/flow/probes.h"

struct deriver {
	uint64_t
		*surplus; /* by vertex: what is known to enter, less to leave */
	uint64_t *block_counts, *edge_counts, *entries;
};

static void learn(const struct deriver *deriver, const struct link *link,
		  uint64_t count)
{
	const struct bctr_probe *place = &link->place;

	deriver->surplus[link->from] -= count;
	deriver->surplus[link->to] += count;
	if (count > INT64_MAX)
		count = 0;
	if (place->position == BCTR_PROBE_IN_BLOCK && deriver->block_counts)
		deriver->block_counts[place->block] = count;
	if (place->edge != NONE && deriver->edge_counts)
		deriver->edge_counts[place->edge] = count;
	if (place->position == BCTR_PROBE_ON_ENTRY && deriver->entries)
		*deriver->entries = count;
}

static void clear(uint64_t *counts, uint32_t n)
{
	for (uint32_t i = 0; counts && i < n; i++)
		counts[i] = 0;
}

int bctr_probes_derive(const struct bctr_probes *probes, const uint64_t *values,
		       uint64_t *block_counts, uint64_t *edge_counts,
		       uint64_t *entries)
{
	struct deriver deriver = { NULL, block_counts, edge_counts, entries };
	struct scratch scratch = { 0 };

	if (!probes)
		return bctr_fail_null("the set of probes");
	if (!values && probes->n_probes)
		return bctr_fail_null("the array of values");
	deriver.surplus = scratch_new(&scratch, uint64_t, probes->n_vertices);
	if (!deriver.surplus)
		return scratch_error(&scratch);

	clear(block_counts, probes->n_blocks);
	clear(edge_counts, probes->n_edges);
	for (uint32_t i = 0; i < probes->n_probes; i++)
		learn(&deriver, &probes->links[probes->probed[i]], values[i]);
	for (uint32_t i = 0; i < probes->n_vertices - 1; i++) {
		const struct step *step = &probes->steps[i];
		const struct link *link = &probes->links[step->link];
		uint64_t surplus = deriver.surplus[step->vertex];

		learn(&deriver, link,
		      link->from == step->vertex ? surplus : -surplus);
	}
	bctr_scratch_free(&scratch);
	return 0;
}
