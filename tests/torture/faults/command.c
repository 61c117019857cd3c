// SPDX-License-Identifier: MIT
/*
 * Arms the command, from FAULT="CALL KIND". With a CALL of 0 nothing fails, and
 * the calls are listed in the file ../calls.
 */
#include "tests/torture/faults/inject.h"

#include <stdio.h>
#include <stdlib.h>

__attribute__((constructor)) static void arm(void)
{
	static struct injection own;
	char *rest = getenv("FAULT");

	if (!rest)
		return;
	own.target = strtoul(rest, &rest, 10);
	own.fault = strtoul(rest, NULL, 10);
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
		fprintf(list, "%s %zx %u\n", injection->calls[i].name,
			offset_of_site(&injection->calls[i]),
			injection->calls[i].faults);
	if (list)
		fclose(list);
}
