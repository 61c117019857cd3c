/* SPDX-License-Identifier: MIT */
BCTR_GIVES_(int bctr_distribution_register(
		    const char *group, const char *name,
		    const struct bctr_distribution_options *options,
		    struct bctr_distribution *distribution),
	    BCTR_CLEAR_(distribution));
BCTR_NOTHING_(void bctr_distribution_add(
	const struct bctr_distribution *distribution, uint64_t value));
BCTR_GIVES_(int bctr_distribution_quantile(
		    const struct bctr_distribution *distribution, double q,
		    uint64_t *value),
	    (BCTR_CLEAR_(value), BCTR_NO_DATA_));
BCTR_GIVES_(int bctr_emit_distribution_add(
		    void *buf, size_t cap, const struct bctr_site *site,
		    const struct bctr_distribution *distribution,
		    unsigned int reg, struct bctr_stub_info *info),
	    bctr_emit_add(buf, cap, site, NULL, 1, info));

#define bctr_distribution_add(distribution, value) \
	((void)(distribution), BCTR_DROP_(value))
