// SPDX-License-Identifier: MIT
/* Runs one program's tests, each in its own process and folder. */
#include "tests/support/support.h"

#include <errno.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define TIMEOUT_SECONDS 120

static char *scratch;
static char stores[] = "/dev/shm/tests.XXXXXX";

static void enter_empty_folder(void)
{
	char folder[] = "XXXXXX", own_stores[sizeof(stores) + sizeof(folder)];

	/* Tests kill their processes, and would leave stores behind. */
	snprintf(own_stores, sizeof(own_stores), "%s/XXXXXX", stores);
	ck_assert_ptr_nonnull(mkdtemp(own_stores));
	setenv("BENCHCTR_STORES", own_stores, 1);
	ck_assert_int_eq(chdir(scratch), 0);
	ck_assert_ptr_nonnull(mkdtemp(folder));
	ck_assert_int_eq(chdir(folder), 0);
}

static int remove_entry(const char *path, const struct stat *status, int type,
			struct FTW *walk)
{
	return remove(path);
}

static void forget_settings(void)
{
	for (char **entry = environ; *entry;) {
		char name[256];

		snprintf(name, sizeof(name), "%.*s", (int)strcspn(*entry, "="),
			 *entry);
		if (strncmp(*entry, "BENCHCTR_", 9) == 0 &&
		    strncmp(*entry, "BENCHCTR_TEST_", 14) != 0)
			unsetenv(name);
		else
			entry++;
	}
}

int main(void)
{
	char folder[] = "scratch.XXXXXX";
	Suite *suite = suite_create(program_invocation_short_name);
	TCase *tests = tcase_create("all");
	SRunner *runner = srunner_create(suite);
	int failed;

	if (!mkdtemp(folder) || !mkdtemp(stores)) {
		perror("a folder for the tests");
		return EXIT_FAILURE;
	}
	scratch = realpath(folder, NULL);
	forget_settings();

	tcase_set_timeout(tests, TIMEOUT_SECONDS);
	tcase_add_checked_fixture(tests, enter_empty_folder, NULL);
	add_tests(tests);
	suite_add_tcase(suite, tests);
	srunner_set_fork_status(runner, CK_FORK);
	srunner_run_all(runner, CK_ENV);
	failed = srunner_ntests_failed(runner);
	srunner_free(runner);

	nftw(scratch, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
	nftw(stores, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
	free(scratch);
	return failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
