// SPDX-License-Identifier: MIT
/* Runs the sections that are named, or all of them. */
#include "tests/bench/harness.h"
#include "tests/bench/sections.h"

#include <benchctr/benchctr.h>
#include <string.h>

static const struct section {
	const char *name;
	void (*run)(void);
} sections[] = {
	/* First, as they fork hosts that must start with no counters. */
	{ "disturbance", bench_disturbance },
	{ "threads", bench_threads },
	{ "store", bench_store },
	{ "million", bench_million },
	{ "scopes", bench_scopes },
	{ "windows", bench_windows },
	{ "distributions", bench_distributions },
#ifdef COMMAND
	{ "watching", bench_watching },
#endif
	{ "scaling", bench_scaling },
	{ "increments", bench_increments },
	/* Before profiles add thousands of counters to what it sums. */
	{ "sums", bench_sums },
#ifdef HAVE_JIT
	{ "jit", bench_jit },
	{ "profile", bench_profile },
	{ "loads", bench_loads },
#endif
	{ "placement", bench_placement },
	{ "stops", bench_stops },
	{ "regions", bench_regions },
};

static void usage(FILE *stream)
{
	fputs("Usage: bench [SECTION]...\nSections:", stream);
	for (size_t i = 0; i < ARRAY_SIZE(sections); i++)
		fprintf(stream, " %s", sections[i].name);
	fputc('\n', stream);
}

static bool is_named(const struct section *section, char **names)
{
	for (; *names; names++) {
		if (!strcmp(*names, section->name))
			return true;
	}
	return false;
}

static bool is_section(const char *name)
{
	for (size_t i = 0; i < ARRAY_SIZE(sections); i++) {
		if (!strcmp(name, sections[i].name))
			return true;
	}
	return false;
}

int main(int argc, char **argv)
{
	/* A dumper or a group switched off would change what is measured. */
	const struct bctr_options options = {
		.size = sizeof(options),
		.flags = BCTR_INIT_NO_ENV,
	};

#ifdef COMMAND
	if (argc == 2 && !strcmp(argv[1], IDLE_HOST_FLAG))
		return be_idle_host();
#endif
	for (int i = 1; i < argc; i++) {
		if (!strcmp(argv[i], "-h") || !strcmp(argv[i], "--help")) {
			usage(stdout);
			return 0;
		}
		if (!is_section(argv[i])) {
			fprintf(stderr, "bench: no section '%s'\n", argv[i]);
			usage(stderr);
			return 2;
		}
	}
	bench_check(bctr_init(&options));
	for (size_t i = 0; i < ARRAY_SIZE(sections); i++) {
		if (argc == 1 || is_named(&sections[i], argv + 1))
			sections[i].run();
	}
	return 0;
}
