// SPDX-License-Identifier: MIT
/*
 * PAPI's software-defined events, as "created counters": the kind that libsde
 * keeps and makes thread-safe. A registered counter is a variable of the
 * program's own, and costs what the bare or the atomic add does.
 */
#include "tests/bench/increments.h"

#ifdef HAVE_PAPI_SDE

#include <papi.h>
#include <sde_lib.h>

static void *handles[COUNTERS];
static int event_set = PAPI_NULL;

static void check_papi(int result)
{
	if (result < 0)
		bench_die("PAPI: %s", PAPI_strerror(result));
}

static void setup_papi(void *state)
{
	papi_handle_t library = papi_sde_init("bench");

	check_papi(PAPI_library_init(PAPI_VER_CURRENT));
	check_papi(PAPI_create_eventset(&event_set));
	for (int i = 0; i < COUNTERS; i++) {
		char name[8], event[32];

		snprintf(name, sizeof(name), "c%d", i);
		snprintf(event, sizeof(event), "sde:::bench::%s", name);
		check_papi(papi_sde_create_counter(
			library, name, PAPI_SDE_DELTA, &handles[i]));
		check_papi(PAPI_add_named_event(event_set, event));
	}
	check_papi(PAPI_start(event_set));
}

static void run_papi(void *state, uint64_t rounds)
{
	while (rounds--)
		ROUND(papi_sde_inc_counter(handles[NTH], 1));
}

static bool verify_papi(void *state, uint64_t rounds)
{
	long long totals[COUNTERS];

	check_papi(PAPI_read(event_set, totals));
	for (int i = 0; i < COUNTERS; i++) {
		if ((uint64_t)totals[i] != rounds)
			return false;
	}
	return true;
}

const struct bench_case peer_papi = {
	.name = "PAPI papi_sde_inc_counter()",
	.setup = setup_papi,
	.run = run_papi,
	.verify = verify_papi,
};

#endif
