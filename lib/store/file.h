/* SPDX-License-Identifier: MIT */
/*
 * This family's store. Nothing here calls malloc, or is a cancellation point.
 * The caller has blocked signals, and lets one thread in at a time.
 */
#ifndef LIB_STORE_FILE_H
#define LIB_STORE_FILE_H

#include "lib/store/layout.h"

/* NULL if there is none. */
extern struct store_header *_Atomic bctr_store;

const char *bctr_store_folder(void);
const char *bctr_store_path(void);
uint64_t bctr_pid_namespace(void);

/* Fails with a bare errno. */
int bctr_store_create(const char *name);
void bctr_store_remove(void);

/*
 * Root trusts no store of another user's. So it makes one at load, which
 * bctr_store_create() takes if the process has since changed its user or root.
 */
void bctr_store_reserve(const char *process);
void bctr_store_drop_reserve(void);

/* Only where that is sure: a process that has changed its root cannot tell. */
bool bctr_store_was_removed(void);

/* A part of the store that can grow. */
struct store_span {
	uint64_t offset, end_offset;
	/*
	 * An inaccessible page, just past what has been mapped. It is NULL
	 * while it moves, as another thread may fork then.
	 */
	char *end;
};

/* Maps the bytes that follow its first `from`, zeroed and claimed, anywhere. */
void *bctr_store_map(struct store_span *span, size_t from, size_t size);
void bctr_store_forget(struct store_span *span);
void bctr_store_give_back(void *pages, size_t size);

/* Locks a root for as long as this process lives, if the file can be opened. */
bool bctr_store_hold(uint64_t offset);

void bctr_store_before_fork(void);
void bctr_store_after_fork(void);

/* What tells a file from its successor, and its path from others; or 0. */
void bctr_identify(const char *path, uint64_t *file, uint64_t *place);

#endif
