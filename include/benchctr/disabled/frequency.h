/* SPDX-License-Identifier: MIT */
/* The arithmetic has no way to refuse, so it stays right, without 128 bits. */
BCTR_API bctr_prob bctr_prob_of(uint64_t n, uint64_t d)
{
	bctr_prob quotient = 0;
	int bit;

	if (n >= d)
		return d ? BCTR_PROB_ONE : 0;
	for (bit = 0; bit < BCTR_PROB_BITS; bit++) {
		quotient = 2 * quotient + (n >= d - n);
		n = n >= d - n ? n - (d - n) : 2 * n;
	}
	return quotient + (n >= d - n);
}

BCTR_API bctr_freq bctr_freq_div(bctr_freq a, bctr_prob p)
{
	if (p >= BCTR_PROB_ONE)
		return a;
	if (!p || a / p > BCTR_FREQ_MAX / BCTR_PROB_ONE)
		return BCTR_FREQ_MAX;
	return a / p * BCTR_PROB_ONE + a % p * BCTR_PROB_ONE / p;
}

BCTR_GIVES_(int bctr_freq_mul_int(bctr_freq a, uint64_t n, bctr_freq *product),
	    n &&a > BCTR_FREQ_MAX / n ?
		    (BCTR_SET_(product, BCTR_FREQ_MAX), BCTR_OVERFLOW_) :
		    BCTR_SET_(product, a *n));

BCTR_GIVES_(int bctr_freq_format(char *buf, size_t cap, bctr_freq a,
				 bctr_freq entry, unsigned int digits),
	    (BCTR_CLEAR_N_(buf, cap), BCTR_REFUSED_));
BCTR_GIVES_(int bctr_graph_frequencies(const struct bctr_graph *graph,
				       const bctr_prob *probabilities,
				       bctr_freq calls, bctr_freq *frequencies),
	    BCTR_REFUSED_);
