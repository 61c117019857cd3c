// SPDX-License-Identifier: MIT
/*
 * Each processor's own events, by libpfm4's names. It has no locks, and takes
 * milliseconds to start, so it starts only for a name that is not generic. The
 * host may use it too, so it is never terminated.
 */
#include "lib/pmu/event.h"

#include <errno.h>
#include <perfmon/pfmlib_perf_event.h>
#include <stdio.h>

/* Guards libpfm4 and the next two. malloc nests inside it. */
static pthread_mutex_t pfm_lock = PTHREAD_MUTEX_INITIALIZER;
static bool started;
static int start_result;

/* Takes pfm_lock, whatever it returns. */
static int lock_and_start(void)
{
	pthread_mutex_lock(&pfm_lock);
	if (!started)
		start_result = pfm_initialize();
	started = true;
	return start_result;
}

void bctr_native_after_fork(void)
{
	pfm_lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
}

void bctr_encode_native(const char *name, struct event *event)
{
	struct perf_event_attr attr = { .size = sizeof(attr) };
	pfm_perf_encode_arg_t arg = { .attr = &attr, .size = sizeof(arg) };
	int result = lock_and_start();

	if (result == PFM_SUCCESS)
		result = pfm_get_os_event_encoding(name, PFM_PLM0 | PFM_PLM3,
						   PFM_OS_PERF_EVENT, &arg);
	pthread_mutex_unlock(&pfm_lock);
	if (result == PFM_ERR_NOTFOUND) {
		bctr_event_refuse(
			event, EINVAL,
			"no event has this name on this processor; check its spelling against `benchctr events` or `perf list`");
		return;
	}
	if (result != PFM_SUCCESS) {
		bctr_event_refuse(
			event, EINVAL,
			"libpfm4 cannot encode it (%s); `benchctr events` gives the names that it can",
			pfm_strerror(result));
		return;
	}
	event->code.type = attr.type;
	event->code.config = attr.config;
	event->code.config1 = attr.config1;
	event->code.config2 = attr.config2;
	/* From modifiers in libpfm4's own spelling, such as u=1. */
	if (attr.exclude_user || attr.exclude_kernel)
		event->code.levels |= (attr.exclude_user ? 0 : LEVEL_USER) |
				      (attr.exclude_kernel ? 0 : LEVEL_KERNEL);
}

/* An event with unit masks is listed once for each. */
static int list_event(const char *pmu, int index, name_visitor visit, void *arg)
{
	pfm_event_info_t info = { .size = sizeof(info) };
	char name[2 * MAX_EVENT_NAME];
	int result = 0, masks = 0;

	if (pfm_get_event_info(index, PFM_OS_PERF_EVENT, &info) != PFM_SUCCESS)
		return 0;
	for (int i = 0; !result && i < info.nattrs; i++) {
		pfm_event_attr_info_t mask = { .size = sizeof(mask) };

		if (pfm_get_event_attr_info(index, i, PFM_OS_PERF_EVENT,
					    &mask) != PFM_SUCCESS ||
		    mask.type != PFM_ATTR_UMASK)
			continue;
		snprintf(name, sizeof(name), "%s::%s:%s", pmu, info.name,
			 mask.name);
		pthread_mutex_unlock(&pfm_lock);
		result = visit(name, mask.desc ?: "", arg);
		pthread_mutex_lock(&pfm_lock);
		masks++;
	}
	if (masks)
		return result;
	snprintf(name, sizeof(name), "%s::%s", pmu, info.name);
	pthread_mutex_unlock(&pfm_lock);
	result = visit(name, info.desc ?: "", arg);
	pthread_mutex_lock(&pfm_lock);
	return result;
}

int bctr_list_native(name_visitor visit, void *arg)
{
	bool usable = lock_and_start() == PFM_SUCCESS;
	int result = 0;

	for (int id = 0; usable && !result && id < PFM_PMU_MAX; id++) {
		pfm_pmu_info_t pmu = { .size = sizeof(pmu) };

		/* Only a core's own PMU can count for one thread. */
		if (pfm_get_pmu_info(id, &pmu) != PFM_SUCCESS ||
		    !pmu.is_present || pmu.type != PFM_PMU_TYPE_CORE)
			continue;
		for (int i = pmu.first_event; !result && i >= 0;
		     i = pfm_get_event_next(i))
			result = list_event(pmu.name, i, visit, arg);
	}
	pthread_mutex_unlock(&pfm_lock);
	return result;
}
