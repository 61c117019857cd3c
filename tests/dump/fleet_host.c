// SPDX-License-Identifier: MIT
/*
 * A process of a fleet. For each number N on its standard input, each of two
 * threads counts N times. Its arguments name counters, and the cells of a
 * family: the first gets 1 each time, the second 2, and so on.
 */
#include <benchctr/benchctr.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

#define MAX_NAMES 16

static bctr_id counters[MAX_NAMES];
static struct bctr_family family;
static unsigned long rounds;
static int n_names;

static void *count(void *unused)
{
	for (unsigned long round = 0; round < rounds; round++) {
		for (int i = 0; i < n_names; i++) {
			bctr_add(counters[i], i + 1);
			bctr_family_add(&family, i, i + 1);
		}
		bctr_family_add(&family, n_names, 1);
	}
	return NULL;
}

static int register_all(char **names)
{
	const struct bctr_family_options options = {
		.size = sizeof(options),
		.labels = (const char *const *)names,
	};
	int err = bctr_family_register("vm", "opcodes", n_names, &options,
				       &family);

	for (int i = 0; i < n_names && !err; i++)
		err = bctr_register("app", names[i], &counters[i]);
	return err;
}

int main(int argc, char **argv)
{
	char line[32];

	n_names = argc - 1;
	if (n_names > MAX_NAMES || register_all(argv + 1)) {
		fprintf(stderr, "bad names: %s\n", bctr_last_error());
		return EXIT_FAILURE;
	}
	while (fgets(line, sizeof(line), stdin)) {
		pthread_t other;

		rounds = strtoul(line, NULL, 10);
		if (pthread_create(&other, NULL, count, NULL))
			return EXIT_FAILURE;
		count(NULL);
		pthread_join(other, NULL);
	}
	return EXIT_SUCCESS;
}
