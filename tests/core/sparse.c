// SPDX-License-Identifier: MIT
/* Large blocks with few counts: scans skip pages, and must miss nothing. */
#include "tests/support/process.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/resource.h>
#include <unistd.h>

#define SLOTS 200000
#define SLOTS_PER_PAGE 512
#define THREADS 400

static uint64_t expected[2 * SLOTS + 1], totals[2 * SLOTS + 1];
static bctr_id last_id;
static uint64_t seed;
static sem_t counted, may_end;

/* Of the ids 1 to last_id, with little work. */
static void add_slots(const char *name, uint32_t n)
{
	struct bctr_family family;

	assert_ok(bctr_family_register("sparse", name, n - 1, NULL, &family));
	last_id = family.first + family.n;
}

static void add(bctr_id id, uint64_t n)
{
	bctr_add(id, n);
	expected[id] += n;
}

/* On up to 50 pages, about their edges, and now and then at the very ends. */
static void *count_here_and_there(void *unused)
{
	for (uint64_t n = next_random(&seed) % 50; n--;) {
		bctr_id page =
			1 + next_random(&seed) % (last_id / SLOTS_PER_PAGE - 1);

		add(page * SLOTS_PER_PAGE - next_random(&seed) % 12, n + 1);
	}
	add(next_random(&seed) % 2 ? 1 : last_id, 1);
	return NULL;
}

static void *count_and_stay(void *unused)
{
	count_here_and_there(NULL);
	sem_post(&counted);
	wait_for_post(&may_end);
	return NULL;
}

static void *count_excluded(void *unused)
{
	const struct bctr_thread_options options = {
		.size = sizeof(options), .flags = BCTR_THREAD_EXCLUDED
	};

	assert_ok(bctr_thread_attach_with(&options));
	bctr_inc(1);
	bctr_inc(last_id);
	return NULL;
}

static void assert_totals(void)
{
	bctr_read_all(totals, last_id + 1);
	for (bctr_id id = 1; id <= last_id; id++)
		if (totals[id] != expected[id])
			ck_abort_msg("counter %u is %ju, not %ju", id,
				     (uintmax_t)totals[id],
				     (uintmax_t)expected[id]);
}

static void assert_shares(void)
{
	struct bctr_snapshot *snapshot = snapshot_by_thread();
	const struct bctr_snapshot *share;
	const struct bctr_counter *row;

	memset(totals, 0, sizeof(totals));
	for (size_t n = 0; (share = bctr_snapshot_thread(snapshot, n)); n++)
		for (size_t i = 0; (row = bctr_snapshot_counter(share, i)); i++)
			totals[row->id] += row->total;
	ck_assert(!memcmp(totals, expected, sizeof(totals)));
	bctr_snapshot_free(snapshot);
}

/* The second time with no descriptor to spare, so that all slots are read. */
START_TEST(scattered_counts_survive_folds_reuse_and_growth)
{
	struct rlimit usual, none;
	pthread_t stayer;

	getrlimit(RLIMIT_NOFILE, &usual);
	none = (struct rlimit){ 0, usual.rlim_max };
	add_slots("first", SLOTS);
	sem_init(&counted, 0, 0);
	sem_init(&may_end, 0, 0);
	assert_ok(setrlimit(RLIMIT_NOFILE, _i ? &none : &usual));
	stayer = start_thread(count_and_stay, NULL);
	wait_for_post(&counted);
	for (int i = 1; i <= THREADS; i++) {
		run_thread(i % 7 ? count_here_and_there : count_excluded, NULL);
		if (i == THREADS / 2)
			add_slots("second", SLOTS);
		if (i % 50 == 0)
			assert_totals();
	}
	assert_shares();
	sem_post(&may_end);
	join_thread(stayer);
	setrlimit(RLIMIT_NOFILE, &usual);
}
END_TEST

static void expect_zeros(void)
{
	memset(expected, 0, sizeof(expected));
	assert_totals();
}

START_TEST(a_child_clears_scattered_counts)
{
	add_slots("first", SLOTS);
	for (int i = 0; i < 10; i++)
		count_here_and_there(NULL);
	run_child(expect_zeros);
	assert_totals();
}
END_TEST

/* A kernel that has PAGEMAP_SCAN gets as far as its argument. */
static bool skip_without_page_queries(void)
{
	int fd = open("/proc/self/pagemap", O_RDONLY);
	bool has = ioctl(fd, _IOWR('f', 16, uint64_t[12]), NULL) < 0 &&
		   errno == EFAULT;

	close(fd);
	if (!has)
		report_skip(
			"this kernel does not say which pages were written");
	return !has;
}

static long page_faults(void)
{
	struct rusage usage;

	getrusage(RUSAGE_THREAD, &usage);
	return usage.ru_minflt;
}

START_TEST(reading_leaves_unwritten_pages_alone)
{
	long before;

	if (skip_without_page_queries())
		return;
	add_slots("first", SLOTS);
	assert_totals();
	for (int i = 0; i < 10; i++)
		run_thread(count_here_and_there, NULL);
	before = page_faults();
	assert_totals();
	/* Whole blocks would give ten times their pages. ASan adds a few. */
	ck_assert_int_lt(page_faults() - before, 3 * SLOTS / SLOTS_PER_PAGE);
}
END_TEST

static void *count_on_each_page(void *unused)
{
	for (bctr_id id = 1; id <= last_id; id += SLOTS_PER_PAGE)
		add(id, 1);
	return NULL;
}

static void *count_once(void *unused)
{
	add(1, 1);
	return NULL;
}

START_TEST(blocks_give_back_pages_that_later_threads_leave_idle)
{
	const long kib_written = 64 * (SLOTS / SLOTS_PER_PAGE) * 4L;
	long before;

	if (skip_without_page_queries())
		return;
	add_slots("first", SLOTS);
	for (int i = 0; i < 64; i++)
		run_thread(count_on_each_page, NULL);
	before = process_status("VmRSS");
	for (int i = 0; i < THREADS; i++)
		run_thread(count_once, NULL);
	ck_assert_int_gt(before - process_status("VmRSS"), kib_written / 2);
	assert_totals();
}
END_TEST

void add_tests(TCase *tests)
{
	tcase_add_loop_test(
		tests, scattered_counts_survive_folds_reuse_and_growth, 0, 2);
	tcase_add_test(tests, a_child_clears_scattered_counts);
	tcase_add_test(tests, reading_leaves_unwritten_pages_alone);
	tcase_add_test(tests,
		       blocks_give_back_pages_that_later_threads_leave_idle);
}
