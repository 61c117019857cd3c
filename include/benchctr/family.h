/* SPDX-License-Identifier: MIT */
/*
 * Families: counters that are indexed at run time, as by opcode or by object
 * type. Histograms: families with a bucket for each power of two.
 *
 * Each cell is an ordinary counter with an id. Handles are plain values that
 * may be copied, and are never freed. A zeroed one counts into the sink.
 */
#ifndef BENCHCTR_FAMILY_H
#define BENCHCTR_FAMILY_H

#include <benchctr/counter.h>
#include <benchctr/stub.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Index i below n has the id first + i. The overflow cell is first + n. */
struct bctr_family {
	bctr_id first;
	uint32_t n;
};

#define BCTR_OVERFLOW_LABEL "(other)"

/*
 * Returns the label of an index or a key: in `buf`, or in a string of its own,
 * which is copied. NULL leaves the number as the label.
 *
 * It is asked when a snapshot first finds that the cell has counted, and the
 * answer is kept for good. It runs on any thread that takes a snapshot, with
 * no lock of ours held.
 */
typedef const char *(*bctr_label_fn)(uint64_t key, char *buf, size_t cap,
				     void *arg);

struct bctr_family_options {
	size_t size;
	const char *const *labels; /* n of them, copied; any may be NULL */
	bctr_label_fn label; /* for the cells that the table leaves out */
	void *label_arg;
};

/*
 * Takes n + 1 slots. The same names and n give the same family, and a name that
 * is in use for anything else, or with other labels, gives -EEXIST. After an
 * error, and for a group that is switched off, the handle's n is 0. Its `first`
 * then starts n + 1 ids that are harmless to count in, and are never reported.
 */
BCTR_API int bctr_family_register(const char *group, const char *name,
				  uint32_t n,
				  const struct bctr_family_options *options,
				  struct bctr_family *family);

/*
 * Ends the use of a callback with this argument, by all families and type
 * profiles. It first labels the cells that have counted, so dumps keep their
 * labels, and waits for calls under way. Call it before you free `arg`.
 */
BCTR_API int bctr_label_release(bctr_label_fn label, void *arg);

/* The cell of any index, for bctr_add_at(), bctr_read() or bctr_emit_add(). */
BCTR_API bctr_id bctr_family_id(const struct bctr_family *family,
				uint64_t index);
BCTR_API void bctr_family_add(const struct bctr_family *family, uint64_t index,
			      uint64_t n);

/* Bucket 0 holds the value 0, and bucket i those from 2^(i - 1) to 2^i - 1. */
#define BCTR_HISTOGRAM_BUCKETS 65

struct bctr_histogram {
	struct bctr_family cells; /* indexed by bucket; the last is the sum */
};

BCTR_API int bctr_histogram_register(const char *group, const char *name,
				     struct bctr_histogram *histogram);

/*
 * The bucket of a value. Adding counts it n times, in its bucket and in the
 * sum.
 */
BCTR_API bctr_id bctr_histogram_id(const struct bctr_histogram *histogram,
				   uint64_t value);
BCTR_API void bctr_histogram_add(const struct bctr_histogram *histogram,
				 uint64_t value, uint64_t n);

/*
 * Stubs, with the promises of bctr_emit_add(). All 64 bits of `reg` are the
 * index or the value. `amount` is what to add, or NULL for 1: its id is 0, and
 * only its value can be patched. They leave static counts alone.
 */
BCTR_API int bctr_emit_family_add(void *buf, size_t cap,
				  const struct bctr_site *site,
				  const struct bctr_family *family,
				  unsigned int reg,
				  const struct bctr_incr *amount,
				  struct bctr_stub_info *info);
BCTR_API int bctr_emit_histogram_add(void *buf, size_t cap,
				     const struct bctr_site *site,
				     const struct bctr_histogram *histogram,
				     unsigned int reg,
				     const struct bctr_incr *amount,
				     struct bctr_stub_info *info);

#ifdef BCTR_DISABLE
#include <benchctr/disabled/family.h>
#else
BCTR_INLINE_ bctr_id bctr_family_id(const struct bctr_family *family,
				    uint64_t index)
{
	/* The mask only tells compilers that it fits. */
	return family->first +
	       ((index < family->n ? index : family->n) & 0xffffffffu);
}

BCTR_INLINE_ void bctr_family_add(const struct bctr_family *family,
				  uint64_t index, uint64_t n)
{
	bctr_add(bctr_family_id(family, index), n);
}

/* Each power of two has 2^bits buckets. */
BCTR_INLINE_ bctr_id bctr_bucket_id_(const struct bctr_family *cells,
				     unsigned int bits, uint64_t value)
{
	uint64_t shift =
		((63 - __builtin_clzll(value | 1u << bits)) & 63) - bits;

	return bctr_family_id(cells, (shift << bits) + (value >> shift));
}

BCTR_INLINE_ void bctr_add_value_(const struct bctr_family *cells,
				  unsigned int bits, uint64_t value, uint64_t n)
{
	bctr_id bucket = bctr_bucket_id_(cells, bits, value);
	bctr_id sum = cells->first + cells->n;
	uint64_t *base = bctr_load_base_();

	if (__builtin_expect(BCTR_ADDRESS_(base) & BCTR_FALLBACK_BIT_, 0)) {
		bctr_add_slow_(bucket, n);
		bctr_add_slow_(sum, value * n);
	} else {
		bctr_add_at(base, bucket, n);
		bctr_add_at(base, sum, value * n);
	}
}

BCTR_INLINE_ bctr_id bctr_histogram_id(const struct bctr_histogram *histogram,
				       uint64_t value)
{
	return bctr_bucket_id_(&histogram->cells, 0, value);
}

BCTR_INLINE_ void bctr_histogram_add(const struct bctr_histogram *histogram,
				     uint64_t value, uint64_t n)
{
	bctr_add_value_(&histogram->cells, 0, value, n);
}
#endif

#ifdef __cplusplus
}
#endif

#endif
