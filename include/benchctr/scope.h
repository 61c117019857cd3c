/* SPDX-License-Identifier: MIT */
/*
 * Scopes: counters that live and die with a piece of code, such as a trace.
 *
 * In snapshots and dumps, GROUP/NAME is the sum over all scopes, live and
 * released, and never dips. Live scopes have rows of their own besides, as do
 * the hottest released ones. None of these calls is for a signal handler.
 */
#ifndef BENCHCTR_SCOPE_H
#define BENCHCTR_SCOPE_H

#include <benchctr/type_profile.h>

#ifdef __cplusplus
extern "C" {
#endif

/* How many released scopes of each group keep their rows. */
#define BCTR_KEPT_SCOPES 256
#define BCTR_MAX_SCOPE_CELLS 131072u

/*
 * A handle. One that has been released gives -ESTALE, and never another scope.
 */
struct bctr_scope;

struct bctr_scope_options {
	size_t size;
	struct bctr_scope *parent; /* either may be released first */
	const char *file; /* any bytes; NULL for the parent's */
	const void *code;
	size_t code_size;
	uint32_t line; /* from 1; 0 for none */
	uint32_t reserved;
};

/*
 * `name` is any bytes, and may repeat. It is shown with C's escapes, and cut at
 * BCTR_MAX_NAME. *scope is NULL after an error, and for a group that is
 * switched off. Its counters then count into the sink.
 */
BCTR_API int bctr_scope_new(const char *group, const char *name,
			    const struct bctr_scope_options *options,
			    struct bctr_scope **scope);

/*
 * The host says that nothing will count in it again, and has made sure of that
 * as it must to free the code. Its ids are then used for other scopes.
 */
BCTR_API int bctr_scope_release(struct bctr_scope *scope);

/*
 * As the calls without a scope. The ids are ordinary ones, for stubs or C, and
 * bctr_read() gives the scope's own count, from 0. Scopes may differ in the
 * size of a family, so GROUP/NAME is one counter: the sum of all their cells.
 */
BCTR_API int bctr_scope_register(struct bctr_scope *scope, const char *name,
				 bctr_id *id);
BCTR_API int bctr_scope_family_register(
	struct bctr_scope *scope, const char *name, uint32_t n,
	const struct bctr_family_options *options, struct bctr_family *family);
BCTR_API int bctr_scope_type_profile_register(
	struct bctr_scope *scope, const char *name,
	const struct bctr_type_profile_options *options,
	struct bctr_type_profile *profile);

/* The source of one of its counters or cells. A NULL `file` is the scope's. */
BCTR_API int bctr_scope_locate(struct bctr_scope *scope, bctr_id id,
			       const char *file, uint32_t line);

/*
 * Its code, once that has its address. With the perf map on, this and the
 * options' `code` also name the code for perf.
 */
BCTR_API int bctr_scope_set_code(struct bctr_scope *scope, const void *code,
				 size_t size);

/*
 * Sets up to n counts in one pass, in order of registration: one for a counter,
 * and one for each cell of a family. Returns how many the scope has.
 */
BCTR_API int bctr_scope_read(struct bctr_scope *scope, uint64_t *counts,
			     size_t n);

/*
 * Frees the rows of a type profile in a scope, and starts its counts from 0.
 * Dumps keep what it had counted, as the cell "(earlier)".
 */
BCTR_API int bctr_type_profile_reset(const struct bctr_type_profile *profile);

#ifdef BCTR_DISABLE
#include <benchctr/disabled/scope.h>
#endif

#ifdef __cplusplus
}
#endif

#endif
