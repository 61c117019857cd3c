// SPDX-License-Identifier: MIT
/* A program from outside the tree: valid as C99 and as C++11. See install.sh.
 */
#include <benchctr/benchctr.h>

int main(int argc, char **argv)
{
	bctr_id id;

	if (bctr_register("outside", "calls", &id))
		return 1;
	bctr_inc(id);
	bctr_add_at(bctr_base(), id, 10);
	BCTR_COUNT("outside", "calls", argc ? 100 : 0);
	BCTR_COUNT("outside", argv[0], 1);
	return 0;
}
