/* SPDX-License-Identifier: MIT */
#ifndef LIB_SYMBOLS_MAP_FILE_H
#define LIB_SYMBOLS_MAP_FILE_H

#include <stddef.h>

/*
 * Appends whole lines to this process's map. With a length of 0 it only makes
 * the file ready. The caller serialises calls, and forbids cancellation.
 */
int bctr_perf_file_append(const char *lines, size_t length);

#endif
