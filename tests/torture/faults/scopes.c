// SPDX-License-Identifier: MIT
/* Scopes, and blocks that a host owns. */
#include "tests/torture/faults/scenario.h"

#include <inttypes.h>

/* Enough to make the heap of records grow several times. */
#define N_SCOPES 40

static struct bctr_scope *fill(struct bctr_scope *parent, uint64_t *base,
			       uint32_t n)
{
	static const char *const labels[N_SCOPES] = { "guard" };
	struct bctr_type_profile types;
	struct bctr_family exits;
	struct bctr_scope *scope;

	TRY(bctr_scope_new("jit", "trace",
			   OPTIONS(bctr_scope_options, .parent = parent,
				   .file = "a.lua"),
			   &scope));
	TRY(bctr_scope_family_register(
		scope, "exits", n,
		OPTIONS(bctr_family_options, .labels = labels), &exits));
	TRY(bctr_scope_type_profile_register(scope, "types", NULL, &types));
	TRY(bctr_scope_locate(scope, exits.first, "b.lua", n));
	bctr_add_at(base, exits.first, n);
	bctr_add_at(base, bctr_type_profile_id(&types, n), 1);
	TRY(bctr_type_profile_reset(&types));
	return scope;
}

void scenario_scopes(void)
{
	struct bctr_scope *scopes[N_SCOPES + 1] = { NULL };
	struct bctr_snapshot *snapshot;
	uint64_t *base, count;

	TRY(bctr_block_new("vm", &base));
	for (uint32_t i = 1; i <= N_SCOPES; i++)
		scopes[i] = fill(scopes[i / 2], base, i);
	for (uint32_t i = 1; i <= N_SCOPES; i++) {
		TRY(bctr_scope_read(scopes[i], &count, 1));
		note("%" PRIu64 "\n", count);
		TRY(bctr_scope_release(scopes[i]));
	}
	TRY(bctr_block_free(base));
	TRY(bctr_snapshot_take(NULL, &snapshot));
	note_snapshot(snapshot);
	bctr_snapshot_free(snapshot);
}
