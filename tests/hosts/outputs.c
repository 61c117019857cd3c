// SPDX-License-Identifier: MIT
/* Hosts that are rough with descriptors, folders, signals and names. */
#include "tests/hosts/host.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static int reuse_descriptors(void)
{
	for (int fd = 0; fd < 64; fd++)
		close(fd);
	for (int fd = 0; fd < 16; fd++)
		if (open("data", O_WRONLY | O_CREAT, 0600) != fd)
			return 1;
	return write(2, "payload", 7) != 7;
}

SCENE(close_then_count)
{
	int failed = reuse_descriptors();

	BCTR_COUNT("vm", "ops", 1);
	return failed;
}

SCENE(count_then_close)
{
	BCTR_COUNT("vm", "ops", 1);
	return reuse_descriptors();
}

SCENE(early_signal)
{
	raise(SIGUSR1);
	BCTR_COUNT("vm", "ops", 1);
	return 0;
}

SCENE(early_chdir)
{
	int failed = chdir(argument);

	BCTR_COUNT("vm", "ops", 1);
	return failed;
}

SCENE(refuse_variables)
{
	BCTR_SIZED(bctr_options, options, .flags = BCTR_INIT_NO_ENV);
	struct bctr_snapshot *snapshot;
	int failed = bctr_init(&options) || bctr_snapshot_take(NULL, &snapshot);

	if (failed)
		return 1;
	failed = bctr_snapshot_event(snapshot, 0) != NULL;
	bctr_snapshot_free(snapshot);
	return failed || signal(SIGUSR1, SIG_IGN) != SIG_DFL;
}

SCENE(many_counters)
{
	for (long i = 0; i < strtol(argument, NULL, 10); i++) {
		char name[32];
		bctr_id id;

		snprintf(name, sizeof(name), "counter %ld", i);
		bctr_register("vm", name, &id);
		bctr_inc(id);
	}
	return 0;
}

SCENE(refused_names)
{
	struct bctr_type_profile profile;
	struct bctr_histogram histogram;
	struct bctr_family family;
	bctr_gauge_id gauge;
	bctr_id id;

	BCTR_COUNT("vm", "ops", 1);
	return !bctr_register("vm", "", &id) ||
	       !bctr_family_register("vm", "ops", 3, NULL, &family) ||
	       !bctr_histogram_register("vm", "ops", &histogram) ||
	       !bctr_type_profile_register("vm", "ops", NULL, &profile) ||
	       !bctr_gauge_new("", "level", &gauge) ||
	       !bctr_gauge_register("vm", "level", NULL, NULL);
}
