// SPDX-License-Identifier: MIT
/* Short threads, which count in every way and end in every way. */
#include "tests/torture/soak/soak.h"

#include <inttypes.h>
#include <limits.h>
#include <stdio.h>

#define BATCH 8
#define CROWD 300 /* more than the blocks that are kept spare */
#define STUB_AMOUNT 3
#define STUB_CALLS UINT64_C(5000)
#define NAMES 64
#define KEYS 12 /* more than a profile's rows */

static bctr_id plain, by_macro, by_stub, unattached, late;
static stub_fn stub, atomic_stub;
static struct bctr_type_profile types;
static _Atomic uint64_t counts_by_key[KEYS];
static pthread_key_t late_key;
static __thread unsigned int destructor_rounds;

static const char *label(uint64_t key, char *buf, size_t cap, void *arg)
{
	happened("a label");
	snprintf(buf, cap, "%c%" PRIu64, *(char *)arg, key / 2);
	return buf;
}

/* New names come all through the run, and threads race for the newest. */
void register_and_count(void)
{
	unsigned int known = 1 + NAMES * peek(&percent_done) / 100;
	uint64_t n = 1 + below(9), index = below(5);
	struct bctr_family_options labels = { .size = sizeof(labels),
					      .label = label,
					      .label_arg = strdup("cell") };
	struct bctr_type_profile profile;
	struct bctr_family family;
	char name[16];
	bctr_id id;

	snprintf(name, sizeof(name), "%" PRIu64, below(known));
	must(bctr_register("soak-counters", name, &id));
	count(id, n);
	must(bctr_family_register("soak-families", name, 3, &labels, &family));
	booked(family.first + (index < 3 ? index : 3), n,
	       bctr_family_add(&family, index, n));
	must(bctr_label_release(label, labels.label_arg));
	free(labels.label_arg);
	must(bctr_type_profile_register("soak-types", name, NULL, &profile));
	count(bctr_type_profile_id(&profile, index), n);
}

static void count_somehow(void)
{
	uint64_t n = 1 + below(UINT32_MAX), key = below(KEYS);

	switch (below(5)) {
	case 0:
		count(plain, n);
		break;
	case 1:
		booked(by_macro, n, ({ BCTR_COUNT("soak", "by_macro", n); }));
		break;
	case 2:
		booked(plain, n, bctr_add_at(bctr_base(), plain, n));
		break;
	case 3:
		booked(by_stub, STUB_AMOUNT, stub());
		break;
	default:
		count(bctr_type_profile_id(&types, key), n);
		bump(&counts_by_key[key], n);
	}
}

void check_type_profile(void)
{
	struct bctr_type_row rows[KEYS], rest;
	int n = bctr_type_profile_read(&types, rows, KEYS, &rest);
	uint64_t others = 0;

	for (int key = 0; key < KEYS; key++)
		others += peek(&counts_by_key[key]);
	for (int i = 0; i < n; i++) {
		check(rows[i].count == peek(&counts_by_key[rows[i].key]));
		others -= rows[i].count;
	}
	check(n >= 0 && rest.count == others);
}

static void run_stubs_unannounced(void *barrier)
{
	stub_fn chosen = below(2) ? stub : atomic_stub;
	bctr_id id = chosen == stub ? by_stub : unattached;

	book_before(id, STUB_AMOUNT * STUB_CALLS);
	pthread_barrier_wait(barrier);
	for (uint64_t i = 0; i < STUB_CALLS; i++)
		chosen();
	book_after(id, STUB_AMOUNT * STUB_CALLS);
}

/* All at once, with no block. One stub attaches, and the other may not. */
void count_unattached(void)
{
	pthread_t threads[BATCH];
	pthread_barrier_t barrier;

	pthread_barrier_init(&barrier, NULL, BATCH);
	for (int i = 0; i < BATCH; i++)
		threads[i] = spawn(run_stubs_unannounced, &barrier);
	for (int i = 0; i < BATCH; i++)
		must(pthread_join(threads[i], NULL));
	pthread_barrier_destroy(&barrier);
}

static void count_late(void *first)
{
	if (--destructor_rounds) {
		must(pthread_setspecific(late_key, first));
		return;
	}
	count(late, 1);
	if (*(bool *)first)
		happened("a first count in a destructor");
}

static void count_in_destructor(bool first)
{
	static bool answers[] = { false, true };

	/*
	 * A sanitizer takes the last round, and the library the one after ours.
	 */
	destructor_rounds =
		1 + below(PTHREAD_DESTRUCTOR_ITERATIONS - 2 * instrumented);
	must(pthread_setspecific(late_key, &answers[first]));
}

/* Noreturn, so that ASan clears the redzones of the frames that it unwinds. */
__attribute__((noreturn, noinline)) static void be_cancelled(void)
{
	pthread_testcancel();
	fail("a cancelled thread lives on");
}

static void live_briefly(void *unused)
{
	const struct bctr_thread_options excluded = {
		.size = sizeof(excluded), .flags = BCTR_THREAD_EXCLUDED
	};
	unsigned int fate = below(64);

	if (fate < 4) {
		count_in_destructor(true);
		return;
	}
	if (fate == 4) {
		must(bctr_thread_attach_with(&excluded));
		bctr_add(plain, 1);
		return;
	}
	count_somehow();
	if (fate < 16) {
		count_in_destructor(false);
	} else if (fate < 32) {
		read_one(plain);
	} else if (fate == 32) {
		register_and_count();
	} else if (fate == 33) {
		run_code();
	} else if (fate == 34) {
		must(bctr_managed_enter());
		happened("an exit in managed code");
	} else if (fate == 35 && !below(8)) {
		must(bctr_world_stop(BCTR_FOREVER));
	} else if (fate == 36) {
		must(bctr_managed_enter());
		bctr_blocking_begin();
		pthread_cancel(pthread_self());
		read_one(late);
		happened("a pthread_cancel");
		be_cancelled();
	}
}

void churn(void)
{
	pthread_t threads[BATCH];

	for (int i = 0; i < BATCH; i++)
		threads[i] = spawn(live_briefly, NULL);
	for (int i = 0; i < BATCH; i++)
		must(pthread_join(threads[i], NULL));
}

static void join_crowd(void *barrier)
{
	count_somehow();
	pthread_barrier_wait(barrier);
}

/* It also fills the caches of blocks and stacks, so rounds end alike. */
void crowd(void)
{
	pthread_t threads[CROWD];
	pthread_barrier_t barrier;

	pthread_barrier_init(&barrier, NULL, CROWD);
	for (int i = 0; i < CROWD; i++)
		threads[i] = spawn(join_crowd, &barrier);
	for (int i = 0; i < CROWD; i++)
		must(pthread_join(threads[i], NULL));
	pthread_barrier_destroy(&barrier);
}

void churn_set_up(void)
{
	plain = counter("plain");
	by_macro = counter("by_macro");
	by_stub = counter("by_stub");
	unattached = counter("unattached");
	late = counter("late");
	stub = make_stub(by_stub, STUB_AMOUNT, true);
	atomic_stub = make_stub(unattached, STUB_AMOUNT, false);
	must(bctr_type_profile_register("soak", "types", NULL, &types));
	must(pthread_key_create(&late_key, count_late));
}
