// SPDX-License-Identifier: MIT
#include "lib/pmu/sysfs.h"
#include "lib/base/descriptor.h"

#include <dirent.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SYSFS_PATH_SIZE 640

bool bctr_read_setting(char text[SETTING_SIZE], const char *path_format, ...)
{
	char path[SYSFS_PATH_SIZE];
	ssize_t length;
	va_list args;
	int fd;

	va_start(args, path_format);
	vsnprintf(path, sizeof(path), path_format, args);
	va_end(args);
	text[0] = '\0';
	fd = open_high(path, O_RDONLY, 0);
	if (fd < 0)
		return false;
	length = read(fd, text, SETTING_SIZE - 1);
	close(fd);
	if (length < 0)
		return false;
	text[length] = '\0';
	*strchrnul(text, '\n') = '\0';
	return true;
}

/* Not alphasort(), whose order is the locale's. */
static int by_entry_name(const struct dirent **a, const struct dirent **b)
{
	return strcmp((*a)->d_name, (*b)->d_name);
}

/* Not with glob(), which adds 116 KiB to a static program. */
int bctr_sysfs_events(const char *pmu, sysfs_visitor visit, void *arg)
{
	char path[SYSFS_PATH_SIZE];
	struct dirent **entries;
	int n, result = 0;

	snprintf(path, sizeof(path), PMU_FOLDERS "/%s/events", pmu ?: "");
	n = scandir(pmu ? path : PMU_FOLDERS, &entries, NULL, by_entry_name);
	for (int i = 0; i < n; i++) {
		const char *name = entries[i]->d_name;

		/* NAME.scale and its like are notes on an event. */
		if (!result && !pmu)
			result = bctr_sysfs_events(name, visit, arg);
		else if (!result && !strchr(name, '.'))
			result = visit(pmu, name, arg);
		free(entries[i]);
	}
	if (n >= 0)
		free(entries);
	return result;
}

struct sysfs_listing {
	name_visitor visit;
	void *arg;
};

static int list_with_terms(const char *pmu, const char *name, void *arg)
{
	const struct sysfs_listing *listing = arg;
	char spelt[SYSFS_PATH_SIZE], terms[SETTING_SIZE];

	snprintf(spelt, sizeof(spelt), "%s/%s/", pmu, name);
	bctr_read_setting(terms, PMU_FOLDERS "/%s/events/%s", pmu, name);
	return listing->visit(spelt, terms, listing->arg);
}

int bctr_list_sysfs(name_visitor visit, void *arg)
{
	return bctr_sysfs_events(NULL, list_with_terms,
				 &(struct sysfs_listing){ visit, arg });
}

/* Only then do the kernel's PMUs for cores each list their own. */
bool bctr_cores_are_hybrid(void)
{
	DIR *pmus = opendir(PMU_FOLDERS);
	const struct dirent *pmu;
	char cpus[SETTING_SIZE];
	int n = 0;

	if (!pmus)
		return false;
	while ((pmu = readdir(pmus)))
		n += bctr_read_setting(cpus, PMU_FOLDERS "/%s/cpus",
				       pmu->d_name);
	closedir(pmus);
	return n > 1;
}
