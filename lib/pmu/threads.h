/* SPDX-License-Identifier: MIT */
/* Which threads the process has, and which are the library's. No malloc. */
#ifndef LIB_PMU_THREADS_H
#define LIB_PMU_THREADS_H

#include <stdbool.h>
#include <stddef.h>
#include <sys/types.h>

struct thread_list {
	pid_t *tids;
	size_t n, room;
};

/* It can miss a thread if another ends meanwhile. Free it even on failure. */
int bctr_thread_list_take(struct thread_list *list);
void bctr_thread_list_free(struct thread_list *list);

/* Whether all threads that are not in the list end within moments. */
bool bctr_thread_list_holds(const struct thread_list *list);

/* Expects totals_lock. False if there is no memory. */
bool bctr_own_threads_join(void);
bool bctr_is_own_thread(pid_t tid);
void bctr_own_threads_after_fork(void);

#endif
