/* SPDX-License-Identifier: MIT */
/* What the collector counts, under the names that `benchctr model gc` reads. */
#ifndef GC_COUNTS_H
#define GC_COUNTS_H

#include "object.h"

#include <benchctr/benchctr.h>
#include <benchctr/family.h>

/* Two families, indexed by type. */
struct census {
	struct bctr_family objects, words;
};

struct counts {
	struct census allocated, copied, promoted;
	struct bctr_distribution object_words;
	bctr_id forwards, derefs;
};

extern struct counts counts;

void register_counts(void);

/* Ends the program with benchctr's own message, if `result` is an error. */
void must(int result);

static inline void count_object(uint64_t *base, const struct census *census,
				const struct object *object)
{
	bctr_add_at(base, bctr_family_id(&census->objects, object->type), 1);
	bctr_add_at(base, bctr_family_id(&census->words, object->type),
		    words_of(object));
}

#endif
