// SPDX-License-Identifier: MIT
#include "tests/stub/trial.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#define STACK_MIDDLE 1024
/* What the manual asks hosts to leave for a slow path. */
#define PROMISED_STACK 8192

/* All the memory, apart from slots, that a stub is pointed at. */
static struct memory_image {
	uint8_t stack[2 * STACK_MIDDLE];
	uint64_t thread_struct[16];
	uint64_t save_area[16];
} expected;

/* A slow path runs C code below the part of the stack that is checked. */
static struct {
	uint8_t deep_stack[256 * 1024];
	struct memory_image checked;
} arena __attribute__((aligned(64)));

#define memory (arena.checked)

struct machine machine_before, machine_after;
enum runner runner;
static uint64_t *base, *fallback_base, *model; /* of totals */
static uint64_t *base_after; /* of the thread that ran the stub */
static size_t n_slots;

/* Unlike Check's assertions, it costs nothing when it holds. */
#define expect(trial, condition, format, ...)                            \
	do {                                                             \
		if (!(condition))                                        \
			ck_abort_msg(format "; stub: %s", ##__VA_ARGS__, \
				     hex(trial));                        \
	} while (0)

static const char *hex(const struct trial *trial)
{
	static char text[601];

	for (int i = 0; i < trial->length && i < 300; i++)
		snprintf(text + 2 * i, 3, "%02x", trial->code[i]);
	return text;
}

unsigned int usable_reg(unsigned int n)
{
	for (unsigned int reg = 0;; reg = (reg + 1) % abi.n_regs)
		if (!(abi.reserved >> reg & 1) && n-- == 0)
			return reg;
}

void trials_run_on(enum runner chosen)
{
	pid_t child;

	runner = chosen;
	if (runner != REFUSED_THREAD)
		return;
	/* The library refuses a process that skipped the hooks of its fork. */
	assert_ok(bctr_init(NULL));
	child = _Fork();
	ck_assert_int_ge(child, 0);
	if (child)
		_exit(wait_for_exit(child));
	assert_fails(bctr_thread_attach(), ECHILD, "cannot attach");
}

void trials_begin(size_t slots)
{
	for (size_t i = 1; i < slots; i++) {
		char name[24];
		bctr_id id;

		snprintf(name, sizeof(name), "%zu", i);
		if (bctr_register("slot", name, &id) || id != i)
			ck_abort_msg("id %zu: %s", i, bctr_last_error());
	}
	trials_begin_as_registered();
}

void trials_begin_as_registered(void)
{
	n_slots = bctr_read_all(NULL, 0);
	model = calloc(n_slots, sizeof(*model));
	fallback_base = bctr_load_base_();
	base = bctr_base();
}

void trials_end(void)
{
	uint64_t *totals = calloc(n_slots, sizeof(*totals));

	ck_assert_uint_eq(bctr_read_all(totals, n_slots), n_slots);
	for (size_t id = 1; id < n_slots; id++)
		if (totals[id] != model[id] || fallback_base[id])
			ck_abort_msg("a stray write to slot %zu", id);
	for (size_t at = 0;
	     !getenv("BENCHCTR_TEST_INSTRUMENTED") &&
	     runner != ATTACHED_THREAD &&
	     at < sizeof(arena.deep_stack) + STACK_MIDDLE - PROMISED_STACK;
	     at++)
		if (arena.deep_stack[at])
			ck_abort_msg("a slow path took %zu bytes of stack",
				     sizeof(arena.deep_stack) + STACK_MIDDLE -
					     at);
	free(totals);
	free(model);
}

static void prepare(struct trial *trial)
{
	trial->site.size = sizeof(trial->site);
	trial->info = (struct bctr_stub_info){ .size = sizeof(trial->info),
					       .patches = trial->patches };
}

void trial_emit(struct trial *trial)
{
	int measured;

	prepare(trial);
	measured = bctr_emit_add(NULL, 0, &trial->site, trial->incr, trial->n,
				 NULL);
	trial->length = bctr_emit_add(trial->code, sizeof(trial->code),
				      &trial->site, trial->incr, trial->n,
				      &trial->info);
	expect(trial, trial->length >= 0, "%s", bctr_last_error());
	expect(trial, measured == trial->length, "measured %d", measured);
}

static void fill(void *bytes, size_t size, uint64_t *random)
{
	for (size_t at = 0; at < size; at += 8) {
		uint64_t word = next_random(random);

		memcpy((char *)bytes + at, &word, 8);
	}
}

