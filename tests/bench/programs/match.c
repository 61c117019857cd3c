// SPDX-License-Identifier: MIT
/* A backtracking matcher, for patterns with `.`, `?`, `*` and `+`. */
#include "examples/bpf/example.h"

static const char patterns[][12] = {
	"a.*b.*cd", "ab?c+d", "a*b*c*dd", "b.?.?.?ca", "c+.*a+.*bbb", "dcba",
};

static bool accepts(char wanted, char seen)
{
	return seen && (wanted == '.' || wanted == seen);
}

static bool starts_with(const char *text, const char *pattern)
{
	for (; *pattern; pattern++, text++) {
		char wanted = pattern[0], repeat = pattern[1];
		const char *end = text;

		if (repeat != '?' && repeat != '*' && repeat != '+') {
			if (!accepts(wanted, *text))
				return false;
			continue;
		}
		while (accepts(wanted, *end) && (repeat != '?' || end == text))
			end++;
		for (; end >= text + (repeat == '+'); end--)
			if (starts_with(end, pattern + 2))
				return true;
		return false;
	}
	return true;
}

uint64_t entry(void *mem, uint64_t len)
{
	uint64_t n = len / 32, state = 13, sum = 0;
	char *text = mem;

	/* Lines of 31 letters. */
	for (uint64_t i = 1; i <= n; i++)
		text[i] = i % 32 ? 'a' + random_below(&state, 4) : 0;
	text[n] = 0;
	for (size_t i = 0; i < sizeof(patterns) / sizeof(*patterns); i++) {
		uint64_t n_found = 0;

		for (uint64_t at = 1; at < n; at++)
			n_found += starts_with(text + at, patterns[i]);
		sum = mix(sum, n_found);
	}
	return sum;
}
