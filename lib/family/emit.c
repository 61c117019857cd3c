// SPDX-License-Identifier: MIT
/* Stubs that pick a cell at run time, and add to it. */
#include "lib/family/handle.h"
#include "lib/stub/check.h"

#include <benchctr/distribution.h>
#include <benchctr/type_profile.h>

static int check_operands(const struct target *target, unsigned int reg,
			  const struct bctr_incr *amount)
{
	if (reg >= target->n_regs)
		return bctr_fail(EINVAL, "reg: %s has no register %u",
				 target->name, reg);
	if (reg == target->sp)
		return bctr_fail(EINVAL,
				 "reg: the stack pointer cannot pick a cell");
	if (amount->id || amount->flags & BCTR_INCR_PATCH_ID)
		return bctr_fail(
			EINVAL,
			"the amount has an id, or BCTR_INCR_PATCH_ID, but `reg` picks the cell");
	return 0;
}

static int emit(void *buf, size_t cap, const struct bctr_site *site,
		const struct bctr_family *cells, enum bctr_cell kind,
		unsigned int reg, const struct bctr_incr *amount,
		struct bctr_stub_info *info)
{
	const struct selector selector = { kind, cells->first, cells->n, reg };
	struct bctr_incr incr = { .value = 1 };
	struct stub stub = { .selector = &selector };
	struct plan plan;
	int err = bctr_check_site(&stub, site);

	if (amount)
		incr = *amount;
	err = err ?: check_operands(stub.target, reg, &incr);
	if (err)
		return err;
	if (cells->n)
		incr.id = stub.target->select->anchor(&selector);
	stub.source_regs = BIT(reg);
	stub.site.flags |= BCTR_SITE_NO_STATIC;
	err = bctr_check_incrs(&stub, &incr, 1);
	err = err ?: bctr_plan(&stub, &plan);
	return err ?: bctr_emit_planned(buf, cap, &stub, &plan, info);
}

int bctr_emit_family_add(void *buf, size_t cap, const struct bctr_site *site,
			 const struct bctr_family *family, unsigned int reg,
			 const struct bctr_incr *amount,
			 struct bctr_stub_info *info)
{
	int err = check_handle(family, BCTR_CELL_FAMILY, "the family");

	if (err)
		return err;
	return emit(buf, cap, site, family, BCTR_CELL_FAMILY, reg, amount,
		    info);
}

int bctr_emit_histogram_add(void *buf, size_t cap, const struct bctr_site *site,
			    const struct bctr_histogram *histogram,
			    unsigned int reg, const struct bctr_incr *amount,
			    struct bctr_stub_info *info)
{
	const struct bctr_family *cells = histogram ? &histogram->cells : NULL;
	int err = check_handle(cells, BCTR_CELL_HISTOGRAM, "the histogram");

	if (err)
		return err;
	return emit(buf, cap, site, cells, BCTR_CELL_HISTOGRAM, reg, amount,
		    info);
}

int bctr_emit_distribution_add(void *buf, size_t cap,
			       const struct bctr_site *site,
			       const struct bctr_distribution *distribution,
			       unsigned int reg, struct bctr_stub_info *info)
{
	const struct bctr_family *cells = distribution ? &distribution->cells :
							 NULL;
	int err =
		check_handle(cells, BCTR_CELL_DISTRIBUTION, "the distribution");

	if (err)
		return err;
	return emit(buf, cap, site, cells, BCTR_CELL_DISTRIBUTION, reg, NULL,
		    info);
}

int bctr_emit_type_profile_add(void *buf, size_t cap,
			       const struct bctr_site *site,
			       const struct bctr_type_profile *profile,
			       unsigned int reg, const struct bctr_incr *amount,
			       struct bctr_stub_info *info)
{
	const struct bctr_family *cells = profile ? &profile->cells : NULL;
	int err =
		check_handle(cells, BCTR_CELL_TYPE_PROFILE, "the type profile");

	if (err)
		return err;
	return emit(buf, cap, site, cells, BCTR_CELL_TYPE_PROFILE, reg, amount,
		    info);
}
