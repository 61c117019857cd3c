// SPDX-License-Identifier: MIT
/* Hosts whose callbacks outlive what they read, or never return. */
#include "tests/hosts/host.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdlib.h>

static int64_t state = 7, *live_state = &state;
static pthread_mutex_t vm_lock = PTHREAD_MUTEX_INITIALIZER;

static int64_t read_state(void *unused)
{
	return *live_state;
}

static const char *name_cell(uint64_t key, char *buf, size_t cap, void *unused)
{
	return *live_state ? "named" : NULL;
}

static void tear_down(void)
{
	live_state = NULL;
}

static void count_a_cell(bctr_label_fn label)
{
	BCTR_SIZED(bctr_family_options, options, .label = label);
	struct bctr_family family;

	bctr_family_register("vm", "cells", 2, &options, &family);
	bctr_family_add(&family, 1, 5);
}

SCENE(torn_down_at_exit)
{
	bctr_gauge_register("vm", "first", read_state, NULL);
	atexit(tear_down);
	bctr_gauge_register("vm", "level", read_state, NULL);
	count_a_cell(name_cell);
	state = 8;
	return 0;
}

/* As a C++ object does that registers in its constructor. */
static void *construct(void *unused)
{
	bctr_gauge_register("vm", "level", read_state, NULL);
	count_a_cell(name_cell);
	atexit(tear_down);
	state = 8;
	return NULL;
}

SCENE(constructed)
{
	return construct(NULL) != NULL;
}

SCENE(constructed_before_a_dumper)
{
	BCTR_SIZED(bctr_dump_options, options, .output = "o.json");

	construct(NULL);
	return bctr_dumper_start(&options, NULL);
}

SCENE(constructed_on_a_thread)
{
	pthread_t thread;

	return pthread_create(&thread, NULL, construct, NULL) ||
	       pthread_join(thread, NULL);
}

/* What C++ calls for a thread_local object. */
/* NOLINTNEXTLINE(bugprone-reserved-identifier) */
int __cxa_thread_atexit_impl(void (*handler)(void), void *arg, void *object);

SCENE(thread_local_state)
{
	bctr_gauge_register("vm", "first", read_state, NULL);
	__cxa_thread_atexit_impl(tear_down, NULL, &state);
	return construct(NULL) != NULL;
}

static void *outlive(void *main_thread)
{
	pthread_join(*(pthread_t *)main_thread, NULL);
	state = 8;
	exit(0);
}

SCENE(main_ends_first)
{
	static pthread_t self, other;

	self = pthread_self();
	bctr_gauge_register("vm", "level", read_state, NULL);
	count_a_cell(name_cell);
	pthread_create(&other, NULL, outlive, &self);
	pthread_exit(NULL);
}

static int64_t read_locked(void *unused)
{
	pthread_mutex_lock(&vm_lock);
	pthread_mutex_unlock(&vm_lock);
	return 3;
}

static const char *name_locked(uint64_t key, char *buf, size_t cap,
			       void *unused)
{
	return read_locked(NULL) ? "named" : NULL;
}

static void dump_now(void)
{
	bctr_dump_request();
	bctr_dump_flush();
}

SCENE(stuck_callbacks)
{
	bctr_gauge_register("vm", "stuck", read_locked, NULL);
	dump_now();
	pthread_mutex_lock(&vm_lock);
	bctr_gauge_register("vm", "never", read_locked, NULL);
	count_a_cell(name_locked);
	bctr_gauge_register("vm", "level", read_state, NULL);
	if (argument)
		dump_now();
	return 0;
}

SCENE(levels)
{
	bctr_gauge_id heap, debt;

	bctr_gauge_new("vm", "heap", &heap);
	bctr_gauge_new("vm", "debt", &debt);
	bctr_gauge_set(heap, 100);
	bctr_gauge_add(heap, 50);
	bctr_gauge_set(heap, 20);
	bctr_gauge_add(debt, -5);
	bctr_gauge_register("vm", "level", read_state, NULL);
	dump_now();
	state = 4;
	bctr_gauge_unregister("vm", "level");
	tear_down();
	return 0;
}

/* Twice, as a plugin may come back at the same address. */
SCENE(unloaded)
{
	for (int round = 0; round < 2; round++) {
		void *plugin = dlopen(argument, RTLD_NOW);
		int (*start)(void) = plugin ? dlsym(plugin, "start") : NULL;

		if (!start || start() || dlclose(plugin) ||
		    dlopen(argument, RTLD_NOW | RTLD_NOLOAD))
			return 1;
		dump_now();
	}
	return 0;
}
