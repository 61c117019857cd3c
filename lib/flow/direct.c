// SPDX-License-Identifier: MIT
/*
 * BCTR_PROBES_DIRECT: a probe in each block, and on each edge that does not
 * always run as often as one of its ends.
 */
#include "lib/flow/probes.h"

struct direct_vertex {
	uint32_t n_in, n_out;
	uint32_t probe; /* in its block */
};

static void count_edge(struct bctr_probes *probes, const struct link *link,
		       const struct direct_vertex *vertices)
{
	const struct direct_vertex *from = &vertices[link->from];
	const struct direct_vertex *to = &vertices[link->to];

	if (link->from != OUTSIDE && from->n_out == 1)
		bctr_add_step(probes, link, from->probe);
	else if (to->n_in == 1 && to->n_out == 1)
		bctr_add_step(probes, link, to->probe);
	else
		bctr_probe_link(probes, link);
}

int bctr_count_directly(struct bctr_probes *probes, const struct links *links,
			struct scratch *scratch)
{
	struct direct_vertex *vertices =
		scratch_new(scratch, struct direct_vertex, probes->n_vertices);
	const struct link *link, *end = links->list + links->n;

	if (!vertices)
		return scratch_error(scratch);
	for (link = links->list; link < end; link++) {
		vertices[link->from].n_out++;
		vertices[link->to].n_in++;
		if (link->place.position == BCTR_PROBE_IN_BLOCK)
			vertices[link->from].probe = vertices[link->to].probe =
				bctr_probe_link(probes, link);
	}
	for (link = links->list; link < end; link++)
		if (link->to != OUTSIDE &&
		    link->place.position != BCTR_PROBE_IN_BLOCK)
			count_edge(probes, link, vertices);
	/* Nobody asks for these, but a negative one shows a wrong graph. */
	for (link = links->list; link < end; link++)
		if (link->to == OUTSIDE)
			bctr_add_step(probes, link, REST_AT_FROM);
	return 0;
}
