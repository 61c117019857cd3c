// SPDX-License-Identifier: MIT
/* Blocks that a host owns. Each is the record of a thread that has no tid. */
#include "lib/base/error.h"
#include "lib/core/block.h"
#include "lib/core/dead.h"
#include "lib/core/fallback.h"
#include "lib/core/process.h"

int bctr_block_new(const char *name, uint64_t **base)
{
	struct thread *record;
	sigset_t saved;

	if (!base)
		return bctr_fail_null("the place for the base");
	bctr_first_use();
	block_signals(&saved);
	record = bctr_record_open(false, name && name[0] ? name : "(block)");
	restore_signals(&saved);
	*base = record ? record->base : bctr_fallback_base();
	return record ? 0 : bctr_fail_memory("another block");
}

int bctr_block_free(uint64_t *base)
{
	struct thread *record = base ? header_of(base)->owner : NULL;

	if (!base || is_fallback(base))
		return 0;
	if (!record || !record->is_hosts || record->exiting)
		return bctr_fail(
			EINVAL,
			"that base is not from bctr_block_new(), or has been freed");
	/* In this order, as it is folded and reused as soon as it is listed. */
	bctr_record_end(record);
	bctr_dead_expect(record);
	return 0;
}
