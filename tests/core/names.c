// SPDX-License-Identifier: MIT
/* Many names at once: registrations that race, and gauges by the thousand. */
#include "tests/support/process.h"

#include <errno.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/time.h>

#define RACERS 4
#define NAMES 20000 /* enough for the index to grow three times */
#define CELLS 3
#define GAUGES 20000 /* more than they have buckets */

static const char *name_of(int number, char name[16])
{
	snprintf(name, 16, "%d", number);
	return name;
}

static bool is_family(int number)
{
	return number % 10 == 0;
}

/* Returns its first id, or 0. */
static bctr_id register_number(const char *group, int number)
{
	static const char *const labels[CELLS] = { "a", "b", "c" };
	const struct bctr_family_options options = { .size = sizeof(options),
						     .labels = labels };
	struct bctr_family family;
	char name[16];

	if (is_family(number))
		bctr_family_register(group, name_of(number, name), CELLS,
				     &options, &family);
	else
		bctr_register(group, name_of(number, name), &family.first);
	return family.first;
}

static void *race(void *ids)
{
	for (int i = 0; i < NAMES; i++) {
		((bctr_id *)ids)[i] = register_number("raced", i);
		bctr_inc(((bctr_id *)ids)[i]);
	}
	return NULL;
}

START_TEST(racing_threads_agree_on_ids_and_waste_none)
{
	static bctr_id ids[RACERS][NAMES];
	struct bctr_snapshot *snapshot;
	pthread_t racers[RACERS];
	bctr_id next = 1;

	for (int i = 0; i < RACERS; i++)
		racers[i] = start_thread(race, ids[i]);
	for (int i = 0; i < RACERS; i++)
		join_thread(racers[i]);
	assert_ok(bctr_snapshot_take(NULL, &snapshot));
	for (int i = 0; i < NAMES; i++) {
		char name[16];
		const struct bctr_counter *row = bctr_snapshot_find_cell(
			snapshot, "raced", name_of(i, name),
			is_family(i) ? "a" : NULL);

		if (!row || row->id != next || row->total != RACERS)
			ck_abort_msg("%d is missing, or not counter %u", i,
				     next);
		next += is_family(i) ? CELLS + 1 : 1;
	}
	ck_assert_uint_eq(bctr_read_all(NULL, 0), next);
	bctr_snapshot_free(snapshot);
}
END_TEST

static volatile sig_atomic_t under_way;
static _Atomic bctr_id handlers_ids[NAMES];
static char plain_names[NAMES][16];

static void register_the_same(int signal)
{
	bctr_id id;

	bctr_register("both", plain_names[under_way], &id);
	handlers_ids[under_way] = id;
}

START_TEST(a_handler_finishes_the_registration_that_it_interrupts)
{
	struct itimerval often = { { 0, 100 }, { 0, 100 } }, never = { 0 };
	static bctr_id ids[NAMES];

	for (int i = 0; i < NAMES; i++)
		name_of(i, plain_names[i]);
	assert_ok(bctr_thread_attach());
	set_handler(SIGALRM, register_the_same);
	setitimer(ITIMER_REAL, &often, NULL);
	for (int i = 0; i < NAMES; i++) {
		under_way = i;
		bctr_register("both", plain_names[i], &ids[i]);
	}
	setitimer(ITIMER_REAL, &never, NULL);
	for (bctr_id i = 0; i < NAMES; i++)
		if (ids[i] != i + 1 || (handlers_ids[i] ?: i + 1) != i + 1)
			ck_abort_msg("name %u has the ids %u and %u", i, ids[i],
				     handlers_ids[i]);
	ck_assert_uint_eq(bctr_read_all(NULL, 0), NAMES + 1);
}
END_TEST

static int64_t sample_one(void *unused)
{
	return 1;
}

static int add_gauge(int number)
{
	char name[16];

	return bctr_gauge_register("heap", name_of(number, name), sample_one,
				   NULL);
}

/* With only the even ones left, adds the odd ones again, in their places. */
static void refill_gauges(void)
{
	struct bctr_snapshot *snapshot;
	char name[16];

	for (int i = 0; i < GAUGES; i++)
		if (add_gauge(i) != (i % 2 ? 0 : -EEXIST))
			ck_abort_msg("gauge %d is not as it was left", i);
	assert_ok(bctr_snapshot_take(NULL, &snapshot));
	for (int i = 0; i < GAUGES; i++)
		if (strcmp(bctr_snapshot_gauge(snapshot, i)->name,
			   name_of(i, name)) != 0)
			ck_abort_msg("gauge %s is out of order", name);
	ck_assert_ptr_null(bctr_snapshot_gauge(snapshot, GAUGES));
	bctr_snapshot_free(snapshot);
}

START_TEST(gauges_keep_their_names_and_order_also_in_a_child)
{
	char name[16];
	int err = 0;

	for (int i = 0; i < GAUGES; i++)
		err |= add_gauge(i);
	for (int i = 1; i < GAUGES; i += 2)
		err |= bctr_gauge_unregister("heap", name_of(i, name));
	assert_ok(err);
	run_child(refill_gauges);
	refill_gauges();
}
END_TEST

static int build_gauge(struct bctr_snapshot *snapshot, const char *name)
{
	return bctr_snapshot_add_gauge(
		snapshot, &(struct bctr_gauge){ sizeof(struct bctr_gauge),
						"heap", name, .value = 1 });
}

START_TEST(a_gauge_that_was_filtered_out_may_be_added_again)
{
	struct bctr_snapshot *snapshot;

	assert_ok(bctr_snapshot_new(NULL, &snapshot));
	assert_ok(build_gauge(snapshot, "a"));
	assert_ok(build_gauge(snapshot, "b"));
	assert_ok(build_gauge(snapshot, "c"));
	assert_ok(bctr_snapshot_filter(snapshot, "-heap/a"));
	assert_fails(build_gauge(snapshot, "c"), EEXIST, "heap/c");
	assert_ok(build_gauge(snapshot, "a"));
	assert_fails(build_gauge(snapshot, "a"), EEXIST, "heap/a");
	bctr_snapshot_free(snapshot);
}
END_TEST

void add_tests(TCase *tests)
{
	tcase_add_test(tests, racing_threads_agree_on_ids_and_waste_none);
	tcase_add_test(tests,
		       a_handler_finishes_the_registration_that_it_interrupts);
	tcase_add_test(tests,
		       gauges_keep_their_names_and_order_also_in_a_child);
	tcase_add_test(tests, a_gauge_that_was_filtered_out_may_be_added_again);
}
