// SPDX-License-Identifier: MIT
/* Code that is assembled ahead of time counts exactly, with public names. */
#include "tests/scope/shares.h"

#define N_THREADS 4
#define N_OPCODES 3
#define ROUNDS 200000UL

struct vm {
	uint64_t *opcodes;
	uint64_t *base;
};

void count_on_thread(bctr_id id, uint64_t rounds);
void interpret(struct vm *vm, const uint8_t *pc);

static void assert_exact(const struct bctr_counter *counter, uint64_t total)
{
	ck_assert_uint_eq(counter->total, total);
	ck_assert_uint_eq(counter->flags & BCTR_COUNTER_INEXACT, 0);
}

static void *count_first_in_assembly(void *id)
{
	count_on_thread(*(bctr_id *)id, ROUNDS);
	return NULL;
}

START_TEST(a_call_of_bctr_base_attaches_the_thread)
{
	bctr_id id = must_register("asm", "rounds");
	pthread_t threads[N_THREADS];

	for (int i = 0; i < N_THREADS; i++)
		threads[i] = start_thread(count_first_in_assembly, &id);
	for (int i = 0; i < N_THREADS; i++)
		join_thread(threads[i]);
	assert_exact(must_find(now(), "asm", "rounds"), N_THREADS * ROUNDS);
}
END_TEST

static void *run_vm(void *vm)
{
	static const uint8_t program[] = { 2, 1, 2, 0 };

	for (size_t i = 0; i < ROUNDS; i++)
		interpret(vm, program);
	return NULL;
}

START_TEST(a_vm_takes_its_table_to_threads_that_have_no_block)
{
	struct vm vms[N_THREADS];
	pthread_t threads[N_THREADS];
	struct bctr_family ops;

	assert_ok(bctr_family_register("asm", "ops", N_OPCODES, NULL, &ops));
	for (struct vm *vm = vms; vm < vms + N_THREADS; vm++) {
		assert_ok(bctr_block_new("vm", &vm->base));
		vm->opcodes = BCTR_FAMILY_CELLS(vm->base, &ops, N_OPCODES);
	}
	for (int turn = 0; turn < 2; turn++) {
		for (int i = 0; i < N_THREADS; i++)
			threads[i] = start_thread(run_vm, &vms[i]);
		for (int i = 0; i < N_THREADS; i++)
			join_thread(threads[i]);
	}
	assert_exact(bctr_snapshot_find_cell(now(), "asm", "ops", "1"),
		     ROUNDS * 2 * N_THREADS);
	assert_exact(bctr_snapshot_find_cell(now(), "asm", "ops", "2"),
		     ROUNDS * 4 * N_THREADS);
}
END_TEST

void add_tests(TCase *tests)
{
	tcase_add_test(tests, a_call_of_bctr_base_attaches_the_thread);
	tcase_add_test(tests,
		       a_vm_takes_its_table_to_threads_that_have_no_block);
}
