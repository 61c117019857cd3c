/* SPDX-License-Identifier: MIT */
/*
 * A *stream* is a set of arcs with the flow along each: a leftist heap, with
 * the highest key on top. Merging two takes logarithmic time, and scaling one
 * takes none. A stream goes by the index of its top, and 0 is the empty one.
 */
#ifndef LIB_FLOW_STREAM_H
#define LIB_FLOW_STREAM_H

#include <stdint.h>

/* Element 0 of an array of these stays zeroed. */
struct strand {
	uint64_t key;
	/*
	 * The flow of this strand and all below. At the top it is the stream's,
	 * and setting it scales the stream. Further down it may be out of date,
	 * but `own` and the two children's totals are always in proportion.
	 */
	double total;
	double own;
	uint32_t left, right;
	uint32_t rank; /* the length of the way down on the right */
	uint32_t to;
};

/* Makes strands[index] a stream of one arc. */
static inline uint32_t start_stream(struct strand *strands, uint32_t index,
				    uint64_t key, uint32_t to, double flow)
{
	strands[index] = (struct strand){
		.key = key, .total = flow, .own = flow, .rank = 1, .to = to
	};
	return index;
}

uint32_t bctr_stream_merge(struct strand *strands, uint32_t a, uint32_t b);

/* Takes the top arc out of a stream that has one, and returns its flow. */
double bctr_stream_pop(struct strand *strands, uint32_t *stream);

#endif
