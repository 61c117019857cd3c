// SPDX-License-Identifier: MIT
/*
 * One increment, as it is emitted and as a patch emits it again: add to the sum
 * if there is one, pick the cell if there are several, and add to that.
 */
#include "lib/stub/check.h"

static void add_to_sum(struct code *code, const struct target *target,
		       const struct plan *plan, const struct selector *selector,
		       struct bctr_incr amount)
{
	amount.id = selector->first + selector->n;
	if (amount.value == 1 && !has_patchable_value(&amount))
		add_before_select(code, target, *plan, amount.id,
				  selector->reg);
	else
		target->select->add_product(code, plan, &amount, selector->reg);
}

void bctr_write_incr(struct code *code, const struct target *target,
		     const struct plan *plan, const struct selector *selector,
		     const struct bctr_incr *incr)
{
	if (selector && is_bucket(selector->kind))
		add_to_sum(code, target, plan, selector, *incr);
	if (selector)
		target->select->write(code, plan, selector);
	target->add(code, plan, incr);
}