static uint8_t *pointed_at(unsigned int reg, int32_t offset)
{
	return (uint8_t *)&memory +
	       (machine_before.regs[reg] + offset - (uintptr_t)&memory);
}

/* Returns the top of the stack. */
static uint8_t *set_up_state(struct trial *trial)
{
	const struct bctr_site *site = &trial->site;
	uint64_t *regs = machine_before.regs;
	uint8_t *top = memory.stack + STACK_MIDDLE +
		       next_random(&trial->random) % 2 * abi.stack_align;

	fill(&machine_before, sizeof(machine_before), &trial->random);
	fill(&memory, sizeof(memory), &trial->random);
	machine_before.flags[0] &= abi.flag_bits;
	if (site->save_slots)
		regs[site->save_reg] =
			(uintptr_t)&memory.save_area[4] - site->save_offset;
	if (site->base == BCTR_BASE_FIELD)
		regs[site->base_reg] =
			(uintptr_t)memory.thread_struct - site->base_offset;
	if (site->base == BCTR_BASE_REG)
		regs[site->base_reg] = (uintptr_t)base;
	regs[abi.sp] = (uintptr_t)top - abi.stack_bias;
	if (site->base == BCTR_BASE_FIELD)
		memcpy(pointed_at(site->base_reg, site->base_offset), &base,
		       sizeof(base));
	expected = memory;
	return top;
}

static void give_away(const uint8_t *from, size_t size)
{
	memcpy((uint8_t *)&expected + (from - (uint8_t *)&memory), from, size);
}

static void *run_machine(void *unused)
{
	machine_run(&machine_before, &machine_after);
	base_after = bctr_load_base_();
	return NULL;
}

static void execute(const struct trial *trial)
{
	expect(trial,
	       !mprotect(machine_gap, MACHINE_GAP_SIZE, PROT_READ | PROT_WRITE),
	       "mprotect");
	memcpy(machine_gap, trial->code, trial->length);
	machine_end_gap(trial->length);
	expect(trial,
	       !mprotect(machine_gap, MACHINE_GAP_SIZE, PROT_READ | PROT_EXEC),
	       "mprotect");
	bctr_flush_icache(machine_gap, trial->length + 8);
	if (runner == FRESH_THREAD)
		run_thread(run_machine, NULL);
	else
		run_machine(NULL);
}

/* A stub that calls the library has the stack below the red zone. */
static void check_attach(const struct trial *trial, const uint8_t *top,
			 bool calls)
{
	size_t kept =
		trial->site.flags & BCTR_SITE_RED_ZONE_DEAD ? 0 : abi.red_zone;

	if (runner == ATTACHED_THREAD)
		return;
	expect(trial,
	       (base_after != fallback_base) ==
		       (calls && runner == FRESH_THREAD),
	       "the thread %s",
	       base_after == fallback_base ? "has no block" : "attached");
	if (calls)
		give_away(memory.stack, top - kept - memory.stack);
}

static bool may_call(const struct trial *trial)
{
	return trial->length && !(trial->site.flags & BCTR_SITE_KEEP_SP);
}

static void start_slot(bctr_id id, uint64_t value)
{
	if (runner != ATTACHED_THREAD)
		return;
	model[id] += value - base[id];
	base[id] = value;
}

static uint64_t total(bctr_id id)
{
	return runner == ATTACHED_THREAD ? base[id] : bctr_read(id);
}

static void check_registers(const struct trial *trial, uint32_t given_away)
{
	uint64_t changed = machine_before.flags[0] ^ machine_after.flags[0];
	uint32_t clobbered = trial->info.clobbered_regs;

	expect(trial, !(clobbered & ~given_away), "clobbers %#x", clobbered);
	for (unsigned int reg = 0; reg < abi.n_regs; reg++)
		expect(trial,
		       clobbered >> reg & 1 || machine_before.regs[reg] ==
						       machine_after.regs[reg],
		       "register %u changed", reg);
	/* Only x86-64, the one target with a red zone, may take the flags. */
	if (!abi.red_zone || !(trial->site.flags & BCTR_SITE_FLAGS_DEAD))
		expect(trial, !(changed & abi.flag_bits), "the flags changed");
	expect(trial,
	       !memcmp(machine_before.vectors, machine_after.vectors,
		       abi.vector_bytes),
	       "a vector register changed");
}

