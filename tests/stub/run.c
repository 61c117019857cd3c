// SPDX-License-Identifier: MIT
/* Stubs, executed. The same cases serve every processor. */
#include "lib/base/buckets.h"
#include "tests/stub/trial.h"

#include <stdio.h>
#include <stdlib.h>

/* Threads are dear, and without a block there is only one kind of base. */
static unsigned int n_trials(void)
{
	return (runner == ATTACHED_THREAD ? 20000 : 4000) /
	       (getenv("BENCHCTR_TEST_EMULATED") ? 3 : 1);
}

/* Each thread's block is scanned once it has ended. */
static uint32_t at_most_slots(uint32_t wanted)
{
	return runner == FRESH_THREAD && wanted > 9000 ? 9000 : wanted;
}

static const bctr_id edge_slots[] = {
	1,
	15,
	16,
	511,
	512,
	513,
	1023,
	1024,
	4095,
	4096,
	4097,
	8191,
	8192,
	BCTR_MAX_CAPACITY / 2,
	BCTR_MAX_CAPACITY - 2,
	BCTR_MAX_CAPACITY - 1,
};

/* The widths of all targets' immediate fields, and their neighbours. */
static const int edge_bits[] = {
	0, 7, 8, 10, 12, 13, 16, 22, 24, 31, 32, 48, 63
};

static uint64_t below(uint64_t *random, uint64_t limit)
{
	return next_random(random) % limit;
}

/* Six values for each width: plus and minus 2^bits, and one to either side. */
static int64_t edge_value(size_t index)
{
	uint64_t value = (UINT64_C(1) << edge_bits[index / 6]) + index % 3 - 1;

	return index % 6 < 3 ? value : -value;
}

static int64_t random_value(uint64_t *random)
{
	uint64_t value = next_random(random);

	switch (below(random, 5)) {
	case 0:
		return 1;
	case 1:
		return edge_value(below(random, 6 * ARRAY_SIZE(edge_bits)));
	case 2:
		/* Some halfwords all zeros, and some all ones. */
		for (int shift = 0; shift < 64; shift += 16) {
			if (below(random, 2))
				value |= UINT64_C(0xffff) << shift;
			if (below(random, 3) == 0)
				value &= ~(UINT64_C(0xffff) << shift);
		}
		return value;
	default:
		return (int64_t)value >> below(random, 64);
	}
}

static bctr_id random_id(uint64_t *random)
{
	uint32_t slots = at_most_slots(BCTR_MAX_CAPACITY);

	if (below(random, 3) == 0)
		return edge_slots[below(random, ARRAY_SIZE(edge_slots))] %
		       slots;
	return below(random, slots) >> below(random, 20);
}

static unsigned int random_reg(uint64_t *random, unsigned int other_than)
{
	for (;;) {
		unsigned int reg = usable_reg(below(random, abi.n_regs));

		if (reg != other_than)
			return reg;
	}
}

static int32_t random_offset(uint64_t *random)
{
	return (int32_t)next_random(random) >> (8 + below(random, 24));
}

static void random_site(struct trial *trial)
{
	struct bctr_site *site = &trial->site;
	uint64_t *random = &trial->random;
	const int32_t frame = abi.stack_bias + abi.window_area;

	for (int n = below(random, 5); n; n--)
		site->free_regs |= 1u << random_reg(random, abi.sp);
	site->flags = next_random(random) &
		      (BCTR_SITE_FLAGS_DEAD | BCTR_SITE_RED_ZONE_DEAD);
	if (runner == ATTACHED_THREAD) {
		site->base = below(random, 3);
		site->flags |= next_random(random) & BCTR_SITE_ATTACHED;
	}
	if (site->base != BCTR_BASE_TLS)
		site->base_reg = random_reg(random, abi.sp);
	if (site->base == BCTR_BASE_FIELD)
		site->base_offset = random_offset(random);
	if (site->base == BCTR_BASE_FIELD && below(random, 4) == 0) {
		site->base_reg = abi.sp;
		site->base_offset = frame + 8 * below(random, 4);
	}
	if (below(random, 2))
		return;
	site->save_slots = below(random, 2) ? 4 : 1 + below(random, 3);
	if (below(random, 2)) {
		site->save_reg = abi.sp;
		site->save_offset = frame + 32 + 8 * below(random, 80);
		if (site->save_slots == 4 && below(random, 4))
			site->flags |= BCTR_SITE_KEEP_SP;
	} else if (site->base == BCTR_BASE_FIELD && site->base_reg != abi.sp &&
		   below(random, 2)) {
		site->save_reg = site->base_reg;
		site->save_offset = site->base_offset + 16;
	} else {
		site->save_reg = random_reg(random, site->base_reg);
		site->save_offset = random_offset(random);
	}
}

