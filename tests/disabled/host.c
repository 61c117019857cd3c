/* SPDX-License-Identifier: MIT */
/*
 * What a program sees under BCTR_DISABLE. It is C89 and C++11, and needs no
 * libc. The exit status is the line of a check that failed.
 */
#define BCTR_DISABLE 1
#include <benchctr/benchctr.h>

static int failed_line;

#define CHECK(fact) check(fact, __LINE__)
static void check(int is_so, int line)
{
	if (!is_so)
		failed_line = line;
}

/* So that a result which is not set cannot pass for 0. */
/* NOLINTNEXTLINE(bugprone-sizeof-expression) */
#define SPOIL(object) spoil(BCTR_CAST_(char *, &(object)), sizeof(object))
static void spoil(char *bytes, size_t n)
{
	while (n)
		bytes[--n] = 1;
}

#ifdef __GNUC__
static unsigned int must_be_used(void) __attribute__((warn_unused_result));
#endif
static unsigned int n_calls;
static unsigned int must_be_used(void)
{
	return ++n_calls;
}

static int only_counted(void)
{
	return failed_line = __LINE__;
}

static void count(int only_for_counts)
{
	BCTR_TIME("gc", "pause");
	struct bctr_family family;
	struct bctr_histogram sizes;
	struct bctr_distribution pauses;
	struct bctr_type_profile types;
	struct bctr_type_row rows[2], rest;
	struct bctr_timer timer;
	uint64_t *base, totals[3], median;
	bctr_gauge_id heap;
	bctr_id id;

	SPOIL(family), SPOIL(sizes), SPOIL(pauses), SPOIL(types), SPOIL(rest);
	SPOIL(base), SPOIL(totals), SPOIL(median), SPOIL(heap), SPOIL(id);
	CHECK(!BCTR_ENABLED && !bctr_init(NULL));
	CHECK(!bctr_register("gc", "words", &id) && !id);
	CHECK(!bctr_gauge_new("gc", "heap", &heap) && !heap);
	CHECK(!bctr_family_register("gc", "ops", 9, NULL, &family));
	CHECK(!bctr_family_register_2d("gc", "pairs", 3, 3, NULL, &family));
	CHECK(!bctr_histogram_register("gc", "sizes", &sizes));
	CHECK(!bctr_distribution_register("gc", "pauses", NULL, &pauses));
	CHECK(!bctr_type_profile_register("gc", "types", NULL, &types));
	CHECK(!family.n && !sizes.cells.n && !pauses.cells.n && !types.cells.n);
	CHECK(!bctr_block_new("vm", &base));

	BCTR_COUNT("gc", "words", only_for_counts + only_counted());
	bctr_inc(must_be_used());
	bctr_add(id, must_be_used());
	bctr_add_at(base, bctr_family_id(&family, must_be_used()), 1);
	bctr_add(bctr_histogram_id(&sizes, must_be_used()), 1);
	bctr_family_add(&family, must_be_used(), must_be_used());
	bctr_histogram_add(&sizes, must_be_used(), 1);
	bctr_distribution_add(&pauses, must_be_used());
	bctr_type_profile_add(&types, must_be_used(), 1);
	bctr_gauge_set(heap, must_be_used());
	bctr_gauge_add(heap, must_be_used());
	bctr_cells_add(BCTR_FAMILY_CELLS(base, &family, 9), must_be_used(), 1);
	CHECK(n_calls == 12);
	timer = bctr_timer_start(&pauses);
	bctr_timer_stop(&timer);

	/* As generated code would. */
	base[family.first + BCTR_MAX_CAPACITY - 1]++;
	CHECK(!base[BCTR_POLL_OFFSET / 8] && BCTR_SLOT_OFFSET(id) == 0);

	CHECK(!bctr_read(id) && bctr_read_all(totals, 3) == 1 && !totals[2]);
	CHECK(bctr_distribution_quantile(&pauses, 0.5, &median) < 0 && !median);
	CHECK(!bctr_type_profile_read(&types, rows, 2, &rest) && !rest.count);
	CHECK(rest.probability == BCTR_PROB_ONE);
}

static void emit(void)
{
	static struct bctr_poll_options poll;
	static struct bctr_incr incr;
	struct bctr_stub_info info;
	struct bctr_patch patch;
	int32_t offset = 1;
	char code = 1;
#ifndef BCTR_C89_
	BCTR_SIZED(bctr_site, site, .free_regs = 1, .flags = 2);

	CHECK(site.size == sizeof(site) && site.flags == 2);
#endif

	SPOIL(info), SPOIL(patch);
	info.patches = &patch;
	CHECK(!bctr_emit_add(&code, 1, NULL, &incr, 1, &info) && code == 1);
	CHECK(!info.n_insns && !info.clobbered_regs && !patch.length);
	CHECK(!bctr_patch_value(&code, &patch, 5));
	CHECK(!bctr_emit_load_base(NULL, 0, NULL, 3, NULL));
	CHECK(!bctr_emit_poll(&code, 1, NULL, &poll, NULL));
	poll.flags = BCTR_POLL_INVERTED;
	CHECK(bctr_emit_poll(&code, 1, NULL, &poll, NULL) < 0);
	CHECK(bctr_tls_offset(&offset) < 0 && !offset);
}

static void look(void)
{
	void (*release)(struct bctr_snapshot *) = bctr_snapshot_free;
	struct bctr_snapshot *snapshot = NULL;
	struct bctr_region *region = NULL;
	struct bctr_window *window = NULL;

	CHECK(!bctr_dumper_start(NULL, NULL) && !bctr_dump_flush());
	CHECK(!bctr_window_begin("major", &window) && window);
	CHECK(!bctr_window_end(window, &snapshot) && snapshot);
	CHECK(!bctr_snapshot_counter(snapshot, 0));
	CHECK(!bctr_snapshot_get_info(snapshot)->seq);
	release(snapshot);
	CHECK(bctr_snapshot_new(NULL, &snapshot) < 0 && !snapshot);
	CHECK(!bctr_region_new("{cycles,branches}", &region));
	CHECK(bctr_region_event(region, 1)->status == BCTR_EVENT_UNAVAILABLE);
	CHECK(!bctr_region_event(region, 2));
}

static void profile_but_do_not_analyse(void)
{
	struct bctr_probes *probes = NULL;
	struct bctr_scope *scope = NULL;
	struct bctr_graph *graph = NULL;
	struct bctr_placement *placement;
	uint32_t idom[2];

	SPOIL(placement);
	CHECK(!bctr_scope_new("jit", "trace 1", NULL, &scope));
	CHECK(!bctr_graph_new(2, &graph) && graph);
	CHECK(bctr_graph_add_edge(graph, 0, 1, 0) >= 0);
	CHECK(!bctr_probes_register(scope, graph, NULL, &probes));
	CHECK(!bctr_probes_get(probes, 0) && !bctr_scope_release(scope));
	CHECK(bctr_graph_dominators(graph, idom) < 0);
	CHECK(bctr_placement_new(graph, NULL, &placement) < 0 && !placement);
}

static void poll_but_do_not_stop(void)
{
	CHECK(!bctr_managed_enter() && !bctr_poll() && !bctr_managed_leave());
	CHECK(bctr_world_stop(BCTR_FOREVER) < 0 && *bctr_last_error());
	CHECK(bctr_thread_call(1, NULL, NULL, 0) < 0);
	CHECK(bctr_thread_cancel(1) < 0);
}

int main(void)
{
	count(1);
	emit();
	look();
	profile_but_do_not_analyse();
	poll_but_do_not_stop();
	return failed_line;
}
