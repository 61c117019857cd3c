// SPDX-License-Identifier: MIT
/*
 * Type profiles: probabilities, and races for the rows from C and from stubs.
 */
#include "tests/support/support.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#define CERTAIN (UINT64_C(1) << 31)

static struct bctr_type_profile must_profile(size_t number, uint32_t rows)
{
	struct bctr_type_profile_options options = { .size = sizeof(options),
						     .rows = rows };
	struct bctr_type_profile profile;
	char name[24];

	snprintf(name, sizeof(name), "%zu", number);
	if (bctr_type_profile_register("site", name, &options, &profile))
		ck_abort_msg("%s", bctr_last_error());
	return profile;
}

struct reading {
	struct bctr_type_row rows[BCTR_MAX_TYPE_ROWS + 1], rest;
	int n;
	uint64_t total;
};

/* Checks what holds of every reading. */
static const struct reading *read_rows(const struct bctr_type_profile *profile,
				       size_t max)
{
	static struct reading got;
	uint64_t sum;

	got.n = bctr_type_profile_read(profile, got.rows, max, &got.rest);
	if (got.n < 0)
		ck_abort_msg("%s", bctr_last_error());
	sum = got.rest.probability;
	got.total = got.rest.count;
	for (int i = 0; i < got.n; i++) {
		const struct bctr_type_row *row = &got.rows[i];

		if (i && (row->count > row[-1].count ||
			  row->probability > row[-1].probability))
			ck_abort_msg("row %d is out of order", i);
		sum += row->probability;
		got.total += row->count;
	}
	if (sum != CERTAIN)
		ck_abort_msg("the probabilities sum to %lu", sum);
	return &got;
}

START_TEST(a_late_key_finds_a_row_by_default)
{
	for (uint32_t rows = 0; rows <= 2; rows += 2) {
		struct bctr_type_profile profile = must_profile(rows, rows);
		const struct reading *got = read_rows(&profile, 9);

		ck_assert_int_eq(got->n, 0);
		bctr_type_profile_add(&profile, 'B', 1);
		bctr_type_profile_add(&profile, 'A', 1);
		bctr_type_profile_add(&profile, 'C', 998);
		got = read_rows(&profile, 9);
		ck_assert_int_eq(got->n, rows ?: 3);
		ck_assert_uint_eq(got->rows[0].key, rows ? 'A' : 'C');
		ck_assert_uint_eq(
			(rows ? got->rest : got->rows[0]).probability *
				UINT64_C(1000) / (CERTAIN - 1),
			998);
	}
}
END_TEST

START_TEST(the_key_0_takes_no_row)
{
	struct bctr_type_profile profile = must_profile(0, 1);
	const struct reading *got;

	bctr_type_profile_add(&profile, 0, 1);
	bctr_type_profile_add(&profile, UINT64_MAX, 4);
	bctr_type_profile_add(&profile, 1, 2);
	bctr_type_profile_add(&profile, 0, 1);
	got = read_rows(&profile, 2);
	ck_assert_uint_eq(got->rows[0].key, UINT64_MAX);
	ck_assert_uint_eq(got->rows[1].key, 0);
	ck_assert_uint_eq(got->rows[1].probability, CERTAIN / 4);
	ck_assert_uint_eq(read_rows(&profile, 1)->rest.count, 4);
}
END_TEST

START_TEST(probabilities_are_within_a_unit_and_sum_to_1)
{
	for (uint64_t seed = 0; seed < 300; seed++) {
		uint64_t random = seed, total = 0;
		uint32_t rows = 1 + seed % BCTR_MAX_TYPE_ROWS;
		struct bctr_type_profile profile = must_profile(seed, rows);
		const struct reading *got;

		for (uint32_t key = 0; key < rows + seed % 5; key++) {
			uint64_t n = next_random(&random) >> (9 + seed % 55);

			bctr_type_profile_add(&profile, key, n);
			total += n;
		}
		got = read_rows(&profile, seed % 2 ? rows + 1 : rows / 2);
		ck_assert_uint_eq(got->total, total);
		for (int i = 0; i < got->n; i++) {
			double error =
				got->rows[i].probability -
				(double)got->rows[i].count / total * CERTAIN;

			if (error < -1.001 || error > 1.001)
				ck_abort_msg("seed %lu: off by %f", seed,
					     error);
		}
	}
}
END_TEST

START_TEST(bad_requests_name_their_cause)
{
	struct bctr_type_profile_options options = {
		.size = sizeof(options), .rows = BCTR_MAX_TYPE_ROWS + 1
	};
	struct bctr_type_profile profile = must_profile(0, 0), refused;

	assert_fails(bctr_type_profile_register("site", "1", &options,
						&refused),
		     E2BIG, "limit of 256");
	options.rows = 7;
	assert_fails(bctr_type_profile_register("site", "0", &options,
						&refused),
		     EEXIST, "another size");
	assert_fails(bctr_type_profile_read(&profile, NULL, 1, NULL), EINVAL,
		     "rows");
	profile.cells.n++;
	assert_fails(bctr_type_profile_read(&profile, NULL, 0, NULL), EINVAL,
		     "not registered");
}
END_TEST

