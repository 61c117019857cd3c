// SPDX-License-Identifier: MIT
/* Checking what a generator asks for, so that nothing can fail later. */
#include "lib/stub/check.h"
#include "lib/base/error.h"
#include "lib/base/sized.h"
#include "lib/core/block.h"
#include "lib/core/registry.h"

#include <benchctr/counter.h>
#include <inttypes.h>

#define SITE_FLAGS                                                            \
	(BCTR_SITE_FLAGS_DEAD | BCTR_SITE_RED_ZONE_DEAD | BCTR_SITE_KEEP_SP | \
	 BCTR_SITE_TLS_OFFSET | BCTR_SITE_NO_STATIC | BCTR_SITE_ATTACHED)
#define INCR_FLAGS \
	(BCTR_INCR_PATCH_ID | BCTR_INCR_PATCH_VALUE32 | BCTR_INCR_PATCH_VALUE64)

static int find_target(enum bctr_arch arch, const struct target **target)
{
	*target = bctr_target(arch);
	if (*target)
		return 0;
	if (arch == BCTR_ARCH_HOST)
		return bctr_fail(ENOTSUP,
				 "there are no stubs for this processor");
	return bctr_fail(EINVAL, "%d is not a target", (int)arch);
}

int bctr_tls_offset(int32_t *offset)
{
	const struct target *host;
	int err = find_target(BCTR_ARCH_HOST, &host);

	if (!offset)
		return bctr_fail_null("the place for the offset");
	if (!err)
		*offset = (uintptr_t)&bctr_tls_base_ -
			  (uintptr_t)host->thread_pointer();
	return err;
}

static int check_reg(const struct target *target, unsigned int reg,
		     const char *what)
{
	if (reg < target->n_regs)
		return 0;
	return bctr_fail(EINVAL, "%s: %s has no register %u", what,
			 target->name, reg);
}

int bctr_check_writable_reg(const struct target *target, unsigned int reg,
			    const char *what)
{
	int err = check_reg(target, reg, what);

	if (err || !(target->reserved_regs & BIT(reg)))
		return err;
	return bctr_fail(EINVAL, "%s: %s reserves %s (register %u)", what,
			 target->name, target->reg_names[reg], reg);
}

static int check_offset(const struct target *target, int32_t offset,
			const char *what)
{
	if (offset >= -target->max_offset && offset <= target->max_offset)
		return 0;
	return bctr_fail(EINVAL, "%s: %d is beyond the %d that %s can reach",
			 what, offset, target->max_offset, target->name);
}

/* Memory that the stub finds at reg + offset. */
static int check_place(const struct target *target, unsigned int reg,
		       int32_t offset, int32_t lowest_sp_offset,
		       const char *what)
{
	int err = check_reg(target, reg, what) ?:
			  check_offset(target, offset, what);

	if (err)
		return err;
	if (target->zero_regs & BIT(reg))
		return bctr_fail(EINVAL, "%s: %s is always 0", what,
				 target->reg_names[reg]);
	if (reg == target->sp && offset < lowest_sp_offset)
		return bctr_fail(
			EINVAL,
			"%s: %s%+d may be overwritten at any time; the frame starts at %s%+d",
			what, target->reg_names[reg], offset,
			target->reg_names[reg], lowest_sp_offset);
	return 0;
}

/* SPARC's frames: a forgotten bias would trap, and a spill would overwrite. */
static int check_biased(const struct target *target, unsigned int reg,
			int32_t offset, uint32_t words, const char *what)
{
	if (!(target->biased_regs & BIT(reg)))
		return 0;
	if ((offset - target->stack_bias) % 8)
		return bctr_fail(
			EINVAL,
			"%s: %s%+d is misaligned; offsets from %s include the stack bias of %d",
			what, target->reg_names[reg], offset,
			target->reg_names[reg], target->stack_bias);
	if (offset < target->lowest_sp_offset &&
	    offset + INT64_C(8) * words > target->stack_bias)
		return bctr_fail(EINVAL,
				 "%s: %s%+d reaches into a window save area",
				 what, target->reg_names[reg], offset);
	return 0;
}

static int check_field_base(const struct target *target,
			    const struct bctr_site *site)
{
	int32_t lowest = target->lowest_sp_offset;

	if (lowest < 0 && site->flags & BCTR_SITE_RED_ZONE_DEAD)
		lowest = 0;
	return check_place(target, site->base_reg, site->base_offset, lowest, "base_reg + base_offset") ?:
		       check_biased(target, site->base_reg, site->base_offset,
				    1, "base_reg + base_offset");
}

static int check_tls_base(const struct target *target, struct bctr_site *site)
{
	if (site->base_reg ||
	    (site->base_offset && !(site->flags & BCTR_SITE_TLS_OFFSET)))
		return bctr_fail(
			EINVAL,
			"base_reg or base_offset is set, but the base is BCTR_BASE_TLS");
	if (site->base_offset % 8)
		return bctr_fail(EINVAL,
				 "the TLS offset %d is not a multiple of 8",
				 site->base_offset);
	if (site->flags & BCTR_SITE_TLS_OFFSET)
		return check_offset(target, site->base_offset, "base_offset");
	if (target->thread_pointer)
		return bctr_tls_offset(&site->base_offset) ?:
			       check_offset(target, site->base_offset,
					    "the TLS offset");
	return bctr_fail(
		EINVAL,
		"a TLS base for %s, which is not this processor, needs BCTR_SITE_TLS_OFFSET and base_offset",
		target->name);
}

