/* SPDX-License-Identifier: MIT */
/*
 * Generated code in perf: names in /tmp/perf-PID.map, and names, code and
 * source lines in a jitdump, for `perf inject --jit`. That is in a new folder,
 * benchctr-jit-PID-XXXXXX, under $TMPDIR or /tmp.
 *
 * Nothing is written until bctr_perf_map_enable() or BENCHCTR_PERF_MAP=1 asks
 * for it. Any thread may make these calls, but no signal handler. The files are
 * for their owner only, and outlive the process, as perf reads them afterwards.
 * The host may write to the map too, if it appends whole lines.
 *
 * A forked child starts its own files at its first add or enable, with the code
 * that it inherited. One that only calls exec so leaves no file.
 */
#ifndef BENCHCTR_PERF_MAP_H
#define BENCHCTR_PERF_MAP_H

#include <benchctr/common.h>

#ifdef __cplusplus
extern "C" {
#endif

/*
 * Creates the files, or empties a map that is older than the process, and turns
 * them on for good. Code that was added before is not in them.
 *
 * Fails with -EEXIST if a link, another user's file or anything but a regular
 * file has the map's name, and else with the error of the system call.
 */
BCTR_API int bctr_perf_map_enable(void);

/* 1 or 0, so that a generator can skip the making of names. */
BCTR_API int bctr_perf_map_is_enabled(void);

/*
 * Names and copies `size` bytes of code, before they run. They replace what was
 * at that address. It does nothing while the map is off, or for a size of 0.
 * Code that cannot be read is stored as zeros. In the name, control characters
 * and bytes that are not UTF-8 become '?'.
 *
 * Fails with -EINVAL for a NULL or empty argument, -ENAMETOOLONG past
 * BCTR_MAX_NAME bytes, or as bctr_perf_map_enable() does. The first failure of
 * a file also prints one line, so a generator may ignore the result.
 */
BCTR_API int bctr_perf_map_add(const void *code, size_t size, const char *name);

/* The source of the code from `offset` up to the next line's. */
struct bctr_perf_line {
	const char *file;
	uint32_t offset; /* in bytes, from the start of the code */
	uint32_t line; /* from 1; 0 for none */
};

/*
 * The same, with n source lines for `perf annotate`. Also fails with -EINVAL if
 * one has no file, or if offsets fall or lie outside the code.
 */
BCTR_API int bctr_perf_map_add_lines(const void *code, size_t size,
				     const char *name,
				     const struct bctr_perf_line *lines,
				     size_t n);

#ifdef BCTR_DISABLE
#include <benchctr/disabled/perf_map.h>
#endif

#ifdef __cplusplus
}
#endif

#endif
