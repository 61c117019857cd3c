// SPDX-License-Identifier: MIT
/*
 * A collector whose values come from standard input, one command to a line:
 *
 *	pause|size|depth VALUE TIMES	add to a distribution or histogram
 *	opcode INDEX N			count in a cell
 *	time|runs|marks N		count in a counter
 *	begin, end			a window
 *	dump				and then say "dumped"
 */
#include <benchctr/benchctr.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static struct bctr_distribution pauses, depths;
static struct bctr_histogram sizes;
static struct bctr_family opcodes;
static bctr_id time_id, runs, marks;

static void check(int result)
{
	if (result < 0) {
		fprintf(stderr, "values_host: %s\n", bctr_last_error());
		exit(EXIT_FAILURE);
	}
}

static void register_all(void)
{
	static const char *const labels[] = { "add", "call", NULL };
	BCTR_SIZED(bctr_family_options, family, .labels = labels);
	BCTR_SIZED(bctr_distribution_options, pause, .unit = "ns",
		   .description = "A \"stop\" \\ of all threads");

	check(bctr_distribution_register("gc", "pause", &pause, &pauses));
	check(bctr_distribution_register("vm", "depth", NULL, &depths));
	check(bctr_histogram_register("gc", "size_bytes", &sizes));
	check(bctr_family_register("vm", "opcodes", 3, &family, &opcodes));
	check(bctr_register("gc", "time", &time_id));
	check(bctr_describe("gc", "time", "ns", NULL));
	check(bctr_register("gc", "runs", &runs));
	check(bctr_register("gc", "marks", &marks));
}

static void add(const struct bctr_distribution *to, uint64_t value, uint64_t n)
{
	while (n--)
		bctr_distribution_add(to, value);
}

static void dump(void)
{
	bctr_dump_request();
	check(bctr_dump_flush());
	puts("dumped");
	fflush(stdout);
}

static void obey(const char *verb, uint64_t value, uint64_t n)
{
	static struct bctr_window *window;

	if (!strcmp(verb, "pause"))
		add(&pauses, value, n);
	else if (!strcmp(verb, "depth"))
		add(&depths, value, n);
	else if (!strcmp(verb, "size"))
		bctr_histogram_add(&sizes, value, n);
	else if (!strcmp(verb, "opcode"))
		bctr_family_add(&opcodes, value, n);
	else if (!strcmp(verb, "time"))
		bctr_add(time_id, value);
	else if (!strcmp(verb, "runs"))
		bctr_add(runs, value);
	else if (!strcmp(verb, "marks"))
		bctr_add(marks, value);
	else if (!strcmp(verb, "begin"))
		check(bctr_window_begin("gc", &window));
	else if (!strcmp(verb, "end"))
		check(bctr_window_end(window, NULL) ?: bctr_dump_flush());
	else if (!strcmp(verb, "dump"))
		dump();
	else
		abort();
}

int main(void)
{
	char line[128];

	register_all();
	while (fgets(line, sizeof(line), stdin)) {
		char *rest = line;
		const char *verb = strsep(&rest, " \n");
		uint64_t value = rest ? strtoull(rest, &rest, 10) : 0;

		obey(verb, value, rest ? strtoull(rest, NULL, 10) : 0);
	}
	return EXIT_SUCCESS;
}
