// SPDX-License-Identifier: MIT
/* benchctr events: tries each event, and sorts them by what is in the way. */
#include "tools/common/flags.h"
#include "tools/events/print.h"

#include <benchctr/benchctr.h>
#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char help[] =
	"Usage: benchctr events [--format text|json] [PATTERN]\n"
	"Lists the events that this user can count on this machine, and says why not\n"
	"the rest. The names are for BENCHCTR_EVENTS, --events and benchctr stat -e.\n"
	"\n"
	"  PATTERN        a part of a name, or a glob on all of it, in any case; or\n"
	"                 another spelling to try, such as cycles:u or cpu/event=0xc0/\n"
	"  --format NAME  text (the default) or json\n"
	"\n"
	"Exit status: 0, 1 if no event matches, 2 for usage.\n"
	"\n"
	"Example:\n"
	"  benchctr events '*-misses'\n";

struct search {
	const char *pattern; /* or NULL */
	bool json;
	struct listed_event *found;
	size_t n_found;
};

static bool matches(const char *pattern, const char *name)
{
	return !pattern || strcasestr(name, pattern) ||
	       !fnmatch(pattern, name, FNM_CASEFOLD);
}

static enum status keep(struct search *search, const char *name,
			const char *description, const char *why, bool opens)
{
	struct listed_event *event = reallocarray(
		search->found, search->n_found + 1, sizeof(*event));

	if (!event)
		return fail("no memory for the list of events");
	search->found = event;
	event += search->n_found++;
	*event = (struct listed_event){ strdup(name), strdup(description),
					strdup(why ?: ""), opens };
	if (!event->name || !event->description || !event->why)
		return fail("no memory for the list of events");
	return STATUS_OK;
}

/* Only a region tells of a limit on an event that opens, such as user mode. */
static int keep_if_matching(const struct bctr_event_description *event,
			    void *arg)
{
	struct search *search = arg;
	const struct bctr_event *opened;
	struct bctr_region *region;
	enum status status;

	if (!matches(search->pattern, event->name))
		return STATUS_OK;
	if (event->why)
		return keep(search, event->name, event->description, event->why,
			    false);
	if (bctr_region_new(event->name, &region))
		return fail("%s", bctr_last_error());
	opened = bctr_region_event(region, 0);
	status = keep(search, event->name, event->description, opened->why,
		      opened->status != BCTR_EVENT_UNAVAILABLE);
	bctr_region_free(region);
	return status;
}

/* The list has no aliases, raw codes or modifiers. */
static enum status try_as_spelt(struct search *search)
{
	const struct bctr_event *event;
	struct bctr_region *region;
	enum status status = STATUS_OK;

	if (strpbrk(search->pattern, "*?[") ||
	    bctr_region_new(search->pattern, &region))
		return fail("no event matches; benchctr events lists them");
	for (size_t i = 0; !status && (event = bctr_region_event(region, i));
	     i++)
		status =
			event->status == BCTR_EVENT_UNAVAILABLE ?
				fail("%s: %s", event->name, event->why) :
				keep(search, event->name, "", event->why, true);
	bctr_region_free(region);
	return status;
}

static enum status find_events(struct search *search)
{
	/* BENCHCTR_* in the user's shell is meant for another program. */
	const struct bctr_options options = { .size = sizeof(options),
					      .flags = BCTR_INIT_NO_ENV };
	int result = bctr_init(&options) ?:
			     bctr_events_list(keep_if_matching, search);

	if (result)
		return result < 0 ? fail("%s", bctr_last_error()) :
				    STATUS_FAILED;
	return search->n_found || !search->pattern ? STATUS_OK :
						     try_as_spelt(search);
}

static enum status take_json(const struct flag *flag, const char *value)
{
	*(bool *)flag->to = !strcasecmp(value, "json");
	if (*(bool *)flag->to || !strcasecmp(value, "text"))
		return STATUS_OK;
	return fail_usage("--format: give text or json");
}

static enum status parse_arguments(struct search *search, int argc, char **argv)
{
	const struct usage usage = { "events", help, false };
	const struct flag flags[] = {
		{ "format", take_json, .to = &search->json },
		{ 0 },
	};
	enum status status = parse_flags(&usage, flags, argc, argv);

	if (status)
		return status;
	if (argc - optind > 1)
		return fail_usage(
			"events takes one pattern, not %d; put a glob in quotes",
			argc - optind);
	search->pattern = argv[optind];
	return STATUS_OK;
}

enum status command_events(int argc, char **argv)
{
	struct search search = { 0 };
	enum status status = parse_arguments(&search, argc, argv) ?:
				     find_events(&search);

	if (!status && search.json)
		print_events_as_json(search.found, search.n_found);
	else if (!status)
		print_events(search.found, search.n_found, !search.pattern);
	for (size_t i = 0; i < search.n_found; i++) {
		free(search.found[i].name);
		free(search.found[i].description);
		free(search.found[i].why);
	}
	free(search.found);
	return status;
}
