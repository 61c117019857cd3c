// SPDX-License-Identifier: MIT
/* Stands in for values.c in a build without models. */
#include "tools/common/command.h"
#include "tools/model/values.h"

struct model *model_open(const char *path)
{
	report("cannot load %s: configure left models out of this build; they need muparser",
	       path);
	return NULL;
}

const struct model_value *model_values(struct model *model,
				       const struct bctr_snapshot *snapshot)
{
	(void)model;
	(void)snapshot;
	return NULL;
}

void model_close(struct model *model)
{
	(void)model;
}
