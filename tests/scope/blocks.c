// SPDX-License-Identifier: MIT
/* Blocks that a host owns, as for a VM that a pool moves between threads. */
#include "tests/scope/shares.h"

#define STEPS 200000
#define N_VMS 3

static struct vm {
	pthread_mutex_t lock;
	uint64_t *base;
} vms[N_VMS];

static bctr_id ops;

static void *work(void *unused)
{
	for (int i = 0; i < STEPS; i++) {
		struct vm *vm = &vms[i % N_VMS];

		pthread_mutex_lock(&vm->lock);
		bctr_add_at(vm->base, ops, 1);
		pthread_mutex_unlock(&vm->lock);
	}
	return NULL;
}

START_TEST(a_vm_moves_between_threads)
{
	pthread_t threads[4];

	for (int i = 0; i < N_VMS; i++) {
		pthread_mutex_init(&vms[i].lock, NULL);
		assert_ok(bctr_block_new("vm", &vms[i].base));
	}
	/* Blocks grow for counters that come after them. */
	add_filler_counters(5000);
	ops = must_register("vm", "ops");
	for (int i = 0; i < 4; i++)
		threads[i] = start_thread(work, NULL);
	for (int i = 0; i < 4; i++)
		join_thread(threads[i]);
	for (int i = 0; i < N_VMS; i++) {
		ck_assert_uint_eq(bctr_read(ops), 4 * (uint64_t)STEPS);
		assert_ok(bctr_block_free(vms[i].base));
	}
	ck_assert_uint_eq(must_find(now(), "vm", "ops")->total,
			  4 * (uint64_t)STEPS);
}
END_TEST

START_TEST(freed_blocks_are_used_again_from_zero)
{
	static uint64_t *bases[2000];

	ops = must_register("vm", "ops");
	for (size_t i = 0; i < ARRAY_SIZE(bases); i++) {
		assert_ok(bctr_block_new(NULL, &bases[i]));
		bctr_add_at(bases[i], ops, 2);
		assert_ok(bctr_block_free(bases[i]));
	}
	ck_assert_uint_eq(bctr_read(ops), 2 * ARRAY_SIZE(bases));
	assert_blocks_reused(bases, ARRAY_SIZE(bases));
}
END_TEST

static void count_in_child(void)
{
	bctr_add_at(vms[0].base, ops, 2);
	ck_assert_uint_eq(bctr_read(ops), 2);
	assert_ok(bctr_block_free(vms[0].base));
	ck_assert_uint_eq(bctr_read(ops), 2);
}

START_TEST(a_child_has_the_block_too)
{
	if (_i && skip_threads_after_fork())
		return;
	if (_i)
		start_dumper(.output = "out.json");
	ops = must_register("vm", "ops");
	assert_ok(bctr_block_new("vm", &vms[0].base));
	bctr_add_at(vms[0].base, ops, 5);
	run_child(count_in_child);
	ck_assert_uint_eq(bctr_read(ops), 5);
}
END_TEST

START_TEST(only_a_hosts_block_is_freed)
{
	assert_ok(bctr_block_free(NULL));
	assert_fails(bctr_block_free(bctr_base()), EINVAL, "not from");
	assert_fails(bctr_block_new("vm", NULL), EINVAL, "base");
	assert_ok(bctr_block_new("vm", &vms[0].base));
	assert_ok(bctr_block_free(vms[0].base));
	assert_fails(bctr_block_free(vms[0].base), EINVAL, "has been freed");
}
END_TEST

void add_tests(TCase *tests)
{
	tcase_add_test(tests, a_vm_moves_between_threads);
	tcase_add_test(tests, freed_blocks_are_used_again_from_zero);
	tcase_add_loop_test(tests, a_child_has_the_block_too, 0, 2);
	tcase_add_test(tests, only_a_hosts_block_is_freed);
}
