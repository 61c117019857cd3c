// SPDX-License-Identifier: MIT
/*
 * A fiber that changes threads at each yield counts on the thread that runs it.
 *
 * To a compiler a yield is a plain call, across which it may keep the thread
 * pointer in a register. Each fiber here invites that: one function, with
 * inline increments on both sides of the call. The total would come out right
 * even so, which is why the tests look at each thread's share.
 */
#include "tests/support/process.h"

#include <ucontext.h>
#include <unistd.h>

#define LAPS 100
#define CARRIERS 2

struct carrier {
	ucontext_t context;
	sem_t turn;
	struct carrier *next;
	uint64_t share;
};

static struct carrier carriers[CARRIERS];
static struct carrier *volatile current;
static ucontext_t fiber;
static bool attach_first;
static bctr_id steps;

/* Not inlined: compilers keep nothing in registers across swapcontext(). */
__attribute__((noinline)) static void yield(void)
{
	swapcontext(&fiber, &current->context);
}

static void count_by_id(void)
{
	for (;;) {
		bctr_inc(steps);
		yield();
		bctr_add(steps, 1000);
		yield();
	}
}

static void count_by_name(void)
{
	for (;;) {
		BCTR_COUNT("fiber", "steps", 1);
		yield();
		BCTR_COUNT("fiber", "steps", 1000);
		yield();
	}
}

static void count_at_a_fresh_base(void)
{
	for (;;) {
		bctr_add_at(bctr_base(), steps, 1);
		yield();
		bctr_add_at(bctr_base(), steps, 1000);
		yield();
	}
}

static void (*const fibers[])(void) = {
	count_by_id,
	count_by_name,
	count_at_a_fresh_base,
};

static void *carry(void *arg)
{
	struct carrier *self = arg;

	if (attach_first)
		assert_ok(bctr_thread_attach());
	for (int lap = 0; lap < LAPS; lap++) {
		wait_for_post(&self->turn);
		current = self;
		swapcontext(&self->context, &fiber);
		self->share = thread_share(gettid(), "fiber", "steps");
		sem_post(&self->next->turn);
	}
	return NULL;
}

static void pass_between_threads(void (*body)(void))
{
	static _Alignas(16) char stack[256 * 1024];
	pthread_t threads[CARRIERS];

	steps = must_register("fiber", "steps");
	ck_assert_int_eq(getcontext(&fiber), 0);
	fiber.uc_stack = (stack_t){ .ss_sp = stack, .ss_size = sizeof(stack) };
	makecontext(&fiber, body, 0);

	for (int i = 0; i < CARRIERS; i++) {
		sem_init(&carriers[i].turn, 0, i == 0);
		carriers[i].next = &carriers[(i + 1) % CARRIERS];
	}
	for (int i = 0; i < CARRIERS; i++)
		threads[i] = start_thread(carry, &carriers[i]);
	for (int i = 0; i < CARRIERS; i++)
		join_thread(threads[i]);

	ck_assert_uint_eq(carriers[0].share, LAPS);
	ck_assert_uint_eq(carriers[1].share, LAPS * 1000);
	ck_assert_uint_eq(bctr_read(steps), LAPS * 1001);
}

START_TEST(each_count_lands_on_the_running_thread)
{
	attach_first = true;
	pass_between_threads(fibers[_i]);
}
END_TEST

START_TEST(a_fiber_attaches_the_threads_that_it_visits)
{
	pass_between_threads(fibers[_i]);
}
END_TEST

void add_tests(TCase *tests)
{
	tcase_add_loop_test(tests, each_count_lands_on_the_running_thread, 0,
			    ARRAY_SIZE(fibers));
	tcase_add_loop_test(tests, a_fiber_attaches_the_threads_that_it_visits,
			    0, ARRAY_SIZE(fibers));
}
