/* SPDX-License-Identifier: MIT */
BCTR_GIVES_(int bctr_type_profile_register(
		    const char *group, const char *name,
		    const struct bctr_type_profile_options *options,
		    struct bctr_type_profile *profile),
	    BCTR_CLEAR_(profile));
BCTR_GIVES_(bctr_id bctr_type_profile_id(
		    const struct bctr_type_profile *profile, uint64_t key),
	    0);
BCTR_NOTHING_(void bctr_type_profile_add(
	const struct bctr_type_profile *profile, uint64_t key, uint64_t n));
BCTR_GIVES_(int bctr_emit_type_profile_add(
		    void *buf, size_t cap, const struct bctr_site *site,
		    const struct bctr_type_profile *profile, unsigned int reg,
		    const struct bctr_incr *amount,
		    struct bctr_stub_info *info),
	    bctr_emit_add(buf, cap, site, amount, 1, info));
BCTR_GIVES_(int bctr_type_profile_read(const struct bctr_type_profile *profile,
				       struct bctr_type_row *rows, size_t max,
				       struct bctr_type_row *rest),
	    (BCTR_CLEAR_N_(rows, max), BCTR_CLEAR_(rest),
	     rest ? (rest->probability = 0x80000000u, 0) : 0));

#define bctr_type_profile_add(profile, key, n) bctr_family_add(profile, key, n)
