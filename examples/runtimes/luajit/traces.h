/* SPDX-License-Identifier: MIT */
/* A scope for each trace. traces.lines includes this in lj_trace.c. */
#include <benchctr/scope.h>
#include <benchctr/table.h>
#include <stdio.h>

#define MAX_EXITS (EXITSTUBS_PER_GROUP * LJ_MAX_EXITSTUBGR)

struct source {
	const char *file;
	uint32_t line;
};

/* An exit may lie in an inlined function. Its prototype precedes its header. */
static struct source source_of(const BCIns *pc)
{
	const BCIns *header = pc;

	while (bc_op(*header) < BC_FUNCF)
		header--;
	if (bc_op(*header) >= BC_FUNCC)
		return (struct source){ "(builtin)", 0 };

	GCproto *function = (GCproto *)header - 1;
	const char *chunk = proto_chunknamestr(function);

	return (struct source){ chunk[0] == '@' ? chunk + 1 : "(string)",
				lj_debug_line(function, pc - header) };
}

/* An exit's line is the one where the interpreter takes over. */
static void locate_exits(GCtrace *T, const struct bctr_family *exits,
			 const char *traces_file)
{
	for (uint32_t i = 0; i < T->nsnap; i++) {
		SnapEntry *entries = T->snapmap + T->snap[i].mapofs;
		struct source at =
			source_of(snap_pc(entries + T->snap[i].nent));

		bctr_scope_locate(T->scope, bctr_family_id(exits, i),
				  at.file == traces_file ? NULL : at.file,
				  at.line);
	}
}

static void counts_new(jit_State *J, GCtrace *T)
{
	struct source at = source_of(mref(T->startpc, BCIns));
	BCTR_SIZED(bctr_scope_options, options, .file = at.file,
		   .line = at.line,
		   .parent = J->parent ? traceref(J, J->parent)->scope : NULL);
	uint64_t *base = J2GG(J)->base;
	struct bctr_family exits;
	bctr_id entries, loops = 0;
	char name[16];

	snprintf(name, sizeof(name), "trace %u", T->traceno);
	bctr_scope_new("jit", name, &options, &T->scope);
	bctr_scope_register(T->scope, "entries", &entries);
	if (J->loopref)
		bctr_scope_register(T->scope, "loops", &loops);
	bctr_scope_family_register(T->scope, "exits", T->nsnap, NULL, &exits);
	locate_exits(T, &exits, at.file);
	T->entries = base + entries;
	T->loops = base + loops;
	T->exits = BCTR_FAMILY_CELLS(base, &exits, MAX_EXITS);
}

static void counts_set_code(GCtrace *T)
{
	bctr_scope_set_code(T->scope, T->mcode, T->szmcode);
}

static void count_exit(GCtrace *T, ExitNo number)
{
	bctr_cells_add(T->exits, number, 1);
}

static void counts_release(GCtrace *T)
{
	bctr_scope_release(T->scope);
	T->scope = NULL;
}