static void random_incr(struct trial *trial, struct bctr_incr *incr)
{
	uint64_t *random = &trial->random;

	incr->id = random_id(random);
	if (trial->n > 8 || below(random, 3) == 0) {
		incr->from_reg = 1;
		incr->reg = (trial->n > 8 ? (size_t)(incr - trial->incr) :
					    next_random(random)) %
			    abi.n_regs;
	} else {
		incr->value = random_value(random);
		if (below(random, 6) == 0)
			incr->flags = incr->value == (int32_t)incr->value ?
					      BCTR_INCR_PATCH_VALUE32 :
					      BCTR_INCR_PATCH_VALUE64;
	}
	if (below(random, 6) == 0)
		incr->flags |= BCTR_INCR_PATCH_ID;
}

static void random_trial(struct trial *trial, uint64_t seed)
{
	*trial = (struct trial){ .random = seed };
	random_site(trial);
	trial->n = below(&trial->random, 12) ? below(&trial->random, 5) :
					       abi.n_regs + 2;
	for (size_t i = 0; i < trial->n; i++)
		random_incr(trial, &trial->incr[i]);
	/* After a register from each, some constants too. */
	for (size_t i = abi.n_regs; i < trial->n; i++)
		trial->incr[i] = (struct bctr_incr){
			.id = random_id(&trial->random),
			.value = random_value(&trial->random),
		};
}

/* Returns whether anything could be patched. */
static bool patch_at_random(struct trial *trial)
{
	int err = 0, patched = 0;

	for (size_t i = 0; i < trial->n; i++) {
		struct bctr_incr *incr = &trial->incr[i];

		patched |= incr->flags;
		if (incr->flags & BCTR_INCR_PATCH_ID) {
			incr->id = random_id(&trial->random);
			err |= bctr_patch_id(trial->code, &trial->patches[i],
					     incr->id);
		}
		if (!(incr->flags & ~BCTR_INCR_PATCH_ID))
			continue;
		incr->value = random_value(&trial->random);
		if (incr->flags & BCTR_INCR_PATCH_VALUE32)
			incr->value = (int32_t)incr->value;
		err |= bctr_patch_value(trial->code, &trial->patches[i],
					incr->value);
	}
	if (err)
		ck_abort_msg("%s", bctr_last_error());
	return patched;
}

START_TEST(random_stubs_on_random_states)
{
	struct trial trial;

	trials_run_on(_i);
	trials_begin(at_most_slots(BCTR_MAX_CAPACITY));
	for (uint64_t seed = 0; seed < n_trials(); seed++) {
		random_trial(&trial, seed);
		trial_emit(&trial);
		trial_run(&trial);
		if (patch_at_random(&trial))
			trial_run(&trial);
	}
	trials_end();
}
END_TEST

START_TEST(random_base_loads)
{
	struct trial trial;

	trials_run_on(_i);
	trials_begin(2);
	for (uint64_t seed = 0; seed < n_trials() / 10; seed++) {
		trial = (struct trial){ .random = seed };
		random_site(&trial);
		/* Without the promise it would have to call, and is refused. */
		if (!(trial.site.flags & BCTR_SITE_ATTACHED) &&
		    trial.site.base == BCTR_BASE_TLS)
			trial.site.flags &= ~BCTR_SITE_KEEP_SP;
		trial_load_base(&trial,
				seed % 4 || trial.site.base_reg == abi.sp ||
						!trial.site.base_reg ?
					random_reg(&trial.random, abi.sp) :
					trial.site.base_reg);
	}
	trials_end();
}
END_TEST

START_TEST(random_polls_keep_all_state_from_a_scrambling_callback)
{
	struct trial trial;

	trials_run_on(_i);
	trials_begin(2);
	for (uint64_t seed = 0; seed < n_trials() / 4; seed++) {
		struct bctr_poll_options poll = { sizeof(poll),
						  .part = seed % 3 };

		trial = (struct trial){ .random = seed };
		random_site(&trial);
		poll.flags = next_random(&trial.random) &
			     (poll.part == BCTR_POLL_TEST ?
				      BCTR_POLL_INVERTED | BCTR_POLL_FAR :
				      BCTR_POLL_CANCELLABLE);
		/* Only a managed thread gets requests, and it has a block. */
		trial_poll(&trial, poll, runner == ATTACHED_THREAD && seed & 1,
			   runner == ATTACHED_THREAD &&
				   below(&trial.random, 3) == 0);
	}
	trials_end();
}
END_TEST

