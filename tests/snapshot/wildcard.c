// SPDX-License-Identifier: MIT
/* Our matcher of globs, against libc's. */
#include "lib/base/wildcard.h"
#include "tests/support/support.h"

#include <fnmatch.h>
#include <stdio.h>

static void pick(char *text, const char *const *parts, size_t n_parts,
		 uint64_t *state)
{
	*text = '\0';
	for (size_t n = next_random(state) % 6; n; n--)
		text = stpcpy(text, parts[next_random(state) % n_parts]);
}

static void assert_as_libc(const char *glob, const char *text)
{
	if (wildcard_matches(glob, text) != !fnmatch(glob, text, 0))
		ck_abort_msg("\"%s\" on \"%s\"", glob, text);
}

START_TEST(random_globs_match_as_in_libc)
{
	static const char *const wildcards[] = {
		"*",	"*",	"?",	 "a",	   "b",
		"/",	"]",	"-",	 "\\*",	   "\\[",
		"\\\\", "[ab]", "[!a]",	 "[^b-z]", "[]a]",
		"[!]]", "[a-]", "[*-/]", "[[]",	   "[a[:digit:]]",
	};
	static const char *const letters[] = { "a", "a", "b", "/",  "]",
					       "[", "-", "*", "\\", "7" };
	char glob[80], text[8];
	uint64_t state = 1;

	for (int i = 0; i < 200000; i++) {
		pick(glob, wildcards, ARRAY_SIZE(wildcards), &state);
		pick(text, letters, ARRAY_SIZE(letters), &state);
		assert_as_libc(glob, text);
	}
}
END_TEST

START_TEST(classes_are_those_of_ascii)
{
	static const char *const names[] = {
		"alnum", "alpha", "blank", "cntrl", "digit", "graph",
		"lower", "print", "punct", "space", "upper", "xdigit"
	};
	char glob[16];

	for (size_t i = 0; i < ARRAY_SIZE(names); i++) {
		snprintf(glob, sizeof(glob), "[[:%s:]]", names[i]);
		for (int code = 1; code < 128; code++)
			assert_as_libc(glob, (char[]){ (char)code, '\0' });
	}
}
END_TEST

START_TEST(where_libcs_or_locales_differ)
{
	ck_assert(wildcard_matches("?[à-ü]", "字é"));
	ck_assert(!wildcard_matches("??", "é"));
	ck_assert(wildcard_matches("?", "\xff"));
	ck_assert(wildcard_matches("[I*", "[Int"));
	ck_assert(wildcard_matches("[\\]]", "]"));
	ck_assert(wildcard_matches("a\\", "a\\"));
}
END_TEST

void add_tests(TCase *tests)
{
	tcase_add_test(tests, random_globs_match_as_in_libc);
	tcase_add_test(tests, classes_are_those_of_ascii);
	tcase_add_test(tests, where_libcs_or_locales_differ);
}
