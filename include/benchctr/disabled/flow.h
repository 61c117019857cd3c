/* SPDX-License-Identifier: MIT */
/* A graph can be described, for its profile. It keeps nothing. */
BCTR_GIVES_(int bctr_graph_new(uint32_t n_blocks, struct bctr_graph **graph),
	    BCTR_HANDLE_(bctr_graph, graph));
BCTR_NOTHING_(void bctr_graph_free(struct bctr_graph *graph));
BCTR_GIVES_(int bctr_graph_add_block(struct bctr_graph *graph), 0);
BCTR_GIVES_(int bctr_graph_add_edge(struct bctr_graph *graph, uint32_t from,
				    uint32_t to, uint32_t flags),
	    0);
BCTR_GIVES_(int bctr_graph_set_covered(struct bctr_graph *graph,
				       uint32_t block),
	    0);
BCTR_GIVES_(int bctr_graph_set_handler(struct bctr_graph *graph, uint32_t block,
				       uint32_t handler),
	    0);
BCTR_GIVES_(int bctr_graph_describe(struct bctr_graph *graph, uint32_t block,
				    const char *label, const char *file,
				    uint32_t line),
	    0);
BCTR_GIVES_(uint32_t bctr_graph_block_count(const struct bctr_graph *graph), 0);
BCTR_GIVES_(uint32_t bctr_graph_edge_count(const struct bctr_graph *graph), 0);

/* So no question about it has an answer that code could be built on. */
BCTR_GIVES_(int bctr_graph_edge(const struct bctr_graph *graph, uint32_t edge,
				uint32_t *from, uint32_t *to),
	    (BCTR_CLEAR_(from), BCTR_CLEAR_(to), BCTR_REFUSED_));
BCTR_GIVES_(int bctr_graph_dominators(const struct bctr_graph *graph,
				      uint32_t *idom),
	    BCTR_REFUSED_);
BCTR_GIVES_(int bctr_graph_components(const struct bctr_graph *graph,
				      uint32_t *component),
	    BCTR_REFUSED_);
BCTR_GIVES_(int bctr_graph_find_recursive(const struct bctr_graph *graph,
					  uint8_t *can_recurse),
	    BCTR_REFUSED_);
BCTR_GIVES_(int bctr_graph_base_loads(const struct bctr_graph *graph,
				      uint32_t *load_in),
	    BCTR_REFUSED_);
BCTR_GIVES_(int bctr_graph_verify_polls(const struct bctr_graph *graph,
					const uint8_t *polled, uint32_t *cycle),
	    (BCTR_SET_(cycle, BCTR_FLOW_NONE), BCTR_REFUSED_));
#ifndef BCTR_NO_LIBC_
BCTR_GIVES_(int bctr_graph_write_dot(const struct bctr_graph *graph,
				     FILE *stream,
				     const struct bctr_dot_options *options),
	    BCTR_REFUSED_);
#endif

BCTR_GIVES_(int bctr_loops_find(const struct bctr_graph *graph,
				struct bctr_loops **loops),
	    (BCTR_CLEAR_(loops), BCTR_REFUSED_));
BCTR_NOTHING_(void bctr_loops_free(struct bctr_loops *loops));
BCTR_GIVES_(const struct bctr_loop *bctr_loops_get(
		    const struct bctr_loops *loops, uint32_t loop),
	    NULL);
BCTR_GIVES_(uint32_t bctr_loops_of_block(const struct bctr_loops *loops,
					 uint32_t block),
	    BCTR_FLOW_NONE);

BCTR_GIVES_(const char *bctr_strategy_name(enum bctr_strategy strategy),
	    strategy == BCTR_STRATEGY_UNCOVERED ? "uncovered" :
	    strategy == BCTR_STRATEGY_NONE	? "none" :
	    strategy == BCTR_STRATEGY_BACK_EDGE ? "back-edge" :
	    strategy == BCTR_STRATEGY_PATH	? "path" :
						  NULL);
BCTR_GIVES_(int bctr_strategy_parse(const char *name,
				    enum bctr_strategy *strategy),
	    (BCTR_CLEAR_(strategy), BCTR_REFUSED_));
BCTR_GIVES_(int bctr_placement_new(const struct bctr_graph *graph,
				   const struct bctr_placement_options *options,
				   struct bctr_placement **placement),
	    (BCTR_CLEAR_(placement), BCTR_REFUSED_));
BCTR_NOTHING_(void bctr_placement_free(struct bctr_placement *placement));
BCTR_GIVES_(uint32_t bctr_placement_poll_count(
		    const struct bctr_placement *placement),
	    0);
BCTR_GIVES_(const struct bctr_placed_poll *bctr_placement_poll(
		    const struct bctr_placement *placement, uint32_t poll),
	    NULL);
BCTR_GIVES_(uint32_t bctr_placement_poll_of_edge(
		    const struct bctr_placement *placement, uint32_t edge),
	    BCTR_FLOW_NONE);
