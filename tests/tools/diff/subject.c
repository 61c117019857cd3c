// SPDX-License-Identifier: MIT
/*
 * Counts what its arguments say, as triples of WHAT KEY AMOUNT. Every label
 * from the callback is "++". "fork" starts a process for the rest.
 */
#include <benchctr/benchctr.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static const char *plus_plus(uint64_t key, char *buf, size_t cap, void *arg)
{
	return "++";
}

static void add_to_family(const char *name,
			  const struct bctr_family_options *options,
			  uint64_t key, uint64_t amount)
{
	struct bctr_family family;

	bctr_family_register("vm", name, 100, options, &family);
	bctr_family_add(&family, key, amount);
}

static void count(const char *what, uint64_t key, uint64_t amount)
{
	static const char *labels[100];
	BCTR_SIZED(bctr_family_options, asked, .label = plus_plus);
	BCTR_SIZED(bctr_family_options, table, .labels = labels);
	BCTR_SIZED(bctr_type_profile_options, types, .label = plus_plus);
	struct bctr_distribution distribution;
	struct bctr_type_profile profile;
	struct bctr_histogram histogram;

	if (!strcmp(what, "counter")) {
		BCTR_COUNT("vm", "ops", amount);
	} else if (!strcmp(what, "histogram")) {
		bctr_histogram_register("gc", "pause_ns", &histogram);
		bctr_histogram_add(&histogram, key, amount);
	} else if (!strcmp(what, "distribution")) {
		bctr_distribution_register("gc", "pause_ns", NULL,
					   &distribution);
		while (amount--)
			bctr_distribution_add(&distribution, key);
	} else if (!strcmp(what, "callback")) {
		add_to_family("op", &asked, key, amount);
	} else if (!strcmp(what, "table")) {
		labels[key] = "add";
		add_to_family("op", &table, key, amount);
	} else if (!strcmp(what, "type")) {
		bctr_type_profile_register("vm", "op", &types, &profile);
		bctr_type_profile_add(&profile, key, amount);
	}
}

int main(int argc, char **argv)
{
	for (argv++; *argv; argv += 3) {
		struct bctr_snapshot *snapshot;

		if (!strcmp(*argv, "fork")) {
			if (fork())
				return wait(NULL) < 0;
			/* So that it inherits no label. */
			return execv("/proc/self/exe", argv);
		}
		count(argv[0], strtoull(argv[1], NULL, 0),
		      strtoull(argv[2], NULL, 0));
		/* This labels the cells, in the order of their counts. */
		if (bctr_snapshot_take(NULL, &snapshot))
			return 1;
		bctr_snapshot_free(snapshot);
	}
	return 0;
}
