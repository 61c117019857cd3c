// SPDX-License-Identifier: MIT
/*
 * A program from outside the tree: valid as C99 and as C++11. See install.sh.
 */
#include <benchctr/benchctr.h>

/* Each way out of a timer's block adds one value. */
static void time_phases(int leaves_early)
{
	struct bctr_distribution phase;

	bctr_distribution_register("outside", "phase", 0, &phase);
	{
		BCTR_TIME("outside", "phase");
#ifdef JUMP_PAST_A_TIMER
		goto out;
		BCTR_TIME("outside", "phase");
out:
#endif
		if (leaves_early)
			return;
	}
#ifdef __cplusplus
	try {
		bctr::timer_guard guard(phase);

		throw 1;
	} catch (int) {
		return;
	}
#else
	{
		struct bctr_timer timer = bctr_timer_start(&phase);

		bctr_timer_stop(&timer);
	}
#endif
}

int main(int argc, char **argv)
{
	BCTR_SIZED(bctr_options, defaults);
	BCTR_SIZED(bctr_site, site, .free_regs = 1,
		   .flags = BCTR_SITE_FLAGS_DEAD);
	bctr_id id;

	if (site.size != sizeof(site) || site.free_regs != 1 || site.base ||
	    bctr_init(&defaults) || bctr_register("outside", "calls", &id))
		return 1;
	time_phases(0);
	time_phases(1);
	bctr_inc(id);
	bctr_add_at(bctr_base(), id, 10);
	BCTR_COUNT("outside", "calls", argc ? 100 : 0);
	BCTR_COUNT("outside", argv[0], 1);
	return 0;
}
