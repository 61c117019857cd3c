/* SPDX-License-Identifier: MIT */
#ifndef LIB_DUMP_SETTINGS_H
#define LIB_DUMP_SETTINGS_H

#include "lib/base/parse.h"

#include <benchctr/dump.h>

struct setting {
	const char *name; /* of its variable, after BENCHCTR_ */
	/*
	 * A bad value changes nothing, and the error names the accepted forms.
	 */
	int (*apply)(struct bctr_dump_options *options, const char *value);
};

/* Ends with a NULL name. */
extern const struct setting bctr_dump_settings[];

#endif
