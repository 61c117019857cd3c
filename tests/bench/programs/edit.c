// SPDX-License-Identifier: MIT
/* Dynamic programming with min and max: edit distance, LCS and a knapsack. */
#include "examples/bpf/example.h"

static int min(int a, int b)
{
	return a < b ? a : b;
}

static int max(int a, int b)
{
	return a > b ? a : b;
}

static int distance(const char *a, const char *b, int n, int *row)
{
	for (int j = 0; j <= n; j++)
		row[j] = j;
	for (int i = 1; i <= n; i++) {
		int diagonal = row[0];

		row[0] = i;
		for (int j = 1; j <= n; j++) {
			int best = min(min(row[j], row[j - 1]) + 1,
				       diagonal + (a[i - 1] != b[j - 1]));

			diagonal = row[j];
			row[j] = best;
		}
	}
	return row[n];
}

static int common(const char *a, const char *b, int n, int *row)
{
	memset(row, 0, (n + 1) * sizeof(*row));
	for (int i = 0; i < n; i++) {
		int diagonal = 0;

		for (int j = 1; j <= n; j++) {
			int above = row[j];

			row[j] = a[i] == b[j - 1] ? diagonal + 1 :
						    max(above, row[j - 1]);
			diagonal = above;
		}
	}
	return row[n];
}

static int knapsack(uint64_t *state, int n, int *best)
{
	memset(best, 0, (n + 1) * sizeof(*best));
	for (int item = 0; item < n; item++) {
		int weight = 1 + random_below(state, 32);
		int value = random_below(state, 1000);

		for (int room = n; room >= weight; room--)
			best[room] =
				max(best[room], best[room - weight] + value);
	}
	return best[n];
}

uint64_t entry(void *mem, uint64_t len)
{
	int n = len / 1024, *row = mem;
	char *a = (char *)(row + n + 1), *b = a + n;
	uint64_t state = 4, sum;

	for (int i = 0; i < 2 * n; i++)
		a[i] = 'a' + random_below(&state, 4);
	sum = mix(distance(a, b, n, row), common(a, b, n, row));
	return mix(sum, knapsack(&state, n, row));
}
