/* SPDX-License-Identifier: MIT */
/*
 * Names for generated code in `perf report`, through /tmp/perf-PID.map.
 *
 * Nothing is written until bctr_perf_map_enable() or BENCHCTR_PERF_MAP=1 asks
 * for it. Any thread may make these calls, but no signal handler. The file is
 * for its owner only, and outlives the process, as perf reads it afterwards.
 * The host may write to it too, if it appends whole lines.
 *
 * A forked child starts its own file at its first add or enable, with the lines
 * that it inherited. One that only calls exec so leaves no file.
 */
#ifndef BENCHCTR_PERF_MAP_H
#define BENCHCTR_PERF_MAP_H

#include <benchctr/common.h>

#ifdef __cplusplus
extern "C" {
#endif

/*
 * Creates the file, or empties one that is older than the process, and turns
 * the map on for good. Code that was added before is not in it.
 *
 * Fails with -EEXIST if a link, another user's file or anything but a regular
 * file has the name, and else with the error of the system call.
 */
BCTR_API int bctr_perf_map_enable(void);

/* 1 or 0, so that a generator can skip the making of names. */
BCTR_API int bctr_perf_map_is_enabled(void);

/*
 * Names `size` bytes of code. It does nothing while the map is off, or for a
 * size of 0. Control characters and bytes that are not UTF-8 become '?'.
 *
 * Fails with -EINVAL for a NULL or empty argument, -ENAMETOOLONG past
 * BCTR_MAX_NAME bytes, or as bctr_perf_map_enable() does. The first failure of
 * the file also prints one line, so a generator may ignore the result.
 */
BCTR_API int bctr_perf_map_add(const void *code, size_t size, const char *name);

#ifdef __cplusplus
}
#endif

#endif