static void check_memory(const struct trial *trial, const uint8_t *top)
{
	const struct bctr_site *site = &trial->site;
	size_t drop = trial->info.stack_bytes;
	size_t kept = abi.window_area;

	if (!(site->flags & BCTR_SITE_RED_ZONE_DEAD))
		kept += abi.red_zone;
	expect(trial, drop % abi.stack_align == 0, "a misaligned stack");
	expect(trial, !drop || !(site->flags & BCTR_SITE_KEEP_SP), "sp moved");
	/* Anything below the stub's own stack pointer is a signal handler's. */
	if (drop > kept)
		give_away(top - drop + abi.window_area, drop - kept);
	/* A real processor spills its register window at any interrupt. */
	if (!getenv("BENCHCTR_TEST_EMULATED")) {
		give_away(top, abi.window_area);
		give_away(top - drop, abi.window_area);
	}
	if (site->save_slots)
		give_away(pointed_at(site->save_reg, site->save_offset),
			  8 * site->save_slots);
	for (size_t at = 0; at < sizeof(memory); at++)
		expect(trial,
		       ((uint8_t *)&memory)[at] == ((uint8_t *)&expected)[at],
		       "memory changed at %td from the top of the stack",
		       (uint8_t *)&memory + at - top);
}

void trial_run(struct trial *trial)
{
	const uint8_t *top = set_up_state(trial);
	const struct bctr_incr *incr, *end = trial->incr + trial->n;

	for (incr = trial->incr; incr < end; incr++)
		start_slot(incr->id, trial->slots_start_at ?:
					     next_random(&trial->random));
	execute(trial);
	for (incr = trial->incr; incr < end; incr++)
		model[incr->id] += incr->from_reg ?
					   machine_before.regs[incr->reg] :
					   (uint64_t)incr->value;
	for (incr = trial->incr; incr < end; incr++)
		expect(trial, !incr->id || total(incr->id) == model[incr->id],
		       "slot %u is %#" PRIx64 ", not %#" PRIx64, incr->id,
		       total(incr->id), model[incr->id]);
	check_attach(trial, top, may_call(trial));
	check_registers(trial, trial->site.free_regs);
	check_memory(trial, top);
}

void trial_load_base(struct trial *trial, unsigned int reg)
{
	const uint8_t *top;

	prepare(trial);
	trial->length = bctr_emit_load_base(trial->code, sizeof(trial->code),
					    &trial->site, reg, &trial->info);
	expect(trial, trial->length >= 0, "%s", bctr_last_error());
	top = set_up_state(trial);
	execute(trial);
	expect(trial, machine_after.regs[reg] == (uintptr_t)base_after,
	       "register %u is not the base", reg);
	check_attach(trial, top, true);
	check_registers(trial, trial->site.free_regs | 1u << reg);
	check_memory(trial, top);
}

static int emit_cell(struct trial *trial, void *buf, const struct cells *cells,
		     unsigned int reg)
{
	const size_t cap = sizeof(trial->code);

	if (cells->kind == BCTR_CELL_FAMILY)
		return bctr_emit_family_add(buf, cap, &trial->site,
					    &cells->family, reg, trial->incr,
					    &trial->info);
	if (cells->kind == BCTR_CELL_HISTOGRAM)
		return bctr_emit_histogram_add(buf, cap, &trial->site,
					       &cells->histogram, reg,
					       trial->incr, &trial->info);
	if (cells->kind == BCTR_CELL_DISTRIBUTION)
		return bctr_emit_distribution_add(buf, cap, &trial->site,
						  &cells->distribution, reg,
						  &trial->info);
	return bctr_emit_type_profile_add(buf, cap, &trial->site, &cells->types,
					  reg, trial->incr, &trial->info);
}

/* 0 if there is none. */
static bctr_id sum_of(const struct cells *cells)
{
	if (cells->kind == BCTR_CELL_HISTOGRAM)
		return cells->histogram.cells.first + BCTR_HISTOGRAM_BUCKETS;
	if (cells->kind == BCTR_CELL_DISTRIBUTION)
		return cells->distribution.cells.first +
		       BCTR_DISTRIBUTION_BUCKETS;
	return 0;
}

