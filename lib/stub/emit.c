// SPDX-License-Identifier: MIT
/* Emitting stubs. Each is measured first, so an error writes no byte. */
#include "lib/base/error.h"
#include "lib/base/sized.h"
#include "lib/core/block.h"
#include "lib/core/registry.h"
#include "lib/stub/check.h"

#include <string.h>

void bctr_count_static(const struct plan *plan, const struct bctr_incr *incr,
		       int sign)
{
	if (is_counter(incr->id) && !(plan->site_flags & BCTR_SITE_NO_STATIC))
		bctr_add_static(incr->id, (uint64_t)incr->value * sign);
}

static void report(struct bctr_stub_info *given, struct bctr_stub_info *info,
		   const struct plan *plan, size_t n_insns)
{
	if (!given)
		return;
	info->n_insns = n_insns;
	info->stack_bytes = plan->sp_drop;
	info->clobbered_regs = 0;
	for (enum role role = 0; role < N_ROLES; role++)
		if (plan->roles & BIT(role) &&
		    saved_index(plan, plan->regs[role]) < 0)
			info->clobbered_regs |= BIT(plan->regs[role]);
	info->size = given->size ?:
				   offsetof(struct bctr_stub_info, stack_bytes) +
				     sizeof(info->stack_bytes);
	memcpy(given, info, min_size(info->size, sizeof(*info)));
}

int bctr_emit_planned(void *buf, size_t cap, const struct stub *stub,
		      const struct plan *plan, struct bctr_stub_info *given)
{
	struct bctr_stub_info info;
	struct code code = { 0 };
	int err = bctr_read_sized(&info, given, stack_bytes, "stub info");

	if (err)
		return err;
	bctr_write_stub(&code, stub, plan, NULL);
	report(given, &info, plan, code.n_insns);
	if (buf && code.length > cap)
		return bctr_fail(
			ENOSPC,
			"the stub takes %zu bytes, and the buffer has %zu",
			code.length, cap);
	if (info.insn_offsets && code.n_insns > info.max_insns)
		return bctr_fail(
			ENOSPC,
			"the stub has %zu instructions, and max_insns is %u",
			code.n_insns, info.max_insns);

	code = (struct code){ .bytes = buf, .insn_offsets = info.insn_offsets };
	bctr_write_stub(&code, stub, plan, info.patches);
	for (size_t i = 0; buf && i < stub->n; i++)
		bctr_count_static(plan, &stub->incr[i], 1);
	return code.length;
}

int bctr_emit_add(void *buf, size_t cap, const struct bctr_site *site,
		  const struct bctr_incr *incr, size_t n,
		  struct bctr_stub_info *info)
{
	struct stub stub = { 0 };
	struct plan plan;
	int err = bctr_check_site(&stub, site);

	err = err ?: bctr_check_incrs(&stub, incr, n);
	err = err ?: bctr_plan(&stub, &plan);
	return err ?: bctr_emit_planned(buf, cap, &stub, &plan, info);
}

int bctr_emit_load_base(void *buf, size_t cap, const struct bctr_site *site,
			unsigned int reg, struct bctr_stub_info *info)
{
	struct stub stub = { .only_base = true, .base_dst = reg };
	struct plan plan;
	int err = bctr_check_site(&stub, site);

	err = err ?: bctr_check_writable_reg(stub.target, reg, "reg");
	if (!err && may_lack_block(&stub) &&
	    stub.site.flags & BCTR_SITE_KEEP_SP)
		return bctr_fail(
			EINVAL,
			"attaching a thread takes a call, which BCTR_SITE_KEEP_SP forbids; set BCTR_SITE_ATTACHED, or load the base at another site");
	err = err ?: bctr_plan(&stub, &plan);
	return err ?: bctr_emit_planned(buf, cap, &stub, &plan, info);
}
