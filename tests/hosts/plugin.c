// SPDX-License-Identifier: MIT
#include <benchctr/benchctr.h>
#include <stdlib.h>

int start(void);

static int64_t state, *live_state = &state;

static void tear_down(void)
{
	live_state = NULL;
}

#ifdef WITH_DESTRUCTOR
__attribute__((destructor)) static void destruct(void)
{
	tear_down();
}
#endif

static int64_t read_state(void *unused)
{
	return *live_state;
}

int start(void)
{
	int err;

	bctr_gauge_register("plugin", "first", read_state, NULL);
	atexit(tear_down);
	BCTR_COUNT("plugin", "starts", 1);
	err = bctr_gauge_register("plugin", "level", read_state, NULL);
	state = 6;
	bctr_dump_request();
	bctr_dump_flush();
	state = 7;
	return err;
}
