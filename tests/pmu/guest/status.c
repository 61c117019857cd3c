// SPDX-License-Identifier: MIT
/* What events say when the PMU is too small, or the kernel refuses. */
#include "tests/pmu/guest/guest.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/capability.h>
#include <sched.h>
#include <sys/mount.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#define TOO_MANY (2 * PMU_COUNTERS)
#define NOBODY 65534

/* An instruction takes 1 ns, and events take turns every 4 ms. */
#define ROUNDS_PER_MS (UINT64_C(1000000) / LOOP_LENGTH)

static const struct bctr_event *event_now(size_t index)
{
	return bctr_snapshot_event(must_snapshot(), index);
}

static double error_of(uint64_t count, uint64_t rounds)
{
	double ratio = (double)count / (LOOP_LENGTH * rounds);

	return ratio > 1 ? ratio - 1 : 1 - ratio;
}

START_TEST(twelve_events_are_scaled_and_never_dip)
{
	const uint64_t steps = 200, rounds = 3 * ROUNDS_PER_MS;
	struct loop loop = make_loop(0);
	uint64_t totals[TOO_MANY] = { 0 };
	double worst = 0;

	assert_ok(bctr_events_add(repeated("instructions:u", TOO_MANY)));
	for (uint64_t step = 0; step < steps; step++) {
		struct bctr_snapshot *snapshot;

		loop.run(rounds);
		snapshot = must_snapshot();
		for (int i = 0; i < TOO_MANY; i++) {
			uint64_t total =
				bctr_snapshot_event(snapshot, i)->total;

			if (total < totals[i])
				ck_abort_msg("event %d dipped", i);
			totals[i] = total;
		}
		bctr_snapshot_free(snapshot);
	}
	for (int i = 0; i < TOO_MANY; i++) {
		double error = error_of(totals[i], steps * rounds);

		assert_status(event_now(i), BCTR_EVENT_SCALED, "ask for fewer");
		worst = error > worst ? error : worst;
	}
	printf("The worst of twelve estimates is off by %.2f%%\n", 100 * worst);
	ck_assert_double_lt(worst, 0.05);
}
END_TEST

/* Time in the kernel lowers the rate of an event whose turn it then is. */
START_TEST(a_falling_estimate_does_not_dip)
{
	uint64_t totals[TOO_MANY] = { 0 };
	int zeros = open("/dev/zero", O_RDONLY);
	static char buffer[1 << 22];

	assert_ok(bctr_events_add(repeated("instructions:u", TOO_MANY)));
	make_loop(0).run(50 * ROUNDS_PER_MS);
	for (int step = 0; step < 50; step++) {
		const struct bctr_snapshot *snapshot = must_snapshot();

		for (int i = 0; i < TOO_MANY; i++) {
			uint64_t total =
				bctr_snapshot_event(snapshot, i)->total;

			ck_assert_uint_ge(total, totals[i] ?: 1);
			totals[i] = total;
		}
		ck_assert_int_gt(read(zeros, buffer, sizeof(buffer)), 0);
	}
}
END_TEST

START_TEST(a_region_that_takes_turns_is_scaled)
{
	const uint64_t rounds = 100 * ROUNDS_PER_MS;
	struct loop loop = make_loop(0);
	struct bctr_region *region;

	set_sysctl("perf_user_access", _i);
	region = must_make_region("instructions:u");
	assert_ok(bctr_region_begin(region));
	assert_ok(bctr_events_add(repeated("instructions:u", TOO_MANY - 1)));
	loop.run(rounds);
	assert_ok(bctr_region_end(region));
	/* A direct read has no times, so only the next pass can be scaled. */
	assert_status(bctr_region_event(region, 0),
		      _i ? BCTR_EVENT_PARTIAL : BCTR_EVENT_SCALED,
		      "ask for fewer");
	run_in_region(region, &loop, rounds);
	ck_assert_double_lt(
		error_of(bctr_region_event(region, 0)->delta, rounds), 0.05);
	ck_assert(!bctr_region_is_direct(region));
}
END_TEST

