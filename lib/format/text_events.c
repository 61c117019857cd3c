// SPDX-License-Identifier: MIT
/* Events in text, with the ratios that people would work out by hand. */
#include "lib/base/units.h"
#include "lib/format/text.h"

#include <string.h>

/* A '*' stands for the same text in both names, such as "L1-dcache". */
static const struct ratio {
	const char *part, *whole, *meaning;
	double scale;
} ratios[] = {
	{ "instructions", "cycles", " instructions per cycle", 1 },
	{ "instructions", "cpu-cycles", " instructions per cycle", 1 },
	{ "branch-misses", "branches", "% of branches", 100 },
	{ "branch-misses", "branch-instructions", "% of branches", 100 },
	{ "cache-misses", "cache-references", "% of cache references", 100 },
	{ "*-load-misses", "*-loads", "% of loads", 100 },
	{ "*-store-misses", "*-stores", "% of stores", 100 },
	{ "*-prefetch-misses", "*-prefetches", "% of prefetches", 100 },
};

/* Where the modifiers start, in "cycles:u" or "cpu/cycles/u". */
static size_t unmodified_length(const char *name)
{
	const char *slash = strrchr(name, '/');

	return slash ? (size_t)(slash - name) : strcspn(name, ":#");
}

/* Whether a name, less its modifiers, fits. `stem` is its PMU, and the '*'. */
static bool fits(const char *name, const char *pattern, size_t *stem)
{
	size_t length = unmodified_length(name);
	size_t fixed = strlen(pattern) - (*pattern == '*');

	*stem = length - fixed;
	return (length > fixed ? *pattern == '*' || name[*stem - 1] == '/' :
				 length == fixed && *pattern != '*') &&
	       !strncasecmp(name + *stem, pattern + (*pattern == '*'), fixed);
}

static bool have_same_modifiers(const char *a, const char *b)
{
	a += unmodified_length(a);
	b += unmodified_length(b);
	return strcspn(a, "#") == strcspn(b, "#") &&
	       !strncmp(a, b, strcspn(a, "#"));
}

/* Partial counts may cover different threads, so their ratio means nothing. */
static bool is_whole(const struct bctr_event *event)
{
	return event->status == BCTR_EVENT_OK ||
	       event->status == BCTR_EVENT_SCALED;
}

static const struct bctr_event *find_whole(const struct bctr_snapshot *snapshot,
					   const struct bctr_event *part,
					   const struct ratio *ratio)
{
	size_t stem, other_stem;

	if (!fits(part->name, ratio->part, &stem))
		return NULL;
	for (size_t i = 0; i < snapshot->n_events; i++) {
		const struct bctr_event *other = &snapshot->events[i];

		if (fits(other->name, ratio->whole, &other_stem) &&
		    other_stem == stem &&
		    !strncasecmp(other->name, part->name, stem) &&
		    have_same_modifiers(other->name, part->name) &&
		    is_whole(other) && other->delta)
			return other;
	}
	return NULL;
}

static void put_ratio(const struct page *page,
		      const struct bctr_snapshot *snapshot,
		      const struct bctr_event *event)
{
	size_t stem;

	if (fits(event->name, "task-clock", &stem) && page->seconds > 0)
		fprintf(page->out, "  # %.2f CPUs",
			event->delta / page->seconds / NS_PER_S);
	for (size_t i = 0; i < ARRAY_SIZE(ratios); i++) {
		const struct bctr_event *whole =
			find_whole(snapshot, event, &ratios[i]);

		if (whole) {
			fprintf(page->out, "  # %.2f%s",
				ratios[i].scale * event->delta / whole->delta,
				ratios[i].meaning);
			return;
		}
	}
}

/* Reasons are long, so one that several events have is given once. */
static void put_reasons(const struct page *page,
			const struct bctr_snapshot *snapshot)
{
	const struct bctr_event *events = snapshot->events;

	for (size_t i = 0; i < snapshot->n_events; i++) {
		size_t sharing = 0;

		for (size_t j = 0; events[i].why && j < snapshot->n_events;
		     j++) {
			if (!events[j].why ||
			    strcmp(events[j].why, events[i].why) != 0)
				continue;
			if (j < i)
				break;
			bctr_text_put(page->out, sharing++ ? ", " : "",
				      events[j].name, "");
		}
		if (sharing)
			bctr_text_put(page->out, ": ", events[i].why, "\n");
	}
}

void bctr_text_put_events(const struct page *page,
			  const struct bctr_snapshot *snapshot)
{
	if (snapshot->n_events)
		fprintf(page->out, "%*s %*s %10s %14s  events\n", page->width,
			"total", page->width, "delta", "rate", "status");
	for (size_t i = 0; i < snapshot->n_events; i++) {
		const struct bctr_event *event = &snapshot->events[i];

		if (event->status == BCTR_EVENT_UNAVAILABLE)
			fprintf(page->out, "%*s %*s %10s", page->width, "-",
				page->width, "-", "-");
		else
			bctr_text_put_amounts(page, event->total, event->delta,
					      event_unit(event->name));
		fprintf(page->out, " %14s", bctr_status_name(event->status));
		bctr_text_put(page->out, "    ", event->name, "");
		if (is_whole(event))
			put_ratio(page, snapshot, event);
		putc('\n', page->out);
	}
	if (!snapshot->thread.name)
		put_reasons(page, snapshot);
}
