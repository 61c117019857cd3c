// SPDX-License-Identifier: MIT
/*
 * Patching. A patch remembers how its increment was emitted, and emits it
 * again with the new id or value, so no target needs code to decode its own.
 */
#include "lib/base/error.h"
#include "lib/stub/check.h"

#include <inttypes.h>
#include <string.h>

/* Above the longest increment on any target. */
#define MAX_INCR_BYTES 96

struct patch_record {
	struct bctr_incr incr;
	struct plan plan;
	enum bctr_arch
		arch; /* never BCTR_ARCH_HOST, which marks an empty one */
};

_Static_assert(sizeof(struct patch_record) <=
		       sizeof(((struct bctr_patch *)NULL)->opaque),
	       "the size of struct bctr_patch is frozen");
_Static_assert(sizeof(struct bctr_incr) == 16,
	       "the size of struct bctr_incr is frozen");

void bctr_record_patch(struct bctr_patch *patch, const struct target *target,
		       const struct plan *plan, const struct bctr_incr *incr)
{
	const struct patch_record record = { *incr, *plan, target->arch };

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

static int rewrite(uint8_t *stub, struct bctr_patch *patch,
		   const struct patch_record *old, const struct bctr_incr *incr)
{
	const struct target *target = bctr_target(old->arch);
	uint8_t expected[MAX_INCR_BYTES];
	struct code code = { .bytes = expected };

	if (takes_code(&old->incr)) {
		target->add(&code, &old->plan, &old->incr);
		if (memcmp(stub + patch->offset, expected, code.length) != 0)
			return bctr_fail(
				EINVAL,
				"the code there is not the stub that the patch describes");
		code = (struct code){ .bytes = stub + patch->offset };
		target->add(&code, &old->plan, incr);
	}
	bctr_count_static(&old->plan, incr, 1);
	bctr_count_static(&old->plan, &old->incr, -1);
	bctr_record_patch(patch, target, &old->plan, incr);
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
	incr.id = id;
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
