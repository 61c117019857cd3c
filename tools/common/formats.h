/* SPDX-License-Identifier: MIT */
/* The formats of results, by name and by extension. */
#ifndef TOOLS_COMMON_FORMATS_H
#define TOOLS_COMMON_FORMATS_H

#include "tools/common/flags.h"

#include <benchctr/snapshot.h>

/* The command's own formats, after the library's. */
#define FORMAT_TRACE ((enum bctr_format)(BCTR_FORMAT_GRAAL + 1))
#define FORMAT_PPROF ((enum bctr_format)(FORMAT_TRACE + 1))
#define FORMAT_HTML ((enum bctr_format)(FORMAT_PPROF + 1))

/* By its name or its extension, and else 0. */
enum bctr_format find_format(const char *word);

/* By the extension, and else text. `path` may be NULL. */
enum bctr_format format_of_path(const char *path);
const char *format_name(enum bctr_format format);

/* To an enum bctr_format, from text up to `max`. */
flag_taker take_format;

/* Unless --format has set it, the format goes by the output's path. */
enum status settle_format(const char *path, enum bctr_format last,
			  enum bctr_format *format);

/* To a uint32_t, as in struct bctr_write_options. */
flag_taker take_rows;

/* Unless --rows has set them. A table's last row tells people the variable. */
enum status default_rows(uint32_t *rows);

/* To an enum bctr_rank, which is 0 for the sums. */
flag_taker take_rank;
extern const char *const rank_words[BCTR_RANK_LINES + 1];

/* Refuses what a ranking does not go with. */
enum status check_rank(enum bctr_rank by, enum bctr_format format,
		       bool by_thread);

/* The caller frees it. With 0 for `by` it is NULL. */
enum status rank(const struct bctr_snapshot *dump, enum bctr_rank by,
		 uint32_t flags, struct bctr_snapshot **ranking);

#endif
