// SPDX-License-Identifier: MIT
/* Registering a million counters, and dumping them to a file in each format. */
#include "tests/bench/host.h"
#include "tests/bench/sections.h"

#include <stdlib.h>

#define COUNTERS 1000000
#define DEFAULT_ROWS 40
#define TARGET_S 1.0

static const size_t group_counts[] = { 1, 50000 };

static const struct dump {
	const char *name;
	enum bctr_format format;
	uint32_t max_rows;
	unsigned int lines_per_counter, dumps_before;
} dumps[] = {
	{ "text", BCTR_FORMAT_TEXT, DEFAULT_ROWS, 1, 0 },
	{ "text, all rows", BCTR_FORMAT_TEXT, BCTR_ALL_ROWS, 1, 0 },
	{ "csv", BCTR_FORMAT_CSV, BCTR_ALL_ROWS, 1, 0 },
	{ "json", BCTR_FORMAT_JSON, BCTR_ALL_ROWS, 1, 0 },
	{ "json, a second time", BCTR_FORMAT_JSON, BCTR_ALL_ROWS, 1, 1 },
	{ "prometheus", BCTR_FORMAT_PROMETHEUS, BCTR_ALL_ROWS, 2, 0 },
	{ "graal", BCTR_FORMAT_GRAAL, BCTR_ALL_ROWS, 2, 0 },
};

#define REGISTERING ARRAY_SIZE(dumps)

/* Up to ten digits, in no order. */
static void count_on_all(void)
{
	for (bctr_id id = 1; id <= COUNTERS; id++)
		bctr_add(id, 1 + (uint64_t)(id * 2654435761u));
}

static double time_dump(const struct dump *dump, size_t n_groups)
{
	size_t rows = n_groups * dump->max_rows;
	double seconds = 0;

	start_dumper(dump->format, dump->max_rows);
	for (unsigned int i = 0; i <= dump->dumps_before; i++) {
		count_on_all();
		seconds = -cpu_seconds();
		dump_once();
		seconds += cpu_seconds();
	}
	if (end_dumper() != (rows < COUNTERS ? rows : COUNTERS) *
				    dump->lines_per_counter *
				    (dump->dumps_before + 1))
		bench_die("%s: the dump lacks rows", dump->name);
	return seconds;
}

static double time_registering(size_t n_groups)
{
	char(*groups)[NAME_SIZE] = bench_calloc(n_groups, NAME_SIZE);
	char(*names)[NAME_SIZE] = bench_calloc(COUNTERS, NAME_SIZE);
	bctr_id id = 0;
	double seconds;

	for (size_t i = 0; i < n_groups; i++)
		make_group(groups[i], i);
	for (size_t i = 0; i < COUNTERS; i++)
		make_name(names[i], i);
	seconds = -cpu_seconds();
	for (size_t i = 0; i < COUNTERS; i++)
		bench_check(bctr_register(groups[i % n_groups], names[i], &id));
	seconds += cpu_seconds();
	if (id != COUNTERS)
		bench_die("the ids are wrong");
	free(groups);
	free(names);
	return seconds;
}

static void measure(const void *arg, double *figures)
{
	size_t n_groups = *(const size_t *)arg;

	figures[REGISTERING] = time_registering(n_groups);
	for (size_t i = 0; i < ARRAY_SIZE(dumps); i++)
		figures[i] = time_dump(&dumps[i], n_groups);
}

static void print_row(const char *name, double one, double many)
{
	printf("%-34s %9.2f %9.2f  %.0f %s\n", name, one, many, TARGET_S,
	       judge(one > many ? one : many, TARGET_S));
}

void bench_million(void)
{
	double one[MAX_FIGURES], many[MAX_FIGURES];

	puts("CPU seconds for 1,000,000 counters, none of them 0.");
	run_apart(measure, &group_counts[0], one);
	run_apart(measure, &group_counts[1], many);
	printf("%-34s %9s %9s  target\n", "groups:", "1", "50,000");
	print_row("registering", one[REGISTERING], many[REGISTERING]);
	for (size_t i = 0; i < ARRAY_SIZE(dumps); i++)
		print_row(dumps[i].name, one[i], many[i]);
	putchar('\n');
}
