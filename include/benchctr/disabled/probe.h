/* SPDX-License-Identifier: MIT */
BCTR_GIVES_(int bctr_probes_new(const struct bctr_graph *graph,
				const struct bctr_probe_options *options,
				struct bctr_probes **probes),
	    BCTR_HANDLE_(bctr_probes, probes));
BCTR_GIVES_(int bctr_probes_register(struct bctr_scope *scope,
				     const struct bctr_graph *graph,
				     const struct bctr_probe_options *options,
				     struct bctr_probes **probes),
	    BCTR_HANDLE_(bctr_probes, probes));
BCTR_NOTHING_(void bctr_probes_free(struct bctr_probes *probes));
BCTR_GIVES_(uint32_t bctr_probes_count(const struct bctr_probes *probes), 0);
BCTR_GIVES_(const struct bctr_probe *bctr_probes_get(
		    const struct bctr_probes *probes, uint32_t probe),
	    NULL);
BCTR_GIVES_(bctr_id bctr_probes_id(const struct bctr_probes *probes,
				   enum bctr_probe_position position,
				   uint32_t index),
	    0);
BCTR_GIVES_(int bctr_probes_set_code(const struct bctr_probes *probes,
				     uint32_t block, const void *code,
				     size_t size),
	    0);
BCTR_GIVES_(int bctr_graph_weigh(struct bctr_graph *graph,
				 const struct bctr_snapshot *weights,
				 const char *group, const char *name),
	    BCTR_FIT_NONE);
BCTR_GIVES_(int bctr_weights_take(struct bctr_scope *scope,
				  struct bctr_snapshot **weights),
	    BCTR_HANDLE_(bctr_snapshot, weights));
#ifndef BCTR_NO_LIBC_
BCTR_GIVES_(int bctr_weights_write(const struct bctr_snapshot *weights,
				   FILE *stream),
	    0);
BCTR_GIVES_(int bctr_weights_read(FILE *stream, struct bctr_snapshot **weights),
	    BCTR_HANDLE_(bctr_snapshot, weights));
#endif

/* These cannot know how long the arrays are that they should fill. */
BCTR_GIVES_(int bctr_graph_estimate(const struct bctr_graph *graph,
				    double *block_weights,
				    double *edge_weights),
	    BCTR_REFUSED_);
BCTR_GIVES_(int bctr_probes_derive(const struct bctr_probes *probes,
				   const uint64_t *values,
				   uint64_t *block_counts,
				   uint64_t *edge_counts, uint64_t *entries),
	    (BCTR_CLEAR_(entries), BCTR_REFUSED_));
BCTR_GIVES_(int bctr_probes_read(const struct bctr_probes *probes,
				 uint64_t *block_counts, uint64_t *edge_counts,
				 uint64_t *entries),
	    (BCTR_CLEAR_(entries), BCTR_REFUSED_));