/* Any register that the trial does not point at memory. */
static unsigned int random_operand(struct trial *trial)
{
	for (;;) {
		unsigned int reg = random_reg(&trial->random, abi.sp);

		if ((reg != trial->site.base_reg || !trial->site.base) &&
		    (reg != trial->site.save_reg || !trial->site.save_slots))
			return reg;
	}
}

static void run_cell(uint64_t seed, const struct cells *cells, uint64_t value,
		     bctr_id id)
{
	struct trial trial = { .random = seed };
	struct bctr_incr *amount = trial.incr;

	random_site(&trial);
	if (cells->kind == BCTR_CELL_DISTRIBUTION) {
		amount->value = 1;
	} else if (below(&trial.random, 3) == 0) {
		amount->from_reg = 1;
		amount->reg = below(&trial.random, abi.n_regs);
	} else {
		amount->value = random_value(&trial.random) ?: 1;
		if (below(&trial.random, 8) == 0)
			amount->flags = amount->value ==
							(int32_t)amount->value ?
						BCTR_INCR_PATCH_VALUE32 :
						BCTR_INCR_PATCH_VALUE64;
	}
	trial_cell(&trial, cells, random_operand(&trial), value, id);
}

/* Takes up slots, so that what is registered next is far from the base. */
static void skip_slots(size_t round)
{
	static const uint32_t gaps[] = { 0, 400, 200, 3300, 70000 };
	struct bctr_family gap;
	char name[] = { '0' + round, '\0' };

	if (gaps[round])
		assert_ok(bctr_family_register(
			"gap", name, at_most_slots(gaps[round]), NULL, &gap));
}
#define GAPS 5

START_TEST(random_family_stubs)
{
	static const uint32_t sizes[] = { 1, 18, 4095, 4096, 65537, 900000 };
	struct cells all[ARRAY_SIZE(sizes)];

	trials_run_on(_i);
	for (size_t i = 0; i < ARRAY_SIZE(sizes); i++) {
		char name[] = { '0' + i, '\0' };

		all[i].kind = BCTR_CELL_FAMILY;
		assert_ok(bctr_family_register("family", name,
					       at_most_slots(sizes[i]), NULL,
					       &all[i].family));
	}
	trials_begin_as_registered();
	for (uint64_t seed = 0; seed < n_trials() / 4; seed++) {
		uint64_t random = ~seed;
		const struct cells *cells = &all[seed % ARRAY_SIZE(all)];
		uint64_t n = cells->family.n;
		const uint64_t indices[] = {
			0,
			n - 1,
			n,
			n + 1,
			below(&random, n),
			random_value(&random),
			below(&random, n) | UINT64_C(1) << 32,
			below(&random, n) | UINT64_C(1) << 63,
		};
		uint64_t index = indices[below(&random, ARRAY_SIZE(indices))];

		run_cell(seed, cells, index,
			 cells->family.first + (index < n ? index : n));
	}
	trials_end();
}
END_TEST

START_TEST(random_histogram_stubs)
{
	struct cells all[GAPS];

	trials_run_on(_i);
	for (size_t i = 0; i < GAPS; i++) {
		char name[] = { '0' + i, '\0' };

		skip_slots(i);
		all[i].kind = BCTR_CELL_HISTOGRAM;
		assert_ok(bctr_histogram_register("histogram", name,
						  &all[i].histogram));
	}
	trials_begin_as_registered();
	for (uint64_t seed = 0; seed < n_trials() / 4; seed++) {
		uint64_t random = ~seed;
		const struct cells *cells = &all[below(&random, GAPS)];
		unsigned int bucket = seed % BCTR_HISTOGRAM_BUCKETS;
		uint64_t low = bucket ? UINT64_C(1) << (bucket - 1) : 0;
		const uint64_t others[] = { 0, UINT64_MAX,
					    next_random(&random) };
		uint64_t value = low | (others[seed % 3] & (low - !!low));
		bctr_id id = bctr_histogram_id(&cells->histogram, value);

		if (id != cells->histogram.cells.first + bucket)
			ck_abort_msg("C misses bucket %u", bucket);
		run_cell(seed, cells, value, id);
	}
	trials_end();
}
END_TEST

