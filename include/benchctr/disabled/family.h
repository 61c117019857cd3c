/* SPDX-License-Identifier: MIT */
BCTR_GIVES_(int bctr_family_register(const char *group, const char *name,
				     uint32_t n,
				     const struct bctr_family_options *options,
				     struct bctr_family *family),
	    BCTR_CLEAR_(family));
BCTR_GIVES_(int bctr_label_release(bctr_label_fn label, void *arg), 0);
BCTR_GIVES_(bctr_id bctr_family_id(const struct bctr_family *family,
				   uint64_t index),
	    0);
BCTR_NOTHING_(void bctr_family_add(const struct bctr_family *family,
				   uint64_t index, uint64_t n));
BCTR_GIVES_(int bctr_histogram_register(const char *group, const char *name,
					struct bctr_histogram *histogram),
	    BCTR_CLEAR_(histogram));
BCTR_GIVES_(bctr_id bctr_histogram_id(const struct bctr_histogram *histogram,
				      uint64_t value),
	    0);
BCTR_NOTHING_(void bctr_histogram_add(const struct bctr_histogram *histogram,
				      uint64_t value, uint64_t n));
BCTR_GIVES_(int bctr_emit_family_add(void *buf, size_t cap,
				     const struct bctr_site *site,
				     const struct bctr_family *family,
				     unsigned int reg,
				     const struct bctr_incr *amount,
				     struct bctr_stub_info *info),
	    bctr_emit_add(buf, cap, site, amount, 1, info));
BCTR_GIVES_(int bctr_emit_histogram_add(void *buf, size_t cap,
					const struct bctr_site *site,
					const struct bctr_histogram *histogram,
					unsigned int reg,
					const struct bctr_incr *amount,
					struct bctr_stub_info *info),
	    bctr_emit_add(buf, cap, site, amount, 1, info));

#define bctr_family_id(family, index) ((void)(family), BCTR_DROP_(index), 0u)
#define bctr_family_add(family, index, n) \
	((void)(family), BCTR_DROP_(index), BCTR_DROP_(n))
#define bctr_histogram_id(histogram, value) bctr_family_id(histogram, value)
#define bctr_histogram_add(histogram, value, n) \
	bctr_family_add(histogram, value, n)
