// SPDX-License-Identifier: MIT
/* What the newest clang makes of bpf/newest.c, against its native code. */
#include "tests/jit/bpf/newest.c" /* NOLINT(bugprone-suspicious-include) */
#include "tests/jit/profiled.h"

#define N_BYTES 300

static const struct {
	const char *name;
	uint64_t (*native)(const uint8_t *bytes, uint64_t n);
} entries[] = {
	{ "two_switches", two_switches },
	{ "static_labels", static_labels },
	{ "local_labels", local_labels },
	{ "label_at_the_start", label_at_the_start },
	{ "every_width", every_width },
};

static struct bctr_program *load_entry(const char *entry,
				       enum bctr_profile_mode mode)
{
	struct bctr_jit_options options = options_for(BCTR_STRATEGY_UNCOVERED);

	options.entry = entry;
	options.profile = mode;
	return load_object_with("tests/jit/bpf/newest", NEWEST_COMPILER,
				&options);
}

START_TEST(entry_agrees_with_native_code)
{
	enum bctr_profile_mode mode = _i % 2 ? BCTR_PROFILE_BOTH :
					       BCTR_PROFILE_NONE;
	struct bctr_program *program = load_entry(entries[_i / 2].name, mode);
	uint8_t bytes[N_BYTES];
	uint64_t state = 1;

	if (!program)
		return;
	for (size_t i = 0; i < N_BYTES; i++)
		bytes[i] = next_random(&state);
	for (size_t n = 0; n <= N_BYTES; n += 1 + n / 4)
		ck_assert_uint_eq(must_run(program, bytes, n),
				  entries[_i / 2].native(bytes, n));
	if (mode)
		assert_modes_agree(program, entries[_i / 2].name);
	bctr_jit_free(program);
}
END_TEST

/* So the object has jump tables at all, and each jump has only its own. */
START_TEST(a_switch_has_an_edge_for_each_target)
{
	struct bctr_program *program =
		load_entry("two_switches", BCTR_PROFILE_EDGES);
	const struct bctr_profile_function *function;
	const struct bctr_profile_block *block;
	struct bctr_profile *profile;
	uint32_t n_first = 0, n_second = 0;

	if (!program)
		return;
	profile = must_read(program, BCTR_PROFILE_EDGES);
	function = bctr_profile_get_function(profile, 0);
	ck_assert_str_eq(function->name, "two_switches");
	for (uint32_t i = 0; (block = bctr_profile_get_block(function, i));
	     i++) {
		n_first += block->n_edges == 18;
		n_second += block->n_edges == 16;
		ck_assert_uint_le(block->n_edges, 18);
	}
	/* clang may copy a jump to each block that leads to it. */
	ck_assert(n_first && n_second);
	bctr_profile_free(profile);
	bctr_jit_free(program);
}
END_TEST

/* Each returns 1 for a size of 0. */
static const struct {
	const char *entry;
	int error;
	const char *text;
} failures[] = {
	{ "trap_at_one", ENOEXEC, "in trap_at_one: a trap" },
	{ "label_difference", EFAULT, "in label_difference: a jump" },
};

START_TEST(failure_is_named)
{
	struct bctr_program *program =
		load_entry(failures[_i].entry, BCTR_PROFILE_BOTH);

	if (!program)
		return;
	assert_fails(bctr_jit_run(program, NULL, 1, NULL), failures[_i].error,
		     failures[_i].text);
	ck_assert_uint_eq(must_run(program, NULL, 0), 1);
	assert_modes_agree(program, failures[_i].entry);
	bctr_jit_free(program);
}
END_TEST

void add_tests(TCase *tests)
{
	tcase_add_loop_test(tests, entry_agrees_with_native_code, 0,
			    2 * ARRAY_SIZE(entries));
	tcase_add_test(tests, a_switch_has_an_edge_for_each_target);
	tcase_add_loop_test(tests, failure_is_named, 0, ARRAY_SIZE(failures));
}
