// SPDX-License-Identifier: MIT
/*
 * Each processor's own events, by libpfm4's names. It is large, has no locks,
 * and takes milliseconds to start, so it is loaded only for a name that is not
 * generic. The host may use it too, so it is never terminated.
 */
#include "lib/pmu/libpfm.h"
#include "lib/pmu/event.h"

#include <dlfcn.h>
#include <errno.h>
#include <linux/perf_event.h>
#include <stdio.h>

/* Weak: they are NULL unless the host links libpfm4, as a static one must. */
#define IF_LINKED __attribute__((weak, visibility("default")))
IF_LINKED int pfm_initialize(void);
IF_LINKED const char *pfm_strerror(int result);
IF_LINKED int pfm_get_os_event_encoding(const char *name, int levels, int os,
					void *encoding);
IF_LINKED int pfm_get_pmu_info(int id, struct libpfm_pmu *pmu);
IF_LINKED int pfm_get_event_next(int index);
IF_LINKED int pfm_get_event_info(int index, int os, struct libpfm_event *event);
IF_LINKED int pfm_get_event_attr_info(int index, int nth, int os,
				      struct libpfm_attribute *attribute);

#define EACH_CALL(X)                 \
	X(pfm_initialize)            \
	X(pfm_strerror)              \
	X(pfm_get_os_event_encoding) \
	X(pfm_get_pmu_info)          \
	X(pfm_get_event_next)        \
	X(pfm_get_event_info)        \
	X(pfm_get_event_attr_info)

struct libpfm {
#define POINTER_TO(name) typeof(name) *(name);
	EACH_CALL(POINTER_TO)
};

/* Guards libpfm4 and the next two. malloc nests inside it. */
static pthread_mutex_t pfm_lock = PTHREAD_MUTEX_INITIALIZER;
static struct libpfm pfm;
static const char *why_unusable;
static atomic_bool was_sought;

/*
 * Expects no lock of ours: the loader holds its own while it runs constructors,
 * which may call us. Returns NULL, or what the user can do.
 */
static const char *find_libpfm(struct libpfm *found)
{
	/* By name, or glibc would warn of it in every static link. */
	typeof(dlopen) *open_library = dlsym(RTLD_DEFAULT, "dlopen");
	void *library = NULL;
	bool is_whole = true;

	if (!pfm_initialize && open_library)
		library = open_library("libpfm.so.4", RTLD_NOW | RTLD_LOCAL);
#define FIND(name)                                                      \
	found->name = library ? (typeof(name) *)dlsym(library, #name) : \
				(name);                                 \
	is_whole &= found->name != NULL;
	EACH_CALL(FIND)
	if (is_whole)
		return NULL;
	/* Or the host would take our error for its own. */
	dlerror();
	return open_library ?
		       "install libpfm4: libpfm.so.4 did not load" :
		       "link libpfm4 into this static program: -u pfm_initialize -lpfm";
}

/* Takes pfm_lock, whatever it returns. Returns as find_libpfm(). */
static const char *lock_and_start(void)
{
	struct libpfm found = { 0 };
	const char *why = was_sought ? NULL : find_libpfm(&found);

	pthread_mutex_lock(&pfm_lock);
	if (was_sought)
		return why_unusable;
	pfm = found;
	if (!why && (!pfm.pfm_initialize || pfm.pfm_initialize()))
		why = "update libpfm4, which does not start on this machine";
	why_unusable = why;
	was_sought = true;
	return why;
}

void bctr_native_after_fork(void)
{
	pfm_lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
}

/* Expects pfm_lock. Finds the next PMU of this machine's cores, from *id on. */
static bool next_core_pmu(int *id, struct libpfm_pmu *pmu)
{
	int answer;

	do {
		*pmu = (struct libpfm_pmu){ .size = sizeof(*pmu) };
		answer = pfm.pfm_get_pmu_info((*id)++, pmu);
		if (!answer && pmu->is_present && pmu->type == LIBPFM_CORE_PMU)
			return true;
	} while (answer != LIBPFM_INVALID); /* past the last id */
	return false;
}

/* Expects pfm_lock. Any Intel processor gets a default PMU, of few events. */
static bool knows_this_processor(void)
{
	struct libpfm_pmu pmu;

	for (int id = 0; next_core_pmu(&id, &pmu);)
		if (!pmu.is_default)
			return true;
	return false;
}

void bctr_encode_native(const char *name, struct event *event)
{
	struct perf_event_attr attr = { .size = sizeof(attr) };
	struct libpfm_encoding encoding = { .attr = &attr,
					    .size = sizeof(encoding) };
	const char *remedy = lock_and_start();
	int result = remedy ? 0 :
			      pfm.pfm_get_os_event_encoding(
				      name, LIBPFM_KERNEL_AND_USER,
				      LIBPFM_FOR_PERF, &encoding);
	bool is_too_old = result == LIBPFM_NOT_FOUND && !knows_this_processor();

	pthread_mutex_unlock(&pfm_lock);
	if (remedy)
		bctr_event_refuse(
			event, EINVAL,
			"it is no generic event, nor in sysfs; take a name from `benchctr events`, or %s",
			remedy);
	else if (is_too_old)
		bctr_event_refuse(
			event, EINVAL,
			"libpfm4 does not know this processor, and the kernel has no such name; update libpfm4, take a name from `benchctr events`, or give a code, as in cpu/event=0xc0/");
	else if (result == LIBPFM_NOT_FOUND)
		bctr_event_refuse(
			event, EINVAL,
			"no event has this name on this processor; check its spelling against `benchctr events`, or give the code that `perf list --details` shows");
	else if (result)
		bctr_event_refuse(
			event, EINVAL,
			"libpfm4 cannot encode it (%s); `benchctr events` gives the names that it can",
			pfm.pfm_strerror(result));
	if (remedy || result)
		return;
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
	struct libpfm_event info = { .size = sizeof(info) };
	char name[2 * MAX_EVENT_NAME];
	int result = 0, masks = 0;

	if (pfm.pfm_get_event_info(index, LIBPFM_FOR_PERF, &info))
		return 0;
	for (int i = 0; !result && i < info.n_attributes; i++) {
		struct libpfm_attribute mask = { .size = sizeof(mask) };

		if (pfm.pfm_get_event_attr_info(index, i, LIBPFM_FOR_PERF,
						&mask) ||
		    mask.type != LIBPFM_UNIT_MASK)
			continue;
		snprintf(name, sizeof(name), "%s::%s:%s", pmu, info.name,
			 mask.name);
		pthread_mutex_unlock(&pfm_lock);
		result = visit(name, mask.description ?: "", arg);
		pthread_mutex_lock(&pfm_lock);
		masks++;
	}
	if (masks)
		return result;
	snprintf(name, sizeof(name), "%s::%s", pmu, info.name);
	pthread_mutex_unlock(&pfm_lock);
	result = visit(name, info.description ?: "", arg);
	pthread_mutex_lock(&pfm_lock);
	return result;
}

int bctr_list_native(name_visitor visit, void *arg)
{
	bool usable = !lock_and_start();
	struct libpfm_pmu pmu;
	int result = 0;

	/* Only a core's own PMU can count for one thread. */
	for (int id = 0; usable && !result && next_core_pmu(&id, &pmu);)
		for (int i = pmu.first_event; !result && i >= 0;
		     i = pfm.pfm_get_event_next(i))
			result = list_event(pmu.name, i, visit, arg);
	pthread_mutex_unlock(&pfm_lock);
	return result;
}
