// SPDX-License-Identifier: MIT
/* Lists of events, as perf spells them: a,b:u,{c,d}:k,pmu/e,f=1/u */
#include "lib/base/parse.h"
#include "lib/base/error.h"
#include "lib/base/utf8.h"
#include "lib/pmu/event.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void bctr_event_refuse(struct event *event, int error, const char *format, ...)
{
	va_list args;

	if (event->error)
		return;
	va_start(args, format);
	vsnprintf(event->why, sizeof(event->why), format, args);
	va_end(args);
	make_printable(event->why);
	event->error = -error;
}

/* The levels that modifiers name, or 0 if these are none. */
static uint32_t parse_levels(const char *modifiers)
{
	if (modifiers[strspn(modifiers, "ukh")])
		return 0;
	return (strchr(modifiers, 'u') ? LEVEL_USER : 0) |
	       (strchr(modifiers, 'k') ? LEVEL_KERNEL : 0) |
	       (strchr(modifiers, 'h') ? LEVEL_HYPERVISOR : 0);
}

/* Where a name's last modifiers start, or NULL if it ends with none. */
static char *find_levels(char *name)
{
	char *at = name + strlen(name);

	while (at > name && at[-1] != ':' && at[-1] != '/')
		at--;
	return at > name && parse_levels(at) ? at : NULL;
}

static void refuse_modifier(struct event *event)
{
	event->error = 0;
	bctr_event_refuse(event, EINVAL,
			  "its modifier is not supported; use u, k or h");
}

static void encode_with_pmu(char *pmu, char *slash, struct event *event)
{
	char *end = strchr(slash + 1, '/');

	if (!end) {
		bctr_event_refuse(
			event, EINVAL,
			"its second slash is missing; write it as pmu/event=0xc0/");
		return;
	}
	*slash = *end = '\0';
	bctr_encode_terms(pmu, slash + 1, event);
	if (end[1])
		refuse_modifier(event);
}

/* libpfm4 goes first, as it can choose among the PMUs of a hybrid processor. */
static void encode_own_name(char *name, struct event *event)
{
	char *colon = strchrnul(name, ':');
	bool has_modifier = *colon;

	bctr_encode_native(name, event);
	if (!event->error)
		return;
	*colon = '\0';
	if ((bctr_encode_generic(name, &event->code) ||
	     bctr_encode_bare(name, event)) &&
	    has_modifier)
		refuse_modifier(event);
}

static void encode_event(struct event *event)
{
	char name[sizeof(event->name)], *at;

	stpcpy(name, event->name);
	/* libpfm4 takes ":u:k", but not ":uk". */
	while ((at = find_levels(name))) {
		event->code.levels |= parse_levels(at);
		at[at[-1] == ':' ? -1 : 0] = '\0';
	}
	if (strpbrk(name, "{}"))
		bctr_event_refuse(
			event, EINVAL,
			"its braces do not match; write a group as {a,b}");
	else if ((at = strchr(name, '/')))
		encode_with_pmu(name, at, event);
	else if (!bctr_encode_generic(name, &event->code))
		encode_own_name(name, event);
}

/* A group's modifiers go to the members that have none. */
static void fill_event(struct event *event, struct span name,
		       struct span modifiers)
{
	int length;

	*event = (struct event){ 0 };
	length = snprintf(event->name, MAX_EVENT_NAME + 1, "%.*s",
			  (int)min_size(name.length, MAX_EVENT_NAME + 1),
			  name.start);
	if (length <= MAX_EVENT_NAME && !find_levels(event->name))
		length += snprintf(
			event->name + length, MAX_EVENT_NAME + 1 - length,
			"%.*s", (int)min_size(modifiers.length, MAX_EVENT_NAME),
			modifiers.start);
	make_printable(event->name);
	if (length > MAX_EVENT_NAME)
		bctr_event_refuse(event, EINVAL,
				  "its name is longer than %d bytes",
				  MAX_EVENT_NAME);
	else
		encode_event(event);
}

/* Takes text up to a comma, but not one in braces or between two slashes. */
static struct span take_item(struct span *list)
{
	const char *start = list->start, *end = start + list->length, *at;

	for (at = start; at < end && *at != ','; at++)
		if (*at == '{' || *at == '/')
			at = memchr(at + 1, *at == '{' ? '}' : '/', end - at - 1) ?:
				     at;
	*list = at < end ? (struct span){ at + 1, end - at - 1 } :
			   (struct span){ end, 0 };
	return bctr_trim(start, at - start);
}

static int parse_group(struct span item, struct event *events, size_t *n)
{
	const char *end = item.start + item.length;
	const char *close = item.length && item.start[0] == '{' ?
				    memchr(item.start, '}', item.length) :
				    NULL;
	struct span modifiers = { "", 0 };
	size_t first = *n;

	if (close && (close + 1 == end || close[1] == ':')) {
		modifiers = (struct span){ close + 1, end - close - 1 };
		item = (struct span){ item.start + 1, close - item.start - 1 };
	}
	while (item.length) {
		struct span name = take_item(&item);

		if (!name.length)
			continue;
		if (*n == BCTR_MAX_EVENTS)
			return bctr_fail(E2BIG,
					 "the list has more than %d events",
					 BCTR_MAX_EVENTS);
		fill_event(&events[*n], name, modifiers);
		events[*n].leads = *n == first;
		++*n;
	}
	return 0;
}

int bctr_events_parse(const char *text, struct event events[BCTR_MAX_EVENTS],
		      size_t *n)
{
	struct span list = { text, text ? strlen(text) : 0 };
	int err = text ? 0 : bctr_fail_null("the list of events");

	*n = 0;
	while (!err && list.length)
		err = parse_group(take_item(&list), events, n);
	return err;
}

size_t bctr_group_length(const struct event *events, size_t n)
{
	size_t length = 1;

	while (length < n && !events[length].leads)
		length++;
	return length;
}

void bctr_event_make_unique(struct event *events, size_t n)
{
	char *name = events[n].name, *end = name + strlen(name);
	unsigned char repeat = 1;

	for (size_t i = 0; i < n;) {
		if (strcmp(events[i++].name, name) != 0)
			continue;
		snprintf(end, name + sizeof(events->name) - end, "#%u",
			 ++repeat);
		i = 0;
	}
}
