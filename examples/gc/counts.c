// SPDX-License-Identifier: MIT
#include "counts.h"

#include <err.h>
#include <stdlib.h>

struct counts counts;

/* The model costs a type by the class before the colon. */
static const char *const labels[N_TYPES] = {
	[TYPE_PAIR] = "cons:pair",	   [TYPE_NODE] = "fixed:node",
	[TYPE_VECTOR] = "variable:vector", [TYPE_NUMBER] = "fixed:number",
	[TYPE_STRING] = "variable:string",
};

void must(int result)
{
	if (result < 0)
		errx(EXIT_FAILURE, "%s", bctr_last_error());
}

static void register_census(struct census *census, const char *objects,
			    const char *words)
{
	BCTR_SIZED(bctr_family_options, options, .labels = labels);

	must(bctr_family_register("gc", objects, N_TYPES, &options,
				  &census->objects));
	must(bctr_family_register("gc", words, N_TYPES, &options,
				  &census->words));
}

void register_counts(void)
{
	BCTR_SIZED(bctr_distribution_options, sizes, .unit = "words",
		   .description = "The size of a new object, with its header");

	register_census(&counts.allocated, "allocated_objects",
			"allocated_words");
	register_census(&counts.copied, "copied_objects", "copied_words");
	register_census(&counts.promoted, "promoted_objects", "promoted_words");
	must(bctr_distribution_register("heap", "object_words", &sizes,
					&counts.object_words));
	must(bctr_describe("gc", "pause", "ns", "The time of a collection"));
	must(bctr_register("gc", "forwards", &counts.forwards));
	must(bctr_register("gc", "derefs", &counts.derefs));
}
