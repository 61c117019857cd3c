// SPDX-License-Identifier: MIT
/* Lists of events, as perf spells them: a,b:u,{c,d}:k */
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

static void encode_event(struct event *event)
{
	char name[sizeof(event->name)], *colon;

	stpcpy(name, event->name);
	/* libpfm4 takes ":u:k", but not ":uk". */
	while ((colon = strrchr(name, ':')) && parse_levels(colon + 1)) {
		event->code.levels |= parse_levels(colon + 1);
		*colon = '\0';
	}
	if (strpbrk(name, "{}")) {
		bctr_event_refuse(
			event, EINVAL,
			"its braces do not match; write a group as {a,b}");
	} else if (strchr(name, '/')) {
		bctr_event_refuse(
			event, EINVAL,
			"perf's pmu/.../ form is not supported; use libpfm4's name for the event, or a raw code such as r00c0");
	} else if (!bctr_encode_generic(name, &event->code)) {
		bctr_encode_native(name, event);
		*strchrnul(name, ':') = '\0';
		if (event->error && bctr_encode_generic(name, &event->code))
			bctr_event_refuse(
				event, EINVAL,
				"its modifier is not supported; use u, k or h");
	}
}

/* A group's modifiers go to the members that have none. */
static void fill_event(struct event *event, struct span name,
		       struct span modifiers)
{
	const char *colon;
	int length;

	*event = (struct event){ 0 };
	length = snprintf(event->name, MAX_EVENT_NAME + 1, "%.*s",
			  (int)min_size(name.length, MAX_EVENT_NAME + 1),
			  name.start);
	colon = strrchr(event->name, ':');
	if (length <= MAX_EVENT_NAME && !(colon && parse_levels(colon + 1)))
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