START_TEST(a_forked_child_keeps_the_rows_and_counts_from_zero)
{
	struct bctr_type_profile profile = must_profile(0, 2);
	struct bctr_type_row rows[2], rest;
	pid_t child;

	bctr_type_profile_add(&profile, 'A', 5);
	child = fork();
	if (!child) {
		bctr_type_profile_add(&profile, 'B', 1);
		bctr_type_profile_add(&profile, 'C', 2);
		_exit(bctr_type_profile_read(&profile, rows, 2, &rest) != 1 ||
		      rows[0].key != 'B' || rest.count != 2);
	}
	ck_assert_int_eq(wait_for_exit(child), 0);
	bctr_type_profile_add(&profile, 'C', 9);
	ck_assert_uint_eq(read_rows(&profile, 2)->rows[0].key, 'C');
}
END_TEST

/* The first argument's register, and a return from a leaf. */
#if defined(__x86_64__)
#define KEY_REG 7
static const uint8_t leave[] = { 0xc3 };
#elif defined(__aarch64__)
#define KEY_REG 0
static const uint32_t leave[] = { 0xd65f03c0 };
#elif defined(__sparc__)
#define KEY_REG 8
static const uint32_t leave[] = { 0x81c3e008, 0x01000000 };
#endif

#define THREADS 8
#define SITES 4000
#define SITES_A_LAP 200
#define KEYS 11
#define STUB_ROOM 512

static struct bctr_type_profile sites[SITES];
static uint8_t *stubs;
static pthread_t threads[THREADS];
static pthread_barrier_t lap;

enum counted_by {
	BY_C,
	BY_STUBS,
	BY_BOTH
};
static enum counted_by counted_by;

#ifdef KEY_REG
static void emit_stubs(size_t n)
{
	const size_t size = n * STUB_ROOM;

	stubs = mmap(NULL, size, PROT_READ | PROT_WRITE,
		     MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	ck_assert_ptr_ne(stubs, MAP_FAILED);
	for (size_t i = 0; i < n; i++) {
		uint8_t *stub = stubs + i * STUB_ROOM;
		int length = bctr_emit_type_profile_add(
			stub, STUB_ROOM - sizeof(leave), NULL, &sites[i],
			KEY_REG, NULL, NULL);

		if (length <= 0)
			ck_abort_msg("%s", bctr_last_error());
		memcpy(stub + length, leave, sizeof(leave));
	}
	assert_ok(mprotect(stubs, size, PROT_READ | PROT_EXEC));
	bctr_flush_icache(stubs, size);
}
#define WAYS_TO_COUNT 3
#else
#define emit_stubs(n) report_skip("there are no stubs for this processor")
#define WAYS_TO_COUNT 1
#endif

static void run_stub(size_t site, uint64_t key)
{
	((void (*)(uint64_t))(stubs + site * STUB_ROOM))(key);
}

/* Key k comes k times, so that a count in the wrong row shows. */
static void *race(void *arg)
{
	size_t thread = (pthread_t *)arg - threads;
	bool by_stub = counted_by == BY_BOTH ? thread % 2 : counted_by;

	assert_ok(bctr_thread_attach());
	for (size_t site = 0; site < SITES; site++) {
		if (site % SITES_A_LAP == 0)
			pthread_barrier_wait(&lap);
		for (uint64_t i = 0; i < (uint64_t)KEYS * KEYS; i++) {
			/* At every other site, all go for the same key. */
			uint64_t key = 1 + (i + site % 2 * thread) % KEYS;

			if (i / KEYS >= key)
				continue;
			if (by_stub)
				run_stub(site, key);
			else
				bctr_type_profile_add(&sites[site], key, 1);
		}
	}
	return NULL;
}

START_TEST(counts_are_exact_while_threads_race_for_the_rows)
{
	counted_by = _i;
	for (size_t site = 0; site < SITES; site++)
		sites[site] = must_profile(site, 0);
	if (counted_by != BY_C)
		emit_stubs(SITES);
	pthread_barrier_init(&lap, NULL, THREADS);
	for (size_t i = 0; i < THREADS; i++)
		threads[i] = start_thread(race, &threads[i]);
	for (size_t i = 0; i < THREADS; i++)
		join_thread(threads[i]);
	for (size_t site = 0; site < SITES; site++) {
		const struct reading *got = read_rows(&sites[site], KEYS);

		if (got->n != BCTR_DEFAULT_TYPE_ROWS ||
		    got->total != THREADS * KEYS * (KEYS + 1) / 2)
			ck_abort_msg("site %zu: %d rows, %lu counts", site,
				     got->n, got->total);
		for (int i = 0; i < got->n; i++)
			if (got->rows[i].count != THREADS * got->rows[i].key)
				ck_abort_msg("site %zu: key %lu counted %lu",
					     site, got->rows[i].key,
					     got->rows[i].count);
	}
}
END_TEST

START_TEST(a_stub_on_an_unattached_thread_claims_a_row)
{
	sites[0] = must_profile(0, 0);
	emit_stubs(1);
	if (!stubs)
		return;
	run_stub(0, 'A');
	ck_assert_uint_eq(read_rows(&sites[0], 1)->rows[0].key, 'A');
}
END_TEST

void add_tests(TCase *tests)
{
	tcase_add_test(tests, a_late_key_finds_a_row_by_default);
	tcase_add_test(tests, the_key_0_takes_no_row);
	tcase_add_test(tests, probabilities_are_within_a_unit_and_sum_to_1);
	tcase_add_test(tests, bad_requests_name_their_cause);
	tcase_add_test(tests,
		       a_forked_child_keeps_the_rows_and_counts_from_zero);
	tcase_add_loop_test(tests,
			    counts_are_exact_while_threads_race_for_the_rows, 0,
			    WAYS_TO_COUNT);
	tcase_add_test(tests, a_stub_on_an_unattached_thread_claims_a_row);
}