START_TEST(an_event_that_has_had_no_turn_is_not_zero)
{
	assert_ok(
		bctr_events_add(repeated("instructions:u", 3 * PMU_COUNTERS)));
	assert_status(event_now(3 * PMU_COUNTERS - 1), BCTR_EVENT_UNAVAILABLE,
		      "no counter free");
}
END_TEST

START_TEST(shares_do_not_crowd_the_totals_until_they_are_wanted)
{
	struct bctr_snapshot_options options = {
		sizeof(options), .flags = BCTR_SNAPSHOT_THREADS
	};
	struct bctr_snapshot *snapshot;
	const struct bctr_snapshot *own;

	assert_ok(bctr_events_add(
		repeated("instructions:u", PMU_COUNTERS / 2 + _i)));
	make_loop(0).run(20 * ROUNDS_PER_MS);
	assert_status(event_now(0), BCTR_EVENT_OK, "");
	assert_ok(bctr_snapshot_take(&options, &snapshot));
	own = bctr_snapshot_thread(snapshot, 0);
	if (_i)
		assert_contains(bctr_snapshot_event(own, 0)->why,
				"second counter");
	else
		ck_assert_double_lt(error_of(bctr_snapshot_event(own, 0)->total,
					     20 * ROUNDS_PER_MS),
				    0.01);
}
END_TEST

START_TEST(too_large_a_group_loses_only_its_excess)
{
	struct loop loop = make_loop(0);
	char list[256];

	snprintf(list, sizeof(list), "{%s}",
		 repeated("instructions:u", PMU_COUNTERS + 1));
	assert_fails(bctr_events_add(list), ENODEV, "make the group smaller");
	loop.run(ROUNDS_PER_MS);
	for (int i = 0; i < PMU_COUNTERS; i++) {
		assert_status(event_now(i), BCTR_EVENT_OK, "");
		ck_assert_uint_ge(event_now(i)->total,
				  LOOP_LENGTH * ROUNDS_PER_MS);
	}
	assert_status(event_now(PMU_COUNTERS), BCTR_EVENT_UNAVAILABLE,
		      "make the group smaller");
}
END_TEST

START_TEST(too_large_a_region_loses_only_its_excess)
{
	struct loop loop = make_loop(0);
	struct bctr_region *region;

	set_sysctl("perf_user_access", _i);
	region = must_make_region(repeated("instructions:u", PMU_COUNTERS + 1));
	run_in_region(region, &loop, ROUNDS_PER_MS);
	for (int i = 0; i < PMU_COUNTERS; i++) {
		assert_status(bctr_region_event(region, i), BCTR_EVENT_OK, "");
		ck_assert_double_lt(
			error_of(bctr_region_event(region, i)->delta,
				 ROUNDS_PER_MS),
			0.01);
	}
	assert_status(bctr_region_event(region, PMU_COUNTERS),
		      BCTR_EVENT_UNAVAILABLE, "make the group smaller");
}
END_TEST

START_TEST(an_event_that_the_pmu_lacks_spares_its_group)
{
	assert_fails(bctr_events_add("{branch-misses,instructions}"), ENODEV,
		     "branch-misses");
	assert_status(event_now(0), BCTR_EVENT_UNAVAILABLE,
		      "this processor or kernel cannot count it");
	assert_status(event_now(1), BCTR_EVENT_OK, "");
	ck_assert_uint_gt(event_now(1)->total, 0);
}
END_TEST

static int check_listed(const struct bctr_event_description *event, void *seen)
{
	if (!strcmp(event->name, "instructions") ||
	    !strcmp(event->name, "arm_ac57::INST_RETIRED")) {
		ck_assert_pstr_eq(event->why, NULL);
		++*(int *)seen;
	} else if (!strcmp(event->name, "branch-misses")) {
		ck_assert_ptr_nonnull(event->why);
		++*(int *)seen;
	}
	return 0;
}

START_TEST(the_list_says_which_events_open)
{
	int seen = 0;

	assert_ok(bctr_events_list(check_listed, &seen));
	ck_assert_int_eq(seen, 3);
}
END_TEST

static int copy_if_retired(const struct bctr_event_description *event,
			   void *name)
{
	if (!strstr(event->name, "/inst_retired/"))
		return 0;
	stpcpy(name, event->name);
	return 1;
}