static int check_base(const struct target *target, struct bctr_site *site)
{
	if (site->base == BCTR_BASE_TLS)
		return check_tls_base(target, site);
	if (site->base != BCTR_BASE_FIELD && site->base != BCTR_BASE_REG)
		return bctr_fail(EINVAL, "%d is not a kind of base",
				 (int)site->base);
	if (site->flags & BCTR_SITE_TLS_OFFSET)
		return bctr_fail(
			EINVAL,
			"BCTR_SITE_TLS_OFFSET is only for BCTR_BASE_TLS");
	if (site->base == BCTR_BASE_FIELD)
		return check_field_base(target, site);
	if (site->base_offset)
		return bctr_fail(
			EINVAL,
			"base_offset is set, but the base is BCTR_BASE_REG");
	return bctr_check_writable_reg(target, site->base_reg, "base_reg");
}

static int check_save_slots(const struct target *target,
			    const struct bctr_site *site)
{
	int64_t from_field = (int64_t)site->save_offset - site->base_offset;
	bool same_reg = site->base != BCTR_BASE_TLS &&
			site->save_reg == site->base_reg;

	if (!site->save_slots && (site->save_reg || site->save_offset))
		return bctr_fail(
			EINVAL,
			"save_reg or save_offset is set, but save_slots is 0");
	if (!site->save_slots)
		return 0;
	if (same_reg && site->base == BCTR_BASE_REG)
		return bctr_fail(
			EINVAL,
			"save_reg holds the base, so saving would overwrite counters");
	if (same_reg && from_field < 8 &&
	    from_field + INT64_C(8) * site->save_slots > 0)
		return bctr_fail(
			EINVAL,
			"the save slots overlap the field that holds the base");
	return check_place(target, site->save_reg, site->save_offset, target->lowest_sp_offset, "save_reg + save_offset") ?:
		       check_biased(target, site->save_reg, site->save_offset,
				    site->save_slots, "save_reg + save_offset");
}

int bctr_check_site(struct stub *stub, const struct bctr_site *given)
{
	struct bctr_site *site = &stub->site;
	int err = bctr_read_sized(site, given, reserved, "site");

	err = err   ?:
		      bctr_check_flags(site->flags, SITE_FLAGS, site->reserved,
				       "site");
	err = err ?: find_target(site->arch, &stub->target);
	for (unsigned int reg = 0; !err && reg < 32; reg++)
		if (site->free_regs & BIT(reg))
			err = bctr_check_writable_reg(stub->target, reg,
						      "free_regs");
	err = err ?: check_base(stub->target, site);

	return err ?: check_save_slots(stub->target, site);
}

int bctr_check_id(bctr_id id)
{
	if (id < bctr_slots_in_use() || bctr_is_in_sink(id))
		return 0;
	return bctr_fail(EINVAL, "no counter is registered with id %u", id);
}

static int check_incr(const struct target *target, const struct bctr_incr *incr)
{
	int err =
		bctr_check_flags(incr->flags, INCR_FLAGS, incr->reserved, "struct bctr_incr") ?:
			bctr_check_id(incr->id);

	if (err)
		return err;
	if (incr->from_reg > 1)
		return bctr_fail(EINVAL, "from_reg is %u, not 0 or 1",
				 incr->from_reg);
	if (incr->from_reg && (incr->value || has_patchable_value(incr)))
		return bctr_fail(EINVAL, "it has both a register and a value");
	if (!incr->from_reg && incr->reg)
		return bctr_fail(EINVAL, "reg is set, but from_reg is 0");
	if (has_patchable_value(incr) &&
	    !(incr->flags & BCTR_INCR_PATCH_VALUE64) &&
	    !fits_signed(incr->value, 32))
		return bctr_fail(EINVAL,
				 "%" PRId64 " needs BCTR_INCR_PATCH_VALUE64",
				 incr->value);
	return check_reg(target, incr->reg, "reg");
}

int bctr_check_incrs(struct stub *stub, const struct bctr_incr *incr, size_t n)
{
	if (n && !incr)
		return bctr_fail_null("the array of increments");
	if (n > BCTR_MAX_INCRS)
		return bctr_fail(
			E2BIG,
			"%zu increments are more than a stub's limit of %d", n,
			BCTR_MAX_INCRS);
	for (size_t i = 0; i < n; i++) {
		int err = check_incr(stub->target, &incr[i]);

		if (err)
			return bctr_fail(-err, "increment %zu: %s", i,
					 bctr_last_error());
		if (!takes_code(&incr[i]))
			continue;
		if (stub->n_coded++ == 0)
			stub->first_id = incr[i].id;
		if (incr[i].from_reg)
			stub->source_regs |= BIT(incr[i].reg);
	}
	stub->incr = incr;
	stub->n = n;
	return 0;
}
