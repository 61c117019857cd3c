/* SPDX-License-Identifier: MIT */
#ifndef LIB_CORE_RCU_H
#define LIB_CORE_RCU_H

#include "lib/base/util.h"

/* urcu_bp_read_lock(), with a first use that keeps out of a fork's way. */
void bctr_rcu_read_lock(void);
void bctr_rcu_read_unlock(void);

/* Waits for earlier read sections. Returns false if some may be left. */
bool bctr_rcu_wait(void);

/* Whether we run liburcu's own fork hooks, or the host does. */
void bctr_rcu_start(bool own_fork_hooks);

/* Between rcu.c and rcu_fork.c. */
extern THREAD_LOCAL bool bctr_rcu_registered;
void bctr_rcu_register(void);
void bctr_rcu_forget_strays(void);

void bctr_rcu_before_fork(void);
void bctr_rcu_after_fork_in_parent(void);
void bctr_rcu_after_fork_in_child(void);

#endif
