// SPDX-License-Identifier: MIT
#include "lib/flow/stream.h"

/* A rank is at most the logarithm of the size, and a merge walks two spines. */
#define MAX_SPINE 64

static double sum_parts(const struct strand *strands, const struct strand *top)
{
	return top->own + strands[top->left].total + strands[top->right].total;
}

/* Hands the top's total down. Dividing first keeps every value in range. */
static void share_out_stream(struct strand *strands, struct strand *top)
{
	struct strand *left = &strands[top->left];
	struct strand *right = &strands[top->right];
	double parts = sum_parts(strands, top);

	if (parts == top->total || parts == 0)
		return;
	top->own = top->own / parts * top->total;
	left->total = left->total / parts * top->total;
	right->total = right->total / parts * top->total;
}

uint32_t bctr_stream_merge(struct strand *strands, uint32_t a, uint32_t b)
{
	uint32_t spine[MAX_SPINE], length = 0, merged;

	while (a && b) {
		uint32_t *higher = strands[a].key >= strands[b].key ? &a : &b;

		share_out_stream(strands, &strands[*higher]);
		spine[length++] = *higher;
		*higher = strands[*higher].right;
	}
	for (merged = a ?: b; length; merged = spine[--length]) {
		struct strand *top = &strands[spine[length - 1]];

		top->right = merged;
		if (strands[top->left].rank < strands[merged].rank) {
			top->right = top->left;
			top->left = merged;
		}
		top->rank = strands[top->right].rank + 1;
		top->total = sum_parts(strands, top);
	}
	return merged;
}

double bctr_stream_pop(struct strand *strands, uint32_t *stream)
{
	struct strand *top = &strands[*stream];

	share_out_stream(strands, top);
	*stream = bctr_stream_merge(strands, top->left, top->right);
	return top->own;
}
