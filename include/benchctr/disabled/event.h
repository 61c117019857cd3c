/* SPDX-License-Identifier: MIT */
BCTR_GIVES_(int bctr_events_add(const char *list), 0);
BCTR_GIVES_(int bctr_events_list(bctr_event_visitor visit, void *arg), 0);

/* A host may count on an entry for each event, so the handle is their number.
 */
BCTR_API int bctr_region_new(const char *list, struct bctr_region **region)
{
	uintptr_t n = 1;

	while (list && *list)
		if (*list++ == ',')
			n++;
	return BCTR_SET_(region, BCTR_CAST_(struct bctr_region *, n));
}

BCTR_API const struct bctr_event *
bctr_region_event(const struct bctr_region *region, size_t index)
{
	static const struct bctr_event bctr_unavailable_ = {
		sizeof(struct bctr_event), "", "BCTR_DISABLE is defined", 0, 0,
		BCTR_EVENT_UNAVAILABLE,	   0
	};

	return index < BCTR_CAST_(uintptr_t, region) ? &bctr_unavailable_ :
						       NULL;
}

BCTR_GIVES_(int bctr_region_follow(int32_t tid, const char *list,
				   struct bctr_region **region),
	    bctr_region_new(list, region));
BCTR_NOTHING_(void bctr_region_free(struct bctr_region *region));
BCTR_GIVES_(int bctr_region_begin(struct bctr_region *region), 0);
BCTR_GIVES_(int bctr_region_end(struct bctr_region *region), 0);
BCTR_GIVES_(int bctr_region_is_direct(const struct bctr_region *region), 0);
