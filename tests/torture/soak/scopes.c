// SPDX-License-Identifier: MIT
/* Scopes come and go while others read and fork. Their sum is in the books. */
#include "tests/torture/soak/soak.h"

#define MAX_EXITS 12

struct visit {
	struct bctr_family exits;
	uint64_t counts[MAX_EXITS + 1];
	uint64_t *base;
};

static void take_exit(void *arg)
{
	struct visit *visit = arg;
	uint64_t index = below(visit->exits.n + 1), n = 1 + below(1000);
	bctr_id id = visit->exits.first + index;

	visit->counts[index] += n;
	booked(counter("exits"), n,
	       visit->base ? bctr_add_at(visit->base, id, n) : bctr_add(id, n));
}

void scopes(void)
{
	BCTR_SIZED(bctr_scope_options, options, .file = "soak.js");
	uint64_t counts[MAX_EXITS + 1];
	struct visit visit = { 0 };
	struct bctr_scope *scope;

	if (below(2))
		must(bctr_scope_new("soak", "function", NULL, &options.parent));
	if (!below(4))
		must(bctr_block_new("vm", &visit.base));
	must(bctr_scope_new("soak", "trace", &options, &scope));
	must(bctr_scope_family_register(scope, "exits", 1 + below(MAX_EXITS),
					NULL, &visit.exits));
	must(bctr_scope_release(options.parent));
	for (uint64_t i = below(4); i; i--) {
		if (below(8))
			take_exit(&visit);
		else
			must(pthread_join(spawn(take_exit, &visit), NULL));
	}
	must(bctr_block_free(visit.base));
	check(bctr_scope_read(scope, counts, ARRAY_SIZE(counts)) ==
	      (int)visit.exits.n + 1);
	check(!memcmp(counts, visit.counts, sizeof(counts)));
	check(bctr_read(visit.exits.first) == counts[0]);
	must(bctr_scope_release(scope));
}
