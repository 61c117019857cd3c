/* SPDX-License-Identifier: MIT */
/* An output's part in the store, which holds what the file has yet to get. */
#ifndef LIB_DUMP_KEEP_H
#define LIB_DUMP_KEEP_H

#include "lib/dump/dumper.h"

/* If it is a file. It calls no malloc, and may be repeated. */
void bctr_output_keep(struct output *output, const char *filter);

/* Tells a watcher which process to expect, in case it never finds the store. */
void bctr_announce_store(struct bctr_dumper *dumper);

/* Says what a dump cannot promise, if there is no store. */
int bctr_note_unkept(const struct output *output, struct bctr_snapshot *dump);

/* After each dump, and when the output is to get no more. */
void bctr_keep_dumped(struct output *output, const struct bctr_snapshot *dump);
void bctr_keep_finished(struct output *output);
void bctr_keep_exit(void);

/* Puts into the store what only the living process can say. */
void bctr_keep_sample(bool with_callbacks);

/* Whether the store makes a dump needless, and whether a child has counted. */
bool bctr_store_will_do(const struct output *output);
bool bctr_has_news(const struct bctr_dumper *dumper);

/* heirs.c: writes the last dumps of dead processes that had this output. */
void bctr_dump_dead_children(struct bctr_dumper *dumper, bool is_last);
void bctr_dump_dead_strangers(struct bctr_dumper *dumper);

/* Whether the parent lives, and so will do that, and remove the store. */
bool bctr_parent_will_tidy(void);
void bctr_remove_store_if_last(void);

/* At load, for a process that drops its privileges before its first use. */
void bctr_output_reserve(const struct output *output);

#endif