/* Both edges of every bucket, or of some where each trial is dear. */
START_TEST(distribution_stubs_agree_with_c)
{
	struct cells all[GAPS];
	uint64_t random = _i;

	trials_run_on(_i);
	for (size_t i = 0; i < GAPS; i++) {
		char name[] = { '0' + i, '\0' };

		all[i].kind = BCTR_CELL_DISTRIBUTION;
		assert_ok(bctr_distribution_register("distribution", name, NULL,
						     &all[i].distribution));
		skip_slots(i);
	}
	trials_begin_as_registered();
	for (uint32_t edge = 0; edge < 2 * BCTR_DISTRIBUTION_BUCKETS;
	     edge += runner == ATTACHED_THREAD ? 1 : 7) {
		const struct cells *cells = &all[below(&random, GAPS)];
		const struct bctr_family *buckets = &cells->distribution.cells;
		uint64_t low = bucket_key(cells->kind, edge / 2);
		uint64_t value = edge % 2 ? bucket_high(cells->kind, low) : low;
		bctr_id id = bctr_bucket_id_(buckets, BCTR_DISTRIBUTION_BITS_,
					     value);

		if (id != buckets->first + edge / 2)
			ck_abort_msg("edge %u is not in its bucket", edge);
		run_cell(next_random(&random), cells, value, id);
	}
	trials_end();
}
END_TEST

#define KEYS_A_PROFILE 12

/* The stubs make the claims, and the test follows them in its own table. */
static void run_type_profile(uint64_t seed, const struct cells *cells)
{
	const struct bctr_family *family = &cells->types.cells;
	uint64_t pool[KEYS_A_PROFILE] = { 0 }, rows[KEYS_A_PROFILE] = { 0 };
	uint32_t used = 1;

	/* Neighbours differ in one bit, which may be in either half. */
	for (size_t i = 1; i < KEYS_A_PROFILE; i++)
		pool[i] = pool[i - 1] ^ UINT64_C(1) << below(&seed, 64);
	for (int i = 0; i < 2 * KEYS_A_PROFILE; i++) {
		uint64_t key = pool[below(&seed, KEYS_A_PROFILE)];
		uint32_t row = 0;

		while (row < used && rows[row] != key)
			row++;
		if (row == used && used < family->n)
			rows[used++] = key;
		run_cell(next_random(&seed), cells, key, family->first + row);
	}
	for (uint32_t row = 0; row < used; row++)
		if (bctr_type_profile_id(&cells->types, rows[row]) !=
		    family->first + row)
			ck_abort_msg("C and the stubs differ on row %u", row);
}

START_TEST(random_type_profile_stubs)
{
	static const uint32_t rows[] = { 1, 2, 0, 127, BCTR_MAX_TYPE_ROWS };
	static struct cells all[GAPS * 40];

	trials_run_on(_i);
	for (size_t i = 0; i < ARRAY_SIZE(all); i++) {
		struct bctr_type_profile_options options = {
			.size = sizeof(options),
			.rows = rows[i % 40 < 5 ? i % 5 : i % 3]
		};
		char name[16];

		if (i % 40 == 0)
			skip_slots(i / 40);
		snprintf(name, sizeof(name), "%zu", i);
		all[i].kind = BCTR_CELL_TYPE_PROFILE;
		assert_ok(bctr_type_profile_register("types", name, &options,
						     &all[i].types));
	}
	trials_begin_as_registered();
	for (size_t i = 0; i < ARRAY_SIZE(all); i++)
		run_type_profile(i, &all[i]);
	trials_end();
}
END_TEST

/* Every combination of base, free registers, flags, red zone and save slots. */
static void on_every_site(const struct bctr_incr *incr, size_t n,
			  uint64_t slots_start_at)
{
	for (unsigned int facts = 0; facts < 3 * 4 * 8; facts++) {
		struct trial trial = { .random = facts,
				       .n = n,
				       .slots_start_at = slots_start_at };
		struct bctr_site *site = &trial.site;

		memcpy(trial.incr, incr, n * sizeof(*incr));
		site->flags = (facts & 1 ? BCTR_SITE_FLAGS_DEAD : 0) |
			      (facts & 2 ? BCTR_SITE_RED_ZONE_DEAD : 0);
		if (facts & 4) {
			site->save_slots = 4;
			site->save_reg = abi.sp;
			site->save_offset = abi.stack_bias + abi.window_area;
		}
		for (unsigned int i = 0; i < facts / 8 % 4; i++)
			site->free_regs |= 1u << usable_reg(i);
		site->base = facts / 32;
		site->base_reg = site->base ? usable_reg(5) : 0;
		site->base_offset = site->base == BCTR_BASE_FIELD ? 24 : 0;
		trial_emit(&trial);
		trial_run(&trial);
	}
}