START_TEST(a_name_in_sysfs_and_its_terms_count_instructions)
{
	struct loop loop = make_loop(0);
	struct bctr_region *region;
	char name[64], list[256];

	set_sysctl("perf_user_access", 1);
	ck_assert_int_eq(bctr_events_list(copy_if_retired, name), 1);
	snprintf(list, sizeof(list), "instructions:u,%su,%.*s/event=8/u", name,
		 (int)strcspn(name, "/"), name);
	region = must_make_region(list);
	run_in_region(region, &loop, ROUNDS_PER_MS);
	ck_assert(bctr_region_is_direct(region));
	for (int i = 0; i < 3; i++)
		ck_assert_double_lt(
			error_of(bctr_region_event(region, i)->delta,
				 ROUNDS_PER_MS),
			0.01);
}
END_TEST

static void become_nobody(int paranoia)
{
	set_sysctl("perf_event_paranoid", paranoia);
	ck_assert_int_eq(setgid(NOBODY), 0);
	ck_assert_int_eq(setuid(NOBODY), 0);
}

START_TEST(root_counts_the_kernel_too)
{
	const struct bctr_snapshot *snapshot;

	assert_ok(bctr_events_add(
		"{instructions,instructions:u,instructions:k},context-switches"));
	usleep(1000);
	snapshot = must_snapshot();
	for (int i = 0; i < 4; i++) {
		ck_assert_pstr_eq(bctr_snapshot_event(snapshot, i)->why, NULL);
		ck_assert_uint_gt(bctr_snapshot_event(snapshot, i)->total, 0);
	}
	ck_assert_uint_gt(bctr_snapshot_event(snapshot, 0)->total,
			  bctr_snapshot_event(snapshot, 1)->total);
}
END_TEST

START_TEST(paranoid_2_leaves_the_kernel_out)
{
	const struct bctr_snapshot *snapshot;

	become_nobody(2);
	assert_fails(
		bctr_events_add(
			"{instructions,instructions:u},context-switches,cycles:k"),
		EACCES, "context-switches");
	make_loop(0).run(ROUNDS_PER_MS);
	usleep(1000);
	snapshot = must_snapshot();
	assert_status(bctr_snapshot_event(snapshot, 0), BCTR_EVENT_OK,
		      "user mode only");
	ck_assert_uint_ge(bctr_snapshot_event(snapshot, 0)->total,
			  LOOP_LENGTH * ROUNDS_PER_MS);
	ck_assert_uint_eq(bctr_snapshot_event(snapshot, 0)->total,
			  bctr_snapshot_event(snapshot, 1)->total);
	for (int i = 2; i < 4; i++)
		assert_status(
			bctr_snapshot_event(snapshot, i),
			BCTR_EVENT_UNAVAILABLE,
			"at 2; run `sysctl kernel.perf_event_paranoid=1`");
}
END_TEST

START_TEST(paranoid_2_allows_direct_reads)
{
	struct loop loop = make_loop(0);
	struct bctr_region *region;

	set_sysctl("perf_user_access", 1);
	become_nobody(2);
	region = must_make_region("context-switches,instructions");
	run_in_region(region, &loop, ROUNDS_PER_MS);
	ck_assert(bctr_region_is_direct(region));
	assert_status(bctr_region_event(region, 0), BCTR_EVENT_UNAVAILABLE,
		      "paranoid=1");
	assert_status(bctr_region_event(region, 1), BCTR_EVENT_OK,
		      "user mode only");
	ck_assert_double_lt(error_of(bctr_region_event(region, 1)->delta,
				     ROUNDS_PER_MS),
			    0.01);
}
END_TEST

START_TEST(paranoid_3_leaves_only_counters)
{
	become_nobody(3);
	assert_fails(bctr_events_add("instructions,task-clock"), EACCES,
		     "instructions");
	BCTR_COUNT("still", "counts", 7);
	for (int i = 0; i < 2; i++)
		assert_status(
			event_now(i), BCTR_EVENT_UNAVAILABLE,
			"at 3; run `sysctl kernel.perf_event_paranoid=2`");
	ck_assert_uint_eq(must_find(must_snapshot(), "still", "counts")->total,
			  7);
}
END_TEST

