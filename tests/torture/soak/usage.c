// SPDX-License-Identifier: MIT
/* What the process holds between rounds. Once it is warm, that must be flat. */
#include "tests/torture/soak/soak.h"

#include <dirent.h>
#include <malloc.h>
#include <stdio.h>

static long status_field(const char *key)
{
	FILE *status = fopen("/proc/self/status", "re");
	char line[256];

	check(status);
	do
		check(fgets(line, sizeof(line), status));
	while (strncmp(line, key, strlen(key)) != 0);
	fclose(status);
	return strtol(line + strlen(key), NULL, 10);
}

long threads_alive(void)
{
	return status_field("Threads:");
}

static long resident_kib(void)
{
	malloc_trim(0);
	return status_field("RssAnon:");
}

static long address_space_kib(void)
{
	return status_field("VmSize:");
}

static long heap_kib(void)
{
	struct mallinfo2 heap = mallinfo2();

	return (heap.uordblks + heap.hblkhd) / 1024;
}

static long mappings(void)
{
	FILE *maps = fopen("/proc/self/maps", "re");
	long lines = 0;

	check(maps);
	for (int c; (c = getc(maps)) != EOF;)
		lines += c == '\n';
	fclose(maps);
	return lines;
}

static long descriptors(bool of_events)
{
	DIR *folder = opendir("/proc/self/fd");
	long n = 0;

	check(folder);
	for (struct dirent *entry; (entry = readdir(folder));) {
		char target[64] = "";

		if (readlinkat(dirfd(folder), entry->d_name, target,
			       sizeof(target) - 1) > 0)
			n += !strstr(target, "[perf_event]") != of_events;
	}
	closedir(folder);
	return n;
}

static long event_descriptors(void)
{
	return descriptors(true);
}

static long other_descriptors(void)
{
	return descriptors(false);
}

/*
 * The slack is the same for any length of run. It is for ended threads that
 * await their batch, and for the slots of names that are still being added.
 */
static struct measure {
	const char *name;
	long (*take)(void);
	long slack, warm, peak, last;
} measures[] = {
	{ .name = "resident KiB", .take = resident_kib, .slack = 4096 },
	{ .name = "heap KiB", .take = heap_kib, .slack = 64 },
	{ .name = "mapped KiB", .take = address_space_kib, .slack = 49152 },
	{ .name = "mappings", .take = mappings, .slack = 128 },
	{ .name = "event descriptors",
	  .take = event_descriptors,
	  .slack = 128 },
	{ .name = "other descriptors", .take = other_descriptors },
};

void check_usage(bool warm)
{
	for (size_t i = 0; i < ARRAY_SIZE(measures); i++) {
		struct measure *each = &measures[i];
		long *highest = warm ? &each->peak : &each->warm;

		each->last = each->take();
		if (each->last > *highest)
			*highest = each->last;
		if (each->peak > each->warm + each->slack)
			fail("%s grew from %ld to %ld", each->name, each->warm,
			     each->peak);
	}
}

void print_usage(void)
{
	printf("%-18s %8s %8s %8s\n", "", "warm-up", "peak", "last");
	for (size_t i = 0; i < ARRAY_SIZE(measures); i++)
		printf("%-18s %8ld %8ld %8ld\n", measures[i].name,
		       measures[i].warm, measures[i].peak, measures[i].last);
}
