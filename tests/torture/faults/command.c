// SPDX-License-Identifier: MIT
/*
 * Arms the command, from FAULT="CALL KIND". With a CALL of 0 nothing fails, and
 * the calls are listed in the file ../calls.
 */
#include "inject.h"

#include <stdio.h>
#include <stdlib.h>

extern const char program_start[] __asm__("__executable_start");

__attribute__((constructor)) static void arm(void)
{
	static struct injection own;
	char *rest = getenv("FAULT");

	if (!rest)
		return;
	own.target = strtoul(rest, &rest, 10);
	own.fault = strtoul(rest, &rest, 10);
	/* json-c and muparser do not survive a failed allocation. */
	own.spares_other_libraries = !*rest;
	own.armed = true;
	injection = &own;
}

__attribute__((destructor)) static void list_calls(void)
{
	FILE *list;

	if (!injection || injection->target)
		return;
	injection->armed = false;
	list = fopen("../calls", "w");
	for (size_t i = 0; list && i < injection->n_calls && i < MAX_CALLS; i++)
		fprintf(list, "%s %tx %u\n", injection->calls[i].name,
			(const char *)injection->calls[i].site - program_start,
			injection->calls[i].faults);
	if (list)
		fclose(list);
}
