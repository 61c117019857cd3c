// SPDX-License-Identifier: MIT
/* PAPI_read() of a running event set, which counts user mode by default. */
#include "tests/bench/regions.h"

#ifdef HAVE_PAPI_SDE

#include <papi.h>
#include <pthread.h>
#include <stdlib.h>

static void check_papi(int result)
{
	if (result < 0)
		bench_die("PAPI: %s", PAPI_strerror(result));
}

const char *papi_refusal(const struct event_pair *pair)
{
	const PAPI_component_info_t *perf;
	int result = PAPI_OK;

	if (!PAPI_is_initialized())
		check_papi(PAPI_library_init(PAPI_VER_CURRENT));
	perf = PAPI_get_component_info(PAPI_get_component_index("perf_event"));
	if (perf && perf->disabled)
		return perf->disabled_reason;
	check_papi(PAPI_thread_init(pthread_self));
	for (int i = 0; result == PAPI_OK && i < EVENTS; i++)
		result = PAPI_query_named_event(pair->papi_names[i]);
	return result == PAPI_OK ? NULL : PAPI_strerror(result);
}

static void *open_papi(const struct event_pair *pair)
{
	int *set = bench_calloc(1, sizeof(*set));

	*set = PAPI_NULL;
	check_papi(PAPI_create_eventset(set));
	for (int i = 0; i < EVENTS; i++)
		check_papi(PAPI_add_named_event(*set, pair->papi_names[i]));
	check_papi(PAPI_start(*set));
	return set;
}

static uint64_t read_papi(void *handle, uint64_t rounds)
{
	long long begin[EVENTS], end[EVENTS];
	int set = *(int *)handle;
	uint64_t growth = 0;

	while (rounds--) {
		check_papi(PAPI_read(set, begin));
		check_papi(PAPI_read(set, end));
		growth += end[0] - begin[0];
	}
	return growth;
}

static void close_papi(void *handle)
{
	long long counts[EVENTS];
	int *set = handle;

	check_papi(PAPI_stop(*set, counts));
	check_papi(PAPI_cleanup_eventset(*set));
	check_papi(PAPI_destroy_eventset(set));
	check_papi(PAPI_unregister_thread());
	free(set);
}

const struct reader papi_reader = { open_papi, read_papi, close_papi };

#endif
