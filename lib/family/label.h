/* SPDX-License-Identifier: MIT */
#ifndef LIB_FAMILY_LABEL_H
#define LIB_FAMILY_LABEL_H

#include "lib/core/names.h"
#include "lib/core/registry.h"

#include <benchctr/family.h>

#define LABEL_SIZE (BCTR_MAX_NAME + 1)

/* Room for the longest number, or the suffix that makes a label unique. */
#define NUMBER_SIZE 48

/* What a cell is called that has no other label. */
void bctr_number_label(enum bctr_cell kind, uint64_t key, bool is_overflow,
		       char text[NUMBER_SIZE]);

/* Likewise in a family with two dimensions. Returns `text`. */
const char *bctr_join_labels(const struct store_name *row,
			     const struct store_name *column,
			     char text[LABEL_SIZE]);

/* These take the id of a cell. */
bool bctr_is_overflow(bctr_id id);
enum bctr_cell bctr_cell_kind(bctr_id id);
uint64_t bctr_cell_key(bctr_id id);

/* Gives it `wanted` for good, or the nearest that is free. NULL: its number. */
int bctr_label_cell(bctr_id id, const char *wanted);

/* Likewise with a callback's answer. */
int bctr_label_by_callback(bctr_id id, const char *answer);

/* The flags of a row with this label, which is in the store, or NULL. */
static inline uint32_t label_flags(const char *label)
{
	return label && *text_after(label) ? BCTR_COUNTER_CALLBACK : 0;
}

/*
 * Makes sure that it has a label, and returns 0. If a callback might yet give
 * one, and not `all_were_asked`, it writes a stand-in instead and returns 1.
 */
int bctr_resolve_label(bctr_id id, bool all_were_asked,
		       char stand_in[LABEL_SIZE]);

/* How often there was no memory for a callback's answer. */
extern _Atomic unsigned int bctr_labels_lost;

/* As a snapshot does, so that the next round of callbacks labels them. */
void bctr_mark_counted_cells(void);

/* The answer is empty if there is none. */
void bctr_ask_for_label(struct callback *callback, uint64_t key,
			char answer[LABEL_SIZE]);

/* `label` may be NULL. A pair that the family has already is not added. */
int bctr_add_labeller(struct family *family, bctr_label_fn label, void *arg);

#endif
