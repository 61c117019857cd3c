// SPDX-License-Identifier: MIT
/* A collector's figures, from a parent and a child: "fork" is killed. */
#include <benchctr/benchctr.h>
#include <signal.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static void count_plain(void)
{
	static const char *const kinds[] = { "fixed", "cons" };
	BCTR_SIZED(bctr_family_options, options, .labels = kinds);
	struct bctr_family copied;
	bctr_gauge_id heap;

	bctr_describe("gc", "stops", NULL, "=times that it \"stopped\"");
	BCTR_COUNT("gc", "stops", 30);
	BCTR_COUNT("gc", "skips", 10);
	BCTR_COUNT("gc", "stopped_ns", 5000);
	bctr_family_register("gc", "copied", 2, &options, &copied);
	bctr_family_add(&copied, 0, 76);
	bctr_family_add(&copied, 1, 924);
	bctr_gauge_new("gc", "heap", &heap);
	bctr_describe("gc", "heap", "bytes", NULL);
	bctr_gauge_set(heap, 3 << 19);
}

static void count_in_a_scope(void)
{
	struct bctr_scope *scope;
	bctr_id runs, exits, time;

	bctr_scope_new("jit", "trace", NULL, &scope);
	bctr_scope_register(scope, "runs", &runs);
	bctr_scope_register(scope, "time_ns", &time);
	bctr_scope_register(scope, "exits", &exits);
	bctr_add(runs, 6);
	bctr_add(exits, 2);
	bctr_add(time, 9000);
}

int main(int argc, char **argv)
{
	BCTR_SIZED(bctr_distribution_options, options, .unit = "ns",
		   .description = "one collection");
	struct bctr_distribution pauses;

	bctr_distribution_register("gc", "pause", &options, &pauses);
	if (argc > 1 && !fork()) {
		for (int i = 0; i < 19; i++)
			bctr_distribution_add(&pauses, 9000000);
		bctr_distribution_add(&pauses, 13600000);
		if (!strcmp(argv[1], "fork"))
			raise(SIGKILL);
		count_plain();
		return 0;
	}
	wait(NULL);
	for (int i = 0; i < 980; i++)
		bctr_distribution_add(&pauses, 93000);
	count_plain();
	count_in_a_scope();
	return 0;
}