static void run_case(const struct bctr_incr *incr, size_t n,
		     uint64_t slots_start_at)
{
	trials_begin(5000);
	on_every_site(incr, n, slots_start_at);
	trials_end();
}

START_TEST(carry_past_32_bits)
{
	run_case(&(struct bctr_incr){ .id = 1, .value = 1 }, 1, UINT32_MAX);
}
END_TEST

START_TEST(increment_in_the_would_be_scratch_register)
{
	trials_begin(2);
	for (uint8_t reg = 0; reg < abi.n_regs; reg++)
		on_every_site(&(struct bctr_incr){ 1, .from_reg = 1,
						   .reg = reg },
			      1, 0);
	trials_end();
}
END_TEST

START_TEST(increments_in_all_registers)
{
	struct bctr_incr incr[32];

	for (uint8_t reg = 0; reg < abi.n_regs; reg++)
		incr[reg] = (struct bctr_incr){ 1 + 150 * reg, .from_reg = 1,
						.reg = reg };
	run_case(incr, abi.n_regs, 0);
}
END_TEST

START_TEST(slots_beyond_512_and_4096_and_at_the_end)
{
	trials_begin(BCTR_MAX_CAPACITY);
	for (size_t i = 0; i < ARRAY_SIZE(edge_slots); i++)
		on_every_site(&(struct bctr_incr){ edge_slots[i], .value = 3 },
			      1, 0);
	trials_end();
}
END_TEST

START_TEST(constants_that_miss_the_immediate_field)
{
	trials_begin(2);
	for (size_t i = 0; i < 6 * ARRAY_SIZE(edge_bits); i++)
		on_every_site(&(struct bctr_incr){ 1, .value = edge_value(i) },
			      1, 0);
	trials_end();
}
END_TEST

START_TEST(several_counters_in_descending_order)
{
	const struct bctr_incr incr[] = {
		{ 4999, .value = 1 }, { 4096, .value = 2 }, { 600, .value = 3 },
		{ 16, .value = 4 },   { 1, .value = 5 },
	};

	run_case(incr, ARRAY_SIZE(incr), 0);
}
END_TEST

START_TEST(one_counter_twice)
{
	const struct bctr_incr incr[] = {
		{ 4500, .value = 1 },
		{ 2, .value = 7 },
		{ 4500, .from_reg = 1, .reg = 1 },
		{ 2, .value = 7 },
	};

	run_case(incr, ARRAY_SIZE(incr), 0);
}
END_TEST

START_TEST(live_flags)
{
	/*
	 * Adds that would set the zero and carry flags, and sign and overflow.
	 */
	const struct bctr_incr one = { .id = 1, .value = 1 };

	trials_begin(2);
	on_every_site(&one, 1, UINT64_MAX);
	on_every_site(&one, 1, INT64_MAX);
	trials_end();
}
END_TEST

void add_tests(TCase *tests)
{
	tcase_add_loop_test(tests, random_stubs_on_random_states, 0, N_RUNNERS);
	tcase_add_loop_test(tests, random_base_loads, 0, N_RUNNERS);
	tcase_add_loop_test(
		tests, random_polls_keep_all_state_from_a_scrambling_callback,
		0, N_RUNNERS);
	tcase_add_loop_test(tests, random_family_stubs, 0, N_RUNNERS);
	tcase_add_loop_test(tests, random_histogram_stubs, 0, N_RUNNERS);
	tcase_add_loop_test(tests, distribution_stubs_agree_with_c, 0,
			    N_RUNNERS);
	tcase_add_loop_test(tests, random_type_profile_stubs, 0, N_RUNNERS);
	tcase_add_test(tests, carry_past_32_bits);
	tcase_add_test(tests, increment_in_the_would_be_scratch_register);
	tcase_add_test(tests, increments_in_all_registers);
	tcase_add_test(tests, slots_beyond_512_and_4096_and_at_the_end);
	tcase_add_test(tests, constants_that_miss_the_immediate_field);
	tcase_add_test(tests, several_counters_in_descending_order);
	tcase_add_test(tests, one_counter_twice);
	tcase_add_test(tests, live_flags);
}
