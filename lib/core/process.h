/* SPDX-License-Identifier: MIT */
#ifndef LIB_CORE_PROCESS_H
#define LIB_CORE_PROCESS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>

#define PROCESS_ID_DIGITS 24

/* Written at first use and in a forked child, when no one else can read it. */
struct process {
	size_t capacity;
	uint64_t start_ns;
	unsigned int forks; /* totals compare only between equal values */
	pid_t pid, parent; /* the second if it has forks */
	char id[1 + PROCESS_ID_DIGITS + 1];
};

/*
 * A host may ignore a registration's error, so dumps say how many there were.
 */
extern _Atomic uint64_t bctr_refused_names;

/*
 * Every public call that registers something returns its result through this.
 */
int bctr_note_refusal(int err);

extern struct process bctr_process;

/* Starts the library if need be. Re-entrant, and keeps errno. */
void bctr_first_use(void);

/* At load, unless it has started: lets `prepare` act before the first use. */
void bctr_begin_early(void (*prepare)(void));

/* Installs the core's fork hooks now, so that they run before the caller's. */
void bctr_hook_fork(void);

int bctr_parse_capacity(const char *value, uint64_t *slots);

/* Only during start-up. Adds to the groups that earlier calls named. */
int bctr_switch_groups_off(const char *list);
bool bctr_group_is_off(const char *group);

/* Sets the pid, the id and the start time. Safe in a signal handler. */
void bctr_process_begin(void);

#endif
