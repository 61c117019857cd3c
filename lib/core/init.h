/* SPDX-License-Identifier: MIT */
/* What the parts call upwards, without knowing one another. */
#ifndef LIB_CORE_INIT_H
#define LIB_CORE_INIT_H

#include <stdint.h>

struct thread;

/* Starts the library if need be. Re-entrant, and keeps errno. */
void bctr_first_use(void);

/* Called on a thread that has just got its block, with signals blocked. */
void bctr_on_attach(struct thread *thread);

/* Called with a list of dead threads, before their generation is published. */
void bctr_on_fold(struct thread *dead, uint64_t generation);

/* Called for each of them once no reader can see it. */
void bctr_on_recycle(struct thread *thread);

/* Called before a dumper starts. */
int bctr_on_dumper_start(void);

#endif
