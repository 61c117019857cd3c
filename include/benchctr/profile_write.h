/* SPDX-License-Identifier: MIT */
/* Writes a program's profile for people and for tools. In libbenchctr-jit. */
#ifndef BENCHCTR_PROFILE_WRITE_H
#define BENCHCTR_PROFILE_WRITE_H

#include <benchctr/profile.h>

#ifdef __cplusplus
extern "C" {
#endif

enum bctr_profile_format {
	BCTR_PROFILE_FORMAT_TEXT, /* the blocks, hottest first */
	BCTR_PROFILE_FORMAT_JSON, /* one object, on one line */
	BCTR_PROFILE_FORMAT_DOT /* one Graphviz digraph, shaded by heat */
};

/* By its extension, in either case: .json, .dot or .gv, and else text. */
BCTR_API enum bctr_profile_format bctr_profile_format_of_path(const char *path);

struct bctr_profile_write_options {
	size_t size;
	enum bctr_profile_format format;
	uint32_t reserved;
};

/*
 * Writes and flushes, the same in any locale. In names, control characters and
 * bytes that are not UTF-8 become U+FFFD. `options` may be NULL.
 */
BCTR_API int
bctr_profile_write(const struct bctr_profile *profile, FILE *stream,
		   const struct bctr_profile_write_options *options);

#ifdef __cplusplus
}
#endif

#endif
