/* SPDX-License-Identifier: MIT */
#ifndef LIB_FAMILY_LABEL_H
#define LIB_FAMILY_LABEL_H

#include "lib/core/registry.h"

#include <benchctr/family.h>

#define LABEL_SIZE (BCTR_MAX_NAME + 1)

/* These take the id of a cell. */
bool bctr_is_overflow(bctr_id id);
uint64_t bctr_cell_key(bctr_id id);

/* Gives it `wanted` for good, or the nearest that is free. NULL: its number. */
int bctr_label_cell(bctr_id id, const char *wanted);

/*
 * Makes sure that it has a label, and returns 0. If that would take a callback
 * that may not be called, writes a stand-in instead and returns 1.
 */
int bctr_resolve_label(bctr_id id, bool may_call, char stand_in[LABEL_SIZE]);

/* `label` may be NULL. A pair that the family has already is not added. */
int bctr_add_labeller(struct family *family, bctr_label_fn label, void *arg);

/* Asks the family's callbacks in turn. False if none has an answer. */
bool bctr_ask_labellers(bctr_id id, char answer[LABEL_SIZE]);
bool bctr_in_labeller(void);

#endif
