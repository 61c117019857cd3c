/* SPDX-License-Identifier: MIT */
/* Everything at once. main.c lists the activities, and runs them in rounds. */
#ifndef TESTS_TORTURE_SOAK_H
#define TESTS_TORTURE_SOAK_H

#include <benchctr/benchctr.h>
#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define ARRAY_SIZE(array) (sizeof(array) / sizeof((array)[0]))
#define NS_PER_MS UINT64_C(1000000)
#define CAPACITY 131072

/* Ordering of our own would hide the library's races from ThreadSanitizer. */
#define peek(object) atomic_load_explicit(object, memory_order_relaxed)
#define poke(object, value) \
	atomic_store_explicit(object, value, memory_order_relaxed)
#define bump(object, n) \
	atomic_fetch_add_explicit(object, n, memory_order_relaxed)

#define check(condition)         \
	((condition) ? (void)0 : \
		       fail("%s:%d: %s", __FILE__, __LINE__, #condition))
#define must(call) check((call) == 0)

/* main.c */
extern bool instrumented; /* by a sanitizer, or by valgrind */
extern _Atomic unsigned int percent_done;
extern _Atomic uint64_t threads_started;

__attribute__((noreturn, format(printf, 1, 2))) void fail(const char *format,
							  ...);
uint64_t below(uint64_t limit); /* from this thread's seeded sequence */
pthread_t spawn(void (*run)(void *), void *arg);

/* books.c: what has been counted, kept without the library. */
#define BOOKED "soak*" /* these groups are in the books */
#define booked(id, n, counting) \
	(book_before(id, n), (counting), book_after(id, n))

bctr_id counter(const char *name);
void book_before(bctr_id id, uint64_t n);
void book_after(bctr_id id, uint64_t n);
void count(bctr_id id, uint64_t n);
void read_one(bctr_id id);
void read_everything(void);
void happened(const char *what);
const char *not_yet_happened(void);
struct bctr_snapshot *take_snapshot(uint32_t flags);

/* churn.c */
void churn_set_up(void);
void churn(void);
void crowd(void);
void register_and_count(void);
void count_unattached(void);
void check_type_profile(void);

/* observe.c */
void events_set_up(void);
void snapshots(void);
void baselines(void);
void gauges(void);
void regions(void);

/* dumps.c */
void dumps_begin_round(void);
void dumps_end_round(void);
void dumpers(void);
void dump_triggers(void);

/* stops.c */
void stops_set_up(void);
void mutate_first(void);
void mutate_second(void);
void stop_world(void);
void forget_mutators(void);
void pester_mutators(void);

/* code.c */
typedef void (*stub_fn)(void);
stub_fn make_stub(bctr_id id, int64_t n, bool may_attach);
void load_code(void);
void run_code(void);
void run_own_code(void);
void cancel_code(void);
void check_profiles(void);
void unload_code(void);

/* scopes.c */
void scopes(void);

/* forks.c */
extern _Atomic pid_t child;
extern bool is_child;
void forks(void);

/* usage.c */
long threads_alive(void);
void check_usage(bool warm);
void print_usage(void);

#endif
