/* SPDX-License-Identifier: MIT */
/* Dump flags. Each takes the place of its BENCHCTR_* variable. */
#ifndef TOOLS_RUN_DUMPS_H
#define TOOLS_RUN_DUMPS_H

#include "tools/common/flags.h"

#include <limits.h>
#include <stdbool.h>

/* `flag` is without its dashes. Call these before the library's first use. */
enum status set_variable(const char *flag, const char *value);
flag_taker take_setting;

/* After the last flag: the format goes by the extension, if none is set. */
enum status settle_dump_format(void);

/* The file that this process will dump to. False if there is none. */
bool get_dump_path(char path[PATH_MAX]);

/*
 * Keeps a profile's counters out of dumps, unless the filter names their group.
 * Call this after the flags, and before the library's first use.
 */
enum status hide_profile_counters(void);

/*
 * Arranges a last dump on standard error, if the program has counters of its
 * own and no dumps were asked for.
 */
enum status dump_by_default(void);

#endif
