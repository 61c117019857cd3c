// SPDX-License-Identifier: MIT
/*
 * A host that counts inside its own malloc, which the library and
 * glibc then call too. An atomic tally beside each count says what is right.
 */
#include "tests/support/process.h"

#include <dlfcn.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

#define OUT "out.json"
#define THREADS 600

/* The allocator underneath must be the one that strdup() and its kin use. */
#if UNDER_ASAN
#define REAL(function) __interceptor_##function
#elif defined(__GLIBC__)
#define REAL(function) __libc_##function
#endif

#ifdef REAL
void *REAL(malloc)(size_t size);
void *REAL(calloc)(size_t nmemb, size_t size);
void *REAL(realloc)(void *ptr, size_t size);
void REAL(free)(void *ptr);
#else
/* musl's dlsym() allocates nothing. */
#define REAL(function) ((typeof(function) *)dlsym(RTLD_NEXT, #function))
#endif

/* For what runs while a sanitizer is still starting. */
#define UNSANITIZED __attribute__((no_sanitize("address", "undefined")))
#define INTERPOSED UNSANITIZED __attribute__((visibility("default")))

static void (*volatile on_allocate)(void);
static void (*volatile on_free)(void);

UNSANITIZED static void call_if_set(void (*hook)(void))
{
	if (hook)
		hook();
}

INTERPOSED void *malloc(size_t size)
{
	call_if_set(on_allocate);
	return REAL(malloc)(size);
}

INTERPOSED void *calloc(size_t nmemb, size_t size)
{
	call_if_set(on_allocate);
	return REAL(calloc)(nmemb, size);
}

INTERPOSED void *realloc(void *ptr, size_t size)
{
	call_if_set(on_allocate);
	return REAL(realloc)(ptr, size);
}

INTERPOSED void free(void *ptr)
{
	call_if_set(on_free);
	REAL(free)(ptr);
}

static atomic_uint_fast64_t allocations, frees;

static void count_allocation(void)
{
	allocations++;
	BCTR_COUNT("heap", "allocations", 1);
}

static void count_free(void)
{
	frees++;
	BCTR_COUNT("heap", "frees", 1);
}

static void start_counting(void)
{
	on_allocate = count_allocation;
	on_free = count_free;
}

static void stop_counting(void)
{
	on_allocate = NULL;
	on_free = NULL;
}

static void assert_exact(void)
{
	stop_counting();
	/* A dump thread may be between the tally and the count. */
	assert_ok(bctr_dumper_stop_all());
	ck_assert_uint_gt(frees, 0);
	ck_assert_uint_eq(bctr_read(must_register("heap", "frees")), frees);
	ck_assert_uint_eq(bctr_read(must_register("heap", "allocations")),
			  allocations);
}

/* Three allocations and two frees. */
static void *use_the_heap(void *unused)
{
	void *volatile first = malloc(10);
	void *volatile second = calloc(10, 10);

	first = realloc(first, 1000);
	free(first);
	free(second);
	return NULL;
}

/*
 * glibc keeps a thread's first 32 keys in place, and calls calloc when a later
 * one is set. Taking those before any constructor runs makes it do so for the
 * library's key.
 */
static pthread_key_t low_keys[32];

UNSANITIZED static void take_the_low_keys(void)
{
	for (size_t i = 0; i < ARRAY_SIZE(low_keys); i++)
		pthread_key_create(&low_keys[i], NULL);
}

__attribute__((section(".preinit_array"),
	       used)) static void (*before_libraries)(void) = take_the_low_keys;

static void give_back_the_low_keys(void)
{
	/* musl does not run .preinit_array. */
	for (size_t i = 0; !UNDER_MUSL && i < ARRAY_SIZE(low_keys); i++)
		pthread_key_delete(low_keys[i]);
}

/* So an allocator may count while it holds its own lock. */
START_TEST(without_settings_the_first_use_never_calls_malloc)
{
	give_back_the_low_keys();
	start_counting();
	use_the_heap(NULL);
	stop_counting();

	/* musl's calloc() calls malloc(). */
	ck_assert_uint_eq(allocations, 3 + UNDER_MUSL);
	ck_assert_uint_eq(frees, 2);
	assert_exact();
}
END_TEST

START_TEST(the_first_use_may_come_back_into_malloc)
{
	start_counting();
	use_the_heap(NULL);
	assert_exact();
}
END_TEST

static void ask_for_dumps(void)
{
	setenv("BENCHCTR_OUTPUT", OUT, 1);
	setenv("BENCHCTR_INTERVAL", "1ms", 1);
	setenv("BENCHCTR_SIGNAL", "USR1", 1);
	setenv("BENCHCTR_FILTER", "heap", 1);
	setenv("BENCHCTR_THREADS", "1", 1);
}

