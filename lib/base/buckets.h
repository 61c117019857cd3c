/* SPDX-License-Identifier: MIT */
/*
 * The buckets of histograms and distributions. With `bits` b, each value below
 * 2^(b + 1) has its own, and each later power of two is split into 2^b.
 */
#ifndef LIB_BASE_BUCKETS_H
#define LIB_BASE_BUCKETS_H

#include "lib/base/util.h"

#include <benchctr/distribution.h>
#include <benchctr/snapshot.h>
#include <stdbool.h>

/* What outputs say of a distribution or histogram. */
#define FIGURE_NAMES "count", "sum", "mean", "p50", "p90", "p99", "max"

static inline bool is_bucket(enum bctr_cell cell)
{
	return cell == BCTR_CELL_HISTOGRAM || cell == BCTR_CELL_DISTRIBUTION;
}

/* Whether it is a bucket, or the sum that goes with buckets. */
static inline bool is_summarized(enum bctr_cell cell)
{
	return is_bucket(cell) || cell == BCTR_CELL_SUM;
}

static inline unsigned int bucket_bits(enum bctr_cell cell)
{
	return cell == BCTR_CELL_DISTRIBUTION ? BCTR_DISTRIBUTION_BITS_ : 0;
}

static inline uint32_t bucket_count(enum bctr_cell cell)
{
	return (65 - bucket_bits(cell)) << bucket_bits(cell);
}

/* The kind of cell `index`, in a family of any kind. */
static inline enum bctr_cell cell_at(enum bctr_cell kind, uint32_t index)
{
	return is_bucket(kind) && index == bucket_count(kind) ? BCTR_CELL_SUM :
								kind;
}

/* A bucket's lowest value; 0 for the sum. */
static inline uint64_t bucket_key(enum bctr_cell cell, uint32_t index)
{
	unsigned int bits = bucket_bits(cell), octave = index >> bits;

	if (!octave || index == bucket_count(cell))
		return octave ? 0 : index;
	return (uint64_t)(index - ((octave - 1) << bits)) << (octave - 1);
}

/* The highest value that is in one bucket with `value`. */
static inline uint64_t bucket_high(enum bctr_cell cell, uint64_t value)
{
	return value | (UINT64_MAX >> 1 >> __builtin_clzll(value | 1) >>
			bucket_bits(cell));
}

static inline bool is_bucket_key(enum bctr_cell cell, uint64_t key)
{
	return !key || bucket_high(cell, key - 1) < key;
}

/* What stands for the values in a bucket. */
static inline uint64_t bucket_middle(enum bctr_cell cell, uint64_t key)
{
	return key + (bucket_high(cell, key) - key + 1) / 2;
}

/* How many of `count` values, from the lowest, make up the fraction `q`. */
static inline unsigned __int128 quantile_rank(unsigned __int128 count, double q)
{
	/* In billionths, as 0.07 * 100 is a little more than 7. */
	const uint64_t whole = 1000000000;

	return (count * nearest(q * whole) + whole - 1) / whole ?: 1;
}

#endif
