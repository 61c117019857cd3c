/* SPDX-License-Identifier: MIT */
#ifndef LIB_CORE_DESCRIPTIONS_H
#define LIB_CORE_DESCRIPTIONS_H

#include "lib/core/names.h"

/* What the texts of a NAME_DESCRIPTION say. */
static inline struct bctr_description
unpack_description(const struct store_name *name)
{
	BCTR_SIZED(bctr_description, description, .group = name->text,
		   .name = second_text(name));

	description.unit = text_after(description.name);
	description.text = text_after(description.unit);
	return description;
}

/* NULL if it has none. */
const struct bctr_description *bctr_description_of(const char *group,
						   const char *name);

/* Calls `visit` with each name's latest, until it fails. */
int bctr_each_description(int (*visit)(void *arg,
				       const struct bctr_description *),
			  void *arg);

#endif
