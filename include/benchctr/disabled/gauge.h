/* SPDX-License-Identifier: MIT */
BCTR_GIVES_(int bctr_gauge_new(const char *group, const char *name,
			       bctr_gauge_id *id),
	    BCTR_CLEAR_(id));
BCTR_NOTHING_(void bctr_gauge_set(bctr_gauge_id id, int64_t value));
BCTR_NOTHING_(void bctr_gauge_add(bctr_gauge_id id, int64_t amount));
BCTR_GIVES_(int bctr_gauge_register(const char *group, const char *name,
				    bctr_gauge_fn sample, void *arg),
	    0);
BCTR_GIVES_(int bctr_gauge_unregister(const char *group, const char *name), 0);

#define bctr_gauge_set(id, value) (BCTR_DROP_(id), BCTR_DROP_(value))
#define bctr_gauge_add(id, amount) (BCTR_DROP_(id), BCTR_DROP_(amount))
