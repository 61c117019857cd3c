/* SPDX-License-Identifier: MIT */
/* Files that are replaced. All of this returns a bare negative errno. */
#ifndef LIB_DUMP_REPLACE_H
#define LIB_DUMP_REPLACE_H

#include "lib/dump/output.h"

/* A file's next version is written beside it, as its draft, and renamed. */
#define DRAFT_SUFFIX ".bctr.tmp"
#define DRAFT_NAME_SIZE (EXPANDED_SIZE + sizeof(DRAFT_SUFFIX))

/* Replaces the series of the process that `info` names with those in `text`. */
int bctr_replace(struct output *output, const char *path,
		 const struct bctr_snapshot_info *info, const char *text);

/* True once each time that we must dump, or see our series expire. */
bool bctr_begin_renewal(struct output *output);

/* Removes what dead processes left in the folder of `path`. */
void bctr_sweep(struct output *output, const char *path);

/* Creates the draft, which locks its file. -EBUSY if another writer has it. */
int bctr_draft_begin(struct known_file *draft, const char *name, mode_t mode);

/* Waits until the other writer's draft is gone, or removes it. */
int bctr_draft_outwait(struct known_file *draft, const char *name);

/* Renames it to `path`, or with NULL removes it. -EBUSY if it is gone. */
int bctr_draft_end(struct known_file *draft, const char *name,
		   const char *path);

#endif
