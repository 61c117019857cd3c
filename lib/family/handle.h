/* SPDX-License-Identifier: MIT */
#ifndef LIB_FAMILY_HANDLE_H
#define LIB_FAMILY_HANDLE_H

#include "lib/base/error.h"
#include "lib/core/block.h"
#include "lib/core/registry.h"

#include <benchctr/type_profile.h>

/* What plain families share with those of scopes. */
struct bctr_family bctr_sink_handle(size_t n_cells);
int bctr_read_type_options(const struct bctr_type_profile_options *given,
			   struct bctr_family_options *labels, uint32_t *n);
void bctr_find_keys(struct bctr_type_profile *profile);

/* What they share with those of two dimensions. A hash of no labels is 0. */
int bctr_check_labels(const char *const *labels, uint32_t n);
uint64_t bctr_hash_labels(const char *const *labels, uint32_t n);
int bctr_adopt_labels(struct family *family, uint64_t hash);
int bctr_register_labelled(const char *group, const char *name,
			   enum bctr_cell kind, uint32_t n,
			   const struct bctr_family_options *options,
			   struct bctr_family *handle);
int bctr_finish_handle(int err, struct bctr_family *handle, size_t n_cells);

/* Also zeroes *value. */
int bctr_check_quantile(double q, uint64_t *value);

/* A handle is zeroed, or is what registering one of this kind gave. */
static inline int check_handle(const struct bctr_family *cells,
			       enum bctr_cell kind, const char *what)
{
	const struct family *family = NULL;

	if (!cells)
		return bctr_fail_null(what);
	if (!cells->n && (!cells->first || cells->first == FIRST_SINK_ID))
		return 0;
	if (cells->first && cells->first < bctr_slots_in_use())
		family = bctr_counter(cells->first)->family;
	if (family && family->kind == kind && family->first == cells->first &&
	    family->n == cells->n)
		return 0;
	return bctr_fail(
		EINVAL,
		"%s was not registered as one, or its scope has been released",
		what);
}

#endif
