/* SPDX-License-Identifier: MIT */
/* A model's values for a whole run, as other subcommands show and compare. */
#ifndef TOOLS_MODEL_VALUES_H
#define TOOLS_MODEL_VALUES_H

#include <benchctr/snapshot.h>
#include <stdbool.h>

struct model;

struct model_value {
	const char *name; /* letters, digits and '_'; good until the close */
	double value; /* NaN where it cannot be worked out */
	bool is_invariant; /* then 0 means that it is broken */
};

/*
 * `path` is a file, "-" or "gc". Returns NULL once it has said why, as it does
 * in a build without models.
 */
struct model *model_open(const char *path);

/*
 * Works the model out from a snapshot's totals, or from a window's deltas.
 * Gives the columns in their order, then the invariants, then an entry whose
 * name is NULL. They are the same names each time, and the next call
 * overwrites the array. Returns NULL once it has said that memory ran out.
 */
const struct model_value *model_values(struct model *model,
				       const struct bctr_snapshot *snapshot);

/* Says why values were undefined or inexact, and frees it. NULL does nothing.
 */
void model_close(struct model *model);

#endif
