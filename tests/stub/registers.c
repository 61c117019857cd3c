// SPDX-License-Identifier: MIT
/* Every call that takes a register names one that is out of range. */
#include "tests/support/support.h"

#include <errno.h>
#include <limits.h>

enum call {
	ADD,
	LOAD_BASE,
	FAMILY,
	HISTOGRAM,
	DISTRIBUTION,
	TYPES,
	POLL,
	POLL_TEST,
	POLL_SLOW,
	N_CALLS
};
enum role {
	FREE,
	BASE,
	FIELD,
	SAVE,
	OPERAND,
	AMOUNT,
	N_ROLES
};

static struct bctr_family family;
static struct bctr_histogram histogram;
static struct bctr_distribution distribution;
static struct bctr_type_profile types;
static uint8_t code[1024];

static int emit(enum call call, const struct bctr_site *site, unsigned int reg,
		struct bctr_incr amount)
{
	BCTR_SIZED(bctr_poll_options, poll, .part = call - POLL);

	switch (call) {
	case ADD:
		amount.id = family.first;
		return bctr_emit_add(code, sizeof(code), site, &amount, 1,
				     NULL);
	case LOAD_BASE:
		return bctr_emit_load_base(code, sizeof(code), site, reg, NULL);
	case FAMILY:
		return bctr_emit_family_add(code, sizeof(code), site, &family,
					    reg, &amount, NULL);
	case HISTOGRAM:
		return bctr_emit_histogram_add(code, sizeof(code), site,
					       &histogram, reg, &amount, NULL);
	case DISTRIBUTION:
		return bctr_emit_distribution_add(code, sizeof(code), site,
						  &distribution, reg, NULL);
	case TYPES:
		return bctr_emit_type_profile_add(code, sizeof(code), site,
						  &types, reg, &amount, NULL);
	default:
		return bctr_emit_poll(code, sizeof(code), site, &poll, NULL);
	}
}

static bool takes(enum call call, enum role role, unsigned int reg)
{
	if (role == AMOUNT)
		return call < POLL && call != LOAD_BASE &&
		       call != DISTRIBUTION && reg <= UINT8_MAX;
	if (role == OPERAND)
		return call < POLL && call != ADD;
	return role != FREE || reg < 32;
}

static int emit_with(enum bctr_arch arch, enum call call, enum role role,
		     unsigned int reg)
{
	BCTR_SIZED(bctr_site, site, .arch = arch,
		   .free_regs = role == FREE ? 1u << reg : 0,
		   .base = role == FIELD ? BCTR_BASE_FIELD : BCTR_BASE_REG,
		   .base_reg = role == BASE || role == FIELD ? reg : 8,
		   .save_slots = role == SAVE,
		   .save_reg = role == SAVE ? reg : 0);
	const struct bctr_incr amount = { .from_reg = 1,
					  .reg = role == AMOUNT ? reg : 9 };

	return emit(call, &site, role == OPERAND ? reg : 10, amount);
}

START_TEST(register_out_of_range_is_named)
{
	/* Those from 256 on are a good register, once cut to a narrow field. */
	const unsigned int bad[] = { _i == BCTR_ARCH_X86_64 ? 16 : 32,
				     43,
				     75,
				     255,
				     256 + 11,
				     65536 + 11,
				     1u << 31,
				     UINT_MAX };
	static const uint8_t untouched[sizeof(code)];

	assert_ok(bctr_family_register("g", "family", 4, NULL, &family));
	assert_ok(bctr_histogram_register("g", "histogram", &histogram));
	assert_ok(bctr_distribution_register("g", "distribution", NULL,
					     &distribution));
	assert_ok(bctr_type_profile_register("g", "types", NULL, &types));
	for (int i = 0; i < N_CALLS * N_ROLES; i++) {
		enum call call = i / N_ROLES;
		enum role role = i % N_ROLES;

		for (size_t j = 0; j < ARRAY_SIZE(bad); j++) {
			char cause[32];

			if (!takes(call, role, bad[j]))
				continue;
			snprintf(cause, sizeof(cause), "no register %u",
				 bad[j]);
			assert_fails(emit_with(_i, call, role, bad[j]), EINVAL,
				     cause);
			ck_assert_mem_eq(code, untouched, sizeof(code));
		}
	}
}
END_TEST

void add_tests(TCase *tests)
{
	tcase_add_loop_test(tests, register_out_of_range_is_named,
			    BCTR_ARCH_X86_64, BCTR_ARCH_AARCH64 + 1);
}