START_TEST(the_first_use_may_start_a_dumper)
{
	capture_stderr();
	ask_for_dumps();
	setenv("BENCHCTR_FORMAT", "bad", 1);
	start_counting();
	use_the_heap(NULL);
	raise(SIGUSR1);
	wait_for_text(OUT, "\"signal\"", 1);

	assert_exact();
	assert_warnings(1);
	assert_contains(last_dump(OUT), "\"allocations\"");
}
END_TEST

START_TEST(malloc_may_first_count_inside_the_librarys_start)
{
	bctr_id id;
	int result;

	ask_for_dumps();
	start_counting();
	result = bctr_register("gc", "words", &id);
	use_the_heap(NULL);

	ck_assert_int_eq(result, 0);
	assert_exact();
	assert_reason(last_dump(OUT), "exit");
}
END_TEST

static pthread_barrier_t all_ready;

static void *use_the_heap_with_the_others(void *unused)
{
	pthread_barrier_wait(&all_ready);
	return use_the_heap(NULL);
}

START_TEST(threads_may_race_to_the_first_use)
{
	pthread_t threads[8];

	ask_for_dumps();
	pthread_barrier_init(&all_ready, NULL, ARRAY_SIZE(threads) + 1);
	for (size_t i = 0; i < ARRAY_SIZE(threads); i++)
		threads[i] = start_thread(use_the_heap_with_the_others, NULL);
	start_counting();
	use_the_heap_with_the_others(NULL);
	for (size_t i = 0; i < ARRAY_SIZE(threads); i++)
		join_thread(threads[i]);

	assert_exact();
	ck_assert_uint_eq(count_matches(read_file(OUT), "\"exit\""), 1);
}
END_TEST

static __thread uint64_t **base_after_return;

static void count_free_after_return(void)
{
	if (!base_after_return)
		return;
	count_free();
	*base_after_return = bctr_base();
}

/* glibc frees the text of an unknown signal after the TLS destructors. */
static void *leave_a_late_free(void *base)
{
	(void)!strsignal(-1);
	base_after_return = base;
	return NULL;
}

static void *attach_and_leave_a_late_free(void *base)
{
	count_allocation();
	return leave_a_late_free(base);
}

START_TEST(the_free_after_the_destructors_is_exact_and_leaves_no_block)
{
	static uint64_t *bases[THREADS];

	if (skip_under_musl("musl frees nothing after the destructors"))
		return;
	on_free = count_free_after_return;
	for (int i = 0; i < THREADS; i++)
		run_thread(_i ? attach_and_leave_a_late_free :
				leave_a_late_free,
			   &bases[i]);

	assert_exact();
	ck_assert_uint_ge(frees, THREADS);
	assert_blocks_reused(bases, THREADS);
}
END_TEST

static void count_in_child(void)
{
	bctr_id id = must_register("heap", "frees");
	uint64_t before = bctr_read(id);

	use_the_heap(NULL);
	_exit(bctr_read(id) == before + 2 ? EXIT_SUCCESS : EXIT_FAILURE);
}

/* The fork hooks hold the library's locks, and must not allocate under them. */
static void *fork_unattached(void *unused)
{
	run_child(count_in_child);
	return NULL;
}

START_TEST(a_counting_malloc_survives_fork)
{
	start_dumper(.output = OUT);
	assert_ok(dump_now());
	start_counting();
	run_thread(fork_unattached, NULL);
	assert_exact();
}
END_TEST

static void count_until_the_end(void)
{
	ask_for_dumps();
	start_counting();
	use_the_heap(NULL);
}

START_TEST(malloc_may_count_through_exit)
{
	run_child(count_until_the_end);
	assert_reason(last_dump(OUT), "exit");
	ck_assert_uint_ge(
		json_number(json_counter(last_dump(OUT), "frees"), "total"), 2);
}
END_TEST

void add_tests(TCase *tests)
{
	tcase_add_test(tests,
		       without_settings_the_first_use_never_calls_malloc);
	tcase_add_test(tests, the_first_use_may_come_back_into_malloc);
	tcase_add_test(tests, the_first_use_may_start_a_dumper);
	tcase_add_test(tests, malloc_may_first_count_inside_the_librarys_start);
	tcase_add_test(tests, threads_may_race_to_the_first_use);
	tcase_add_loop_test(
		tests,
		the_free_after_the_destructors_is_exact_and_leaves_no_block, 0,
		2);
	tcase_add_test(tests, a_counting_malloc_survives_fork);
	tcase_add_test(tests, malloc_may_count_through_exit);
}