void trial_cell(struct trial *trial, const struct cells *cells,
		unsigned int reg, uint64_t value, bctr_id id)
{
	struct bctr_incr *amount = trial->incr;
	bctr_id sum = sum_of(cells);
	const uint8_t *top;
	uint64_t times;
	int measured;

	prepare(trial);
	measured = emit_cell(trial, NULL, cells, reg);
	trial->length = emit_cell(trial, trial->code, cells, reg);
	expect(trial, trial->length > 0, "%s", bctr_last_error());
	expect(trial, measured == trial->length, "measured %d", measured);
	if (amount->flags) {
		amount->value = ~amount->value;
		expect(trial,
		       !bctr_patch_value(trial->code, trial->patches,
					 amount->value),
		       "%s", bctr_last_error());
	}
	top = set_up_state(trial);
	machine_before.regs[reg] = value;
	start_slot(id, next_random(&trial->random));
	execute(trial);
	times = amount->from_reg ? machine_before.regs[amount->reg] :
				   (uint64_t)amount->value;
	model[id] += times;
	model[sum] += value * times;
	expect(trial, !sum || total(sum) == model[sum],
	       "%#" PRIx64 " times %#" PRIx64 " missed the sum", value, times);
	expect(trial, total(id) == model[id], "%#" PRIx64 " missed slot %u",
	       value, id);
	check_attach(trial, top, may_call(trial));
	check_registers(trial, trial->site.free_regs & ~(1u << reg));
	check_memory(trial, top);
}

static unsigned int moved_reg, polls_served;

/* As a moving collector would, it changes one register. */
static void on_poll(struct bctr_context *context, void *arg)
{
	struct trial *trial = arg;

	for (unsigned int reg = 0; reg < abi.n_regs; reg++)
		expect(trial,
		       trial->info.clobbered_regs >> reg & 1 ||
			       context->regs[reg] == machine_before.regs[reg],
		       "the context has register %u wrong", reg);
	expect(trial,
	       context->pc - (uintptr_t)machine_gap < (size_t)trial->length,
	       "the context's pc is outside the stub");
	context->regs[moved_reg] = machine_before.regs[moved_reg] =
		next_random(&trial->random);
	polls_served++;
	machine_scramble();
}

/* The poll, then a count of slot 1 that its branches skip. */
static void emit_poll(struct trial *trial, struct bctr_poll_options *poll)
{
	const struct bctr_incr marker = { .id = 1, .value = 1 };
	int length = bctr_emit_poll(NULL, 0, &trial->site, poll, NULL);
	int marker_length;

	expect(trial, length > 0, "%s", bctr_last_error());
	marker_length = bctr_emit_add(trial->code + length,
				      sizeof(trial->code) - length, NULL,
				      &marker, 1, NULL);
	expect(trial, marker_length > 0, "%s", bctr_last_error());
	trial->length = length + marker_length;
	if (poll->part == BCTR_POLL_TEST)
		poll->branch_to = trial->length;
	if (poll->flags & BCTR_POLL_CANCELLABLE)
		poll->cancel_to = trial->length;
	expect(trial,
	       bctr_emit_poll(trial->code, length, &trial->site, poll,
			      &trial->info) == length,
	       "the targets changed the length");
}

void trial_poll(struct trial *trial, struct bctr_poll_options poll,
		bool requested, bool cancelled)
{
	bool is_test = poll.part == BCTR_POLL_TEST;
	bool branches = is_test ?
				(requested || cancelled) !=
					!!(poll.flags & BCTR_POLL_INVERTED) :
				cancelled && poll.flags & BCTR_POLL_CANCELLABLE;
	bool is_managed = runner == ATTACHED_THREAD;
	bool served = is_managed && (poll.part == BCTR_POLL_SLOW ||
				     (!is_test && (requested || cancelled)));
	const uint8_t *top;

	prepare(trial);
	emit_poll(trial, &poll);
	top = set_up_state(trial);
	bctr_set_poll_callback(on_poll, trial);
	do
		moved_reg =
			usable_reg(next_random(&trial->random) % abi.n_regs);
	while (moved_reg == trial->site.save_reg);
	polls_served = 0;
	if (is_managed) {
		bctr_managed_enter();
		base[BCTR_POLL_OFFSET / 8] = requested ? UINT64_MAX : 0;
	}
	if (cancelled)
		bctr_thread_cancel(gettid());
	execute(trial);
	if (is_managed)
		bctr_managed_leave();

	model[1] += !branches;
	expect(trial, total(1) == model[1], "it went the wrong way");
	expect(trial, polls_served == served, "served %u times", polls_served);
	check_registers(trial, trial->site.free_regs);
	/* The slow path and the marker use the stack whatever the site says. */
	give_away(memory.stack, top - abi.red_zone - memory.stack);
	check_memory(trial, top);
}
