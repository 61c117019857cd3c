/* SPDX-License-Identifier: MIT */
/* The values of flags. A bad one is reported here, under the flag's name. */
#ifndef TOOLS_COMMON_VALUES_H
#define TOOLS_COMMON_VALUES_H

#include "tools/common/command.h"

#include <benchctr/snapshot.h>
#include <stdint.h>

/* From 1 to `max`. */
enum status parse_count(const char *flag, const char *text, uint64_t max,
			uint64_t *count);

/* Bytes, or with k, M or G for powers of 1024. */
enum status parse_size(const char *flag, const char *text, uint64_t *bytes);

/* With its unit, as in "1.5s", or 0. */
enum status parse_time(const char *flag, const char *text, uint64_t *ns);

/* For flags that add to a list each time. The caller frees it. */
enum status add_events(char **list, const char *more);
enum status add_filter(char **list, const char *more);

/*
 * Cuts a filter after its first glob, which loses the blanks round it. *list is
 * NULL after the last.
 */
char *next_glob(char **list);

/* The command's own format, after the library's. */
#define FORMAT_HTML ((enum bctr_format)(BCTR_FORMAT_GRAAL + 1))

/* By the extension, and else text. `path` may be NULL. */
enum bctr_format format_of_path(const char *path);
const char *format_name(enum bctr_format format);

/* A subcommand writes the formats from text up to `last`. */
enum status parse_format(const char *text, enum bctr_format last,
			 enum bctr_format *format);

/* Unless --format has set it, the format goes by the output's path. */
enum status settle_format(const char *path, enum bctr_format last,
			  enum bctr_format *format);

#endif
