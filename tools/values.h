/* SPDX-License-Identifier: MIT */
/* The values of flags. A bad one is reported here, under the flag's name. */
#ifndef TOOLS_VALUES_H
#define TOOLS_VALUES_H

#include "command.h"

#include <stdint.h>

/* From 1 to `max`. */
enum status parse_count(const char *flag, const char *text, uint64_t max,
			uint64_t *count);

/* Bytes, or with k, M or G for powers of 1024. */
enum status parse_size(const char *flag, const char *text, uint64_t *bytes);

/* With its unit, as in "1.5s", or 0. */
enum status parse_time(const char *flag, const char *text, uint64_t *ns);

/* As --filter takes it. */
enum status check_filter(const char *text);

#endif
