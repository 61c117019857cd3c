/* SPDX-License-Identifier: MIT */
/* What the parts call upwards, without knowing one another. */
#ifndef LIB_INIT_H
#define LIB_INIT_H

struct thread;

/* Starts the library if need be. Re-entrant, and keeps errno. */
void bctr_first_use(void);

/* Called on a thread that has just got its block, with signals blocked. */
void bctr_on_attach(struct thread *thread);

/* Called before a dumper starts. */
int bctr_on_dumper_start(void);

#endif
