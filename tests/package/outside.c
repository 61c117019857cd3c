// SPDX-License-Identifier: MIT
/*
 * A program from outside the tree: valid as C99 and as C++11. See install.sh.
 */
#include <benchctr/benchctr.h>

int main(int argc, char **argv)
{
	BCTR_SIZED(bctr_options, defaults);
	BCTR_SIZED(bctr_site, site, .free_regs = 1,
		   .flags = BCTR_SITE_FLAGS_DEAD);
	bctr_id id;

	if (site.size != sizeof(site) || site.free_regs != 1 || site.base ||
	    bctr_init(&defaults) || bctr_register("outside", "calls", &id))
		return 1;
	bctr_inc(id);
	bctr_add_at(bctr_base(), id, 10);
	BCTR_COUNT("outside", "calls", argc ? 100 : 0);
	BCTR_COUNT("outside", argv[0], 1);
	return 0;
}
