/* SPDX-License-Identifier: MIT */
/* The caller serialises these calls, and forbids cancellation. */
#ifndef LIB_SYMBOLS_JITDUMP_H
#define LIB_SYMBOLS_JITDUMP_H

#include "lib/symbols/kept_file.h"

#include <benchctr/perf_map.h>

struct named_code {
	const char *start, *name;
	size_t size;
	const struct bctr_perf_line *lines;
	size_t n_lines;
};

/* jitdump_file.c */

/* Where to try first, or NULL. Only at start-up. */
void bctr_jitdump_prefer(const char *folder);

/* Makes this process's file ready. With `code`, also adds that to it. */
int bctr_jitdump_add(const struct named_code *code);

/* jitdump_records.c. All append, and leave errors unexplained. */

int bctr_jitdump_write_header(int fd);

/* Fills an empty file with the parent's records, under this process's pid. */
int bctr_jitdump_write_inherited(int fd, const struct kept_file *parents);

int bctr_jitdump_write_code(int fd, const struct named_code *code);

#endif
