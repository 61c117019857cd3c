/* SPDX-License-Identifier: MIT */
#ifndef LIB_PMU_EVENT_H
#define LIB_PMU_EVENT_H

#include "lib/base/util.h"

#include <benchctr/event.h>

#define MAX_EVENT_NAME 127
#define WHY_SIZE 176

/* Privilege levels, as in the modifiers u, k and h. */
enum {
	LEVEL_USER = 1,
	LEVEL_KERNEL = 2,
	LEVEL_HYPERVISOR = 4,
	ALL_LEVELS = 7
};

/* The part of perf_event_attr that says what to count. */
struct event_code {
	uint32_t type;
	uint32_t levels; /* 0 for all that the kernel allows */
	uint64_t config, config1, config2;
	uint64_t scale; /* what one count stands for, or 0 for 1 */
	bool is_off_core; /* on a PMU such as msr, which has no counters to
			     share */
};

struct event {
	char name[MAX_EVENT_NAME + sizeof("#64")];
	char why[WHY_SIZE];
	int error; /* negative if it is unavailable for good */
	bool leads; /* it starts a group */
	struct event_code code;
};

/* Makes the event unavailable. An earlier refusal stands. */
void bctr_event_refuse(struct event *event, int error, const char *format, ...)
	__attribute__((format(printf, 3, 4)));

/* Splits a list into events and encodes them. A bad one is only refused. */
int bctr_events_parse(const char *list, struct event events[BCTR_MAX_EVENTS],
		      size_t *n);

/* How many events from the first on are in its group. */
size_t bctr_group_length(const struct event *events, size_t n);

/* Gives events[n] a name that none of those before it has. */
void bctr_event_make_unique(struct event *events, size_t n);

/* `name` is without modifiers, and code->levels is set already. */
bool bctr_encode_generic(const char *name, struct event_code *code);
void bctr_encode_native(const char *name, struct event *event);

/* For pmu/terms/. It writes over `terms`. */
void bctr_encode_terms(const char *pmu, char *terms, struct event *event);

/* False if no PMU in sysfs has that name. Else it drops an earlier refusal. */
bool bctr_encode_bare(const char *name, struct event *event);

/* These call `visit` with each name that those above know. */
typedef int (*name_visitor)(const char *name, const char *description,
			    void *arg);
int bctr_list_generic(name_visitor visit, void *arg);
int bctr_list_sysfs(name_visitor visit, void *arg);
int bctr_list_native(name_visitor visit, void *arg);

void bctr_native_after_fork(void);

/*
 * Tries a group on the calling thread. It refuses the events that do not open,
 * and leaves the kernel's part out of those that only open without it.
 */
void bctr_group_probe(struct event *events, size_t n);

/* Whether the PMU has two counters for each of those that need one. */
bool bctr_events_fit_twice(const struct event *events, size_t n);

/* The reason and remedy for an errno that one thread's open or read met. */
const char *bctr_thread_failure(int error);

/* Whether the PMU counts it, rather than the kernel. */
bool bctr_is_hardware(const struct event_code *code);

/* Whether it is a top-down metric: a share of its group's leader, `slots`. */
bool bctr_is_share_of_slots(const struct event_code *code);

/* A count as the kernel gives it, in the event's own unit. */
static inline uint64_t in_own_unit(const struct event *event, uint64_t count)
{
	return count * (event->code.scale ?: 1);
}

/* Whether cores have PMUs of different kinds, so an event misses some. */
bool bctr_cores_are_hybrid(void);

#define WHY_SCALED \
	"an estimate: it took turns with other events on the PMU's counters; ask for fewer"
#define WHY_HYBRID \
	"it counts on only one kind of this machine's cores; pin the process to that kind"
#define WHY_NEVER_RAN \
	"the PMU had no counter free for it while a thread ran; ask for fewer events, or smaller groups"

#endif
