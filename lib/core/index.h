/* SPDX-License-Identifier: MIT */
#ifndef LIB_CORE_INDEX_H
#define LIB_CORE_INDEX_H

#include "lib/core/pages.h"
#include "lib/core/util.h"

#include <benchctr/counter.h>

/* 0 if there is none. Without a label, a family's name gives its last cell. */
bctr_id bctr_index_find(const char *group, const char *name, const char *label);

/* These expect the registry's lock. The first makes room for ids to `last`. */
bool bctr_index_grow(struct arena *arena, size_t last);
void bctr_index_add(bctr_id id);

#endif
