// SPDX-License-Identifier: MIT
/* Which events there are, and which of them open here. */
#include "lib/base/error.h"
#include "lib/pmu/event.h"

#include <stdlib.h>

struct listing {
	bctr_event_visitor visit;
	void *arg;
	struct event events[BCTR_MAX_EVENTS];
};

/* By way of its name, so that what is listed is what a user can ask for. */
static int try_name(const char *name, const char *description, void *arg)
{
	struct bctr_event_description entry = { sizeof(entry), name,
						description, NULL };
	struct listing *listing = arg;
	size_t n;

	if (bctr_events_parse(name, listing->events, &n) || n != 1)
		return 0;
	bctr_group_probe(listing->events, 1);
	if (listing->events[0].error)
		entry.why = listing->events[0].why;
	return listing->visit(&entry, listing->arg);
}

int bctr_events_list(bctr_event_visitor visit, void *arg)
{
	struct listing *listing;
	int result, cancel;

	if (!visit)
		return bctr_fail_null("the visitor");
	listing = malloc(sizeof(*listing));
	if (!listing)
		return bctr_fail_memory("listing events");
	listing->visit = visit;
	listing->arg = arg;
	cancel = forbid_cancel();
	result = bctr_list_generic(try_name, listing)	    ?:
			 bctr_list_sysfs(try_name, listing) ?:
			 bctr_list_native(try_name, listing);
	restore_cancel(cancel);
	free(listing);
	return result;
}
