// SPDX-License-Identifier: MIT
/* The output of benchctr events. Text has a section for each reason. */
#include "tools/events/print.h"
#include "tools/common/terminal.h"

#include <stdio.h>
#include <string.h>

#define WIDTH 79
#define NAME_WIDTH 24
/* A processor has hundreds of events, which all fail for one reason. */
#define MAX_BRIEF_NAMES 10

static bool in_one_section(const struct listed_event *a,
			   const struct listed_event *b)
{
	return a->opens == b->opens && !strcmp(a->why, b->why);
}

static bool starts_section(const struct listed_event *events, size_t index)
{
	for (size_t i = 0; i < index; i++)
		if (in_one_section(&events[i], &events[index]))
			return false;
	return true;
}

static void print_heading(const struct listed_event *first, size_t members)
{
	const char *remedy = strstr(first->why, "; ");
	int reason = remedy ? remedy - first->why : (int)strlen(first->why);

	printf("%s (%zu)\n", first->opens ? "Available" : "Unavailable",
	       members);
	if (reason)
		printf("%s %.*s\n",
		       first->opens ? "Limit: " : "Reason:", reason,
		       first->why);
	if (remedy)
		printf("Remedy: %s\n", remedy + 2);
}

/* The section is those of the n events that are like the first. */
static void print_rows(const struct listed_event *events, size_t n)
{
	for (const struct listed_event *at = events; at < events + n; at++) {
		if (!in_one_section(events, at))
			continue;
		if (at->description[0])
			printf("  %-*s %s\n", NAME_WIDTH, at->name,
			       at->description);
		else
			printf("  %s\n", at->name);
	}
}

static void print_names(const struct listed_event *events, size_t n,
			size_t members)
{
	size_t shown = 0, column = 0;

	for (size_t i = 0; i < n && shown < MAX_BRIEF_NAMES; i++) {
		if (!in_one_section(events, &events[i]))
			continue;
		if (column && column + 2 + strlen(events[i].name) > WIDTH) {
			putchar('\n');
			column = 0;
		}
		column += printf("  %s", events[i].name);
		shown++;
	}
	putchar('\n');
	if (members > shown)
		printf("  and %zu more, which `benchctr events '*'` lists\n",
		       members - shown);
}

static void print_section(const struct listed_event *events, size_t n,
			  bool brief)
{
	size_t members = 0;

	for (size_t i = 0; i < n; i++)
		members += in_one_section(events, &events[i]);
	print_heading(events, members);
	if (brief && !events->opens)
		print_names(events, n, members);
	else
		print_rows(events, n);
}

void print_events(const struct listed_event *events, size_t n, bool brief)
{
	const char *gap = "";

	for (int opens = 1; opens >= 0; opens--) {
		for (size_t i = 0; i < n; i++) {
			if (events[i].opens != opens ||
			    !starts_section(events, i))
				continue;
			fputs(gap, stdout);
			print_section(events + i, n - i, brief);
			gap = "\n";
		}
	}
}

static void print_member(const char *before, const char *key, const char *text)
{
	printf("%s\"%s\":", before, key);
	put_json_string(stdout, text);
}

void print_events_as_json(const struct listed_event *events, size_t n)
{
	fputs("{\"schema\":1,\"events\":[", stdout);
	for (size_t i = 0; i < n; i++) {
		print_member(i ? ",\n{" : "\n{", "name", events[i].name);
		print_member(",", "description", events[i].description);
		print_member(",", "status",
			     events[i].opens ? "ok" : "unavailable");
		if (events[i].why[0])
			print_member(",", "why", events[i].why);
		putchar('}');
	}
	puts("\n]}");
}
