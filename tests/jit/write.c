// SPDX-License-Identifier: MIT
/*
 * The call that writes profiles. tests/profile/profiles.py reads the formats
 * back.
 */
#include "tests/jit/harness.h"

#include <benchctr/profile_write.h>
#include <stdlib.h>

/* Three trips round a loop, in a program that has no name. */
static struct bctr_profile *small_profile(void)
{
	const struct bytecode code =
		BYTECODE(INSN(ALU64 | MOV | K, R0, 0, 0, 3),
			 INSN(ALU64 | SUB | K, R0, 0, 0, 1),
			 INSN(JMP | JNE | K, R0, 0, -2, 0), EXIT_INSN);
	const struct bctr_jit_options options = {
		.size = sizeof(options),
		.profile = BCTR_PROFILE_EDGES,
	};
	struct bctr_program *program;
	struct bctr_profile *profile;

	assert_ok(try_load(&code, &options, &program));
	must_run(program, NULL, 0);
	assert_ok(bctr_profile_read(program, NULL, &profile));
	bctr_jit_free(program);
	return profile;
}

START_TEST(each_format_outlives_the_program)
{
	static const char *const cases[][2] = {
		{ NULL, "+1 (66.67%)" },
		{ "a.json/json", "Profile of a program" },
		{ "a.Json", "\"count\":2,\"probability\":0.66666666666666667" },
		{ "a.gv", "b1 -> b1 [label=\" 66.67%\"" },
	};
	const struct bctr_profile_write_options options = {
		.size = sizeof(options),
		.format = bctr_profile_format_of_path(cases[_i][0]),
	};
	struct bctr_profile *profile = small_profile();
	FILE *stream = fopen("profile", "we");

	assert_ok(bctr_profile_write(profile, stream, _i ? &options : NULL));
	assert_contains(read_file("profile"), cases[_i][1]);
	fclose(stream);
	bctr_profile_free(profile);
}
END_TEST

START_TEST(failures_name_their_cause)
{
	struct bctr_profile_write_options options = { .format = 3 };
	struct bctr_profile *profile = small_profile();
	FILE *full = fopen("/dev/full", "we");

	assert_fails(bctr_profile_write(NULL, full, NULL), EINVAL, "profile");
	assert_fails(bctr_profile_write(profile, NULL, NULL), EINVAL, "stream");
	assert_fails(bctr_profile_write(profile, full, &options), EINVAL,
		     "size");
	options.size = sizeof(options);
	assert_fails(bctr_profile_write(profile, full, &options), EINVAL,
		     "3 is not a format");
	options.format = BCTR_PROFILE_FORMAT_JSON;
	options.reserved = 1;
	assert_fails(bctr_profile_write(profile, full, &options), EINVAL,
		     "reserved");
	assert_fails(bctr_profile_write(profile, full, NULL), ENOSPC,
		     "No space");
	fclose(full);
	bctr_profile_free(profile);
}
END_TEST

void add_tests(TCase *tests)
{
	tcase_add_loop_test(tests, each_format_outlives_the_program, 0, 4);
	tcase_add_test(tests, failures_name_their_cause);
}
