// SPDX-License-Identifier: MIT
/*
 * Patching. A patch remembers how its increment was emitted, and emits it
 * again with the new id or value, so no target needs code to decode its own.
 */
#include "lib/base/error.h"
#include "lib/stub/check.h"

#include <inttypes.h>
#include <string.h>

/* Above the longest increment on any target: a histogram's, on SPARC. */
#define MAX_INCR_BYTES 384

struct patch_record {
	struct bctr_incr incr;
	struct plan plan;
	uint8_t arch; /* never BCTR_ARCH_HOST, which marks an empty one */
	bool has_slow_arm; /* whose copy of the increment comes first */

	/* The selector, which has no room as a whole, or zeros. */
	uint8_t kind, reg;
	bctr_id first;
	uint32_t n;
};

_Static_assert(sizeof(struct patch_record) <=
		       sizeof(((struct bctr_patch *)NULL)->opaque),
	       "the size of struct bctr_patch is frozen");
_Static_assert(sizeof(struct bctr_incr) == 16,
	       "the size of struct bctr_incr is frozen");

void bctr_record_patch(struct bctr_patch *patch, const struct stub *stub,
		       const struct plan *plan, const struct selector *selector,
		       const struct bctr_incr *incr)
{
	struct patch_record record = { .incr = *incr,
				       .plan = *plan,
				       .arch = stub->target->arch,
				       .has_slow_arm = has_slow_arm(stub) };

	if (selector) {
		record.kind = selector->kind;
		record.reg = selector->reg;
		record.first = selector->first;
		record.n = selector->n;
	}
	memset(patch->opaque, 0, sizeof(patch->opaque));
	memcpy(patch->opaque, &record, sizeof(record));
}

static int read_record(const void *stub, const struct bctr_patch *patch,
		       struct patch_record *record)
{
	if (!stub || !patch)
		return bctr_fail_null(stub ? "the patch" : "the stub");
	memcpy(record, patch->opaque, sizeof(*record));
	if (record->arch == BCTR_ARCH_HOST || !bctr_target(record->arch))
		return bctr_fail(
			EINVAL,
			"the patch was not filled in by bctr_emit_add()");
	return bctr_check_id(record->incr.id);
}

static size_t encode(uint8_t *bytes, const struct patch_record *record,
		     bool is_atomic)
{
	const struct selector selector = { record->kind, record->first,
					   record->n, record->reg };
	struct code code = { .bytes = bytes };
	struct plan plan = record->plan;

	plan.is_atomic = is_atomic;
	if (takes_code(&record->incr) && (record->has_slow_arm || !is_atomic))
		bctr_write_incr(&code, bctr_target(record->arch), &plan,
				record->kind ? &selector : NULL, &record->incr);
	return code.length;
}

static int rewrite(uint8_t *stub, struct bctr_patch *patch,
		   const struct patch_record *old, const struct bctr_incr *incr)
{
	uint8_t slow[MAX_INCR_BYTES], fast[MAX_INCR_BYTES];
	size_t slow_length = encode(slow, old, true),
	       fast_length = encode(fast, old, false);
	uint8_t *slow_at = stub + patch->offset,
		*fast_at = slow_at + patch->length - fast_length;
	struct patch_record record = *old;

	if (memcmp(slow_at, slow, slow_length) != 0 ||
	    memcmp(fast_at, fast, fast_length) != 0)
		return bctr_fail(
			EINVAL,
			"the code there is not the stub that the patch describes");
	record.incr = *incr;
	encode(slow_at, &record, true);
	encode(fast_at, &record, false);
	bctr_count_static(&old->plan, incr, 1);
	bctr_count_static(&old->plan, &old->incr, -1);
	memcpy(patch->opaque, &record, sizeof(record));
	return 0;
}

int bctr_patch_id(void *stub, struct bctr_patch *patch, bctr_id id)
{
	struct patch_record record;
	struct bctr_incr incr;
	int err = read_record(stub, patch, &record) ?: bctr_check_id(id);

	if (err)
		return err;
	incr = record.incr;
	incr.id = is_counter(id) ? id : 0;
	if (!(incr.flags & BCTR_INCR_PATCH_ID))
		return bctr_fail(
			EINVAL,
			"the increment was emitted without BCTR_INCR_PATCH_ID");
	return rewrite(stub, patch, &record, &incr);
}

int bctr_patch_value(void *stub, struct bctr_patch *patch, int64_t value)
{
	struct patch_record record;
	struct bctr_incr incr;
	int err = read_record(stub, patch, &record);

	if (err)
		return err;
	incr = record.incr;
	incr.value = value;
	if (!has_patchable_value(&incr))
		return bctr_fail(
			EINVAL,
			"the increment was emitted without BCTR_INCR_PATCH_VALUE32 or _VALUE64");
	if (!(incr.flags & BCTR_INCR_PATCH_VALUE64) && !fits_signed(value, 32))
		return bctr_fail(ERANGE,
				 "%" PRId64 " needs BCTR_INCR_PATCH_VALUE64",
				 value);
	return rewrite(stub, patch, &record, &incr);
}