/* The guest's kernel is Debian's. */
START_TEST(paranoid_3_yields_only_to_the_capability_that_we_advise)
{
	struct __user_cap_header_struct header = {
		.version = _LINUX_CAPABILITY_VERSION_3
	};
	struct __user_cap_data_struct sets[2] = { 0 };
	const int only = _i ? CAP_SYS_ADMIN : CAP_PERFMON;

	set_sysctl("perf_event_paranoid", 3);
	sets[CAP_TO_INDEX(only)].effective = CAP_TO_MASK(only);
	sets[CAP_TO_INDEX(only)].permitted = CAP_TO_MASK(only);
	ck_assert_int_eq(syscall(SYS_capset, &header, sets), 0);
	if (_i)
		assert_ok(bctr_events_add("instructions:k"));
	else
		assert_fails(bctr_events_add("instructions:u"), EACCES,
			     "grant CAP_SYS_ADMIN");
}
END_TEST

/*
 * qemu has no hybrid processor. Plain files stand in for the two PMUs that the
 * library looks for, and taking turns for time on the other kind of core.
 */
static void pretend_to_be_hybrid(void)
{
	static const char devices[] = "/sys/bus/event_source/devices";

	ck_assert_int_eq(unshare(CLONE_NEWNS), 0);
	ck_assert_int_eq(mount("tmpfs", devices, "tmpfs", 0, NULL), 0);
	for (int i = 0; i < 2; i++) {
		char path[64];
		int length =
			snprintf(path, sizeof(path), "%s/kind%d", devices, i);

		ck_assert_int_eq(mkdir(path, 0755), 0);
		stpcpy(path + length, "/cpus");
		ck_assert_int_eq(mknod(path, S_IFREG | 0644, 0), 0);
	}
}

START_TEST(hybrid_cores_give_partial_counts_that_are_not_scaled)
{
	const uint64_t rounds = 96 * ROUNDS_PER_MS;
	struct loop loop = make_loop(0);
	const struct bctr_event *events[2];
	struct bctr_region *region;

	pretend_to_be_hybrid();
	region = must_make_region("instructions:u");
	assert_ok(bctr_events_add(repeated("instructions:u", TOO_MANY - 1)));
	run_in_region(region, &loop, rounds);
	events[0] = bctr_region_event(region, 0);
	events[1] = event_now(0);
	for (int i = 0; i < 2; i++) {
		assert_status(events[i], BCTR_EVENT_PARTIAL, "pin the process");
		ck_assert_double_lt(error_of(events[i]->total, rounds / 2),
				    0.2);
	}
}
END_TEST

void add_tests(TCase *tests)
{
	tcase_add_checked_fixture(tests, reset_guest, NULL);
	tcase_add_test(tests, twelve_events_are_scaled_and_never_dip);
	tcase_add_test(tests, a_falling_estimate_does_not_dip);
	tcase_add_loop_test(tests, a_region_that_takes_turns_is_scaled, 0, 2);
	tcase_add_test(tests, an_event_that_has_had_no_turn_is_not_zero);
	tcase_add_loop_test(
		tests, shares_do_not_crowd_the_totals_until_they_are_wanted, 0,
		2);
	tcase_add_test(tests, too_large_a_group_loses_only_its_excess);
	tcase_add_loop_test(tests, too_large_a_region_loses_only_its_excess, 0,
			    2);
	tcase_add_test(tests, an_event_that_the_pmu_lacks_spares_its_group);
	tcase_add_test(tests, the_list_says_which_events_open);
	tcase_add_test(tests, a_name_in_sysfs_and_its_terms_count_instructions);
	tcase_add_test(tests, root_counts_the_kernel_too);
	tcase_add_test(tests, paranoid_2_leaves_the_kernel_out);
	tcase_add_test(tests, paranoid_2_allows_direct_reads);
	tcase_add_test(tests, paranoid_3_leaves_only_counters);
	tcase_add_loop_test(
		tests, paranoid_3_yields_only_to_the_capability_that_we_advise,
		0, 2);
	tcase_add_test(tests,
		       hybrid_cores_give_partial_counts_that_are_not_scaled);
}
