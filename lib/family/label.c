// SPDX-License-Identifier: MIT
/*
 * What cells are called. Readers of dumps know a cell by its label, so a label
 * never changes, and no two in a family are alike. Which of two cells gets a
 * callback's answer plain depends on which counts first, so such a label is
 * marked, and the command goes by the key as well.
 */
#include "lib/family/label.h"
#include "lib/base/buckets.h"
#include "lib/base/error.h"
#include "lib/base/utf8.h"
#include "lib/callback/callback.h"
#include "lib/core/axes.h"
#include "lib/core/block.h"

#include <inttypes.h>
#include <stdio.h>

_Atomic unsigned int bctr_labels_lost;

bool bctr_is_overflow(bctr_id id)
{
	const struct family *family = bctr_counter(id)->family;

	return !is_bucket(family->kind) && id == family->first + family->n;
}

enum bctr_cell bctr_cell_kind(bctr_id id)
{
	const struct family *family = bctr_counter(id)->family;

	return cell_at(family->kind, id - family->first);
}

/* The caller has read the row's count, so its key must not look unclaimed. */
static uint64_t claimed_key(bctr_id id)
{
	uint64_t *cell = bctr_shared_keys() + id, key;

	/*
	 * Orders the count before the key. Pairs with bctr_type_profile_id().
	 */
	atomic_thread_fence(memory_order_acquire);
	/*
	 * Before a label callback reads what the key points at. Pairs with the
	 * release in bctr_type_profile_id(), and in each emitted stub.
	 */
	key = __atomic_load_n(cell, __ATOMIC_ACQUIRE);
	/*
	 * On AArch64 a count may pass the store half of that exchange, but not
	 * its load. This cannot come between the halves. Pairs with that
	 * emitted exchange.
	 */
	if (!key)
		__atomic_compare_exchange_n(cell, &key, 0, false,
					    __ATOMIC_ACQUIRE, __ATOMIC_ACQUIRE);
	tsan_acquire(cell);
	return key;
}

uint64_t bctr_cell_key(bctr_id id)
{
	const struct family *family = bctr_counter(id)->family;
	uint32_t index = id - family->first;

	if (!index || bctr_is_overflow(id))
		return 0;
	if (family->kind == BCTR_CELL_FAMILY)
		return index;
	if (is_bucket(family->kind))
		return bucket_key(family->kind, index);
	return claimed_key(id);
}

void bctr_number_label(enum bctr_cell kind, uint64_t key, bool is_overflow,
		       char text[NUMBER_SIZE])
{
	if (is_overflow)
		snprintf(text, NUMBER_SIZE, "%s", BCTR_OVERFLOW_LABEL);
	else if (kind == BCTR_CELL_TYPE_PROFILE)
		snprintf(text, NUMBER_SIZE, "0x%" PRIx64, key);
	else if (kind == BCTR_CELL_SUM)
		snprintf(text, NUMBER_SIZE, "%s", BCTR_SUM_LABEL);
	else if (is_bucket(kind) && bucket_high(kind, key) > key)
		/* A spreadsheet would take "4-7" for a date. */
		snprintf(text, NUMBER_SIZE, "%" PRIu64 "..%" PRIu64, key,
			 bucket_high(kind, key));
	else
		snprintf(text, NUMBER_SIZE, "%" PRIu64, key);
}

const char *bctr_join_labels(const struct store_name *row,
			     const struct store_name *column,
			     char text[LABEL_SIZE])
{
	const int half = (BCTR_MAX_NAME - 2) / 2;

	snprintf(text, LABEL_SIZE, "%.*s, %.*s", half, row->text, half,
		 column->text);
	make_printable(text);
	return text;
}

/* NULL unless the cell is in a row and a column. */
static const char *label_by_axes(bctr_id id, char text[LABEL_SIZE])
{
	/* Before the axes are read. Pairs with adopt_axes(). */
	const struct axes *axes = load_acquire(&bctr_counter(id)->family->axes);
	uint32_t row, column;

	if (!axes)
		return NULL;
	row = (id - axes->first) / axes->stride;
	column = (id - axes->first) % axes->stride;
	if (row == axes->rows || column >= axes->columns)
		return NULL;
	return bctr_join_labels(axes->labels[row],
				axes->labels[axes->rows + column], text);
}

/* The first that is free of "wanted", "wanted #7", "wanted #7.2" and so on. */
static void find_free_label(bctr_id id, const char *wanted,
			    char label[LABEL_SIZE])
{
	char number[NUMBER_SIZE];
	size_t kept;

	bctr_number_label(bctr_cell_kind(id), bctr_cell_key(id),
			  bctr_is_overflow(id), number);
	if (wanted || !label_by_axes(id, label))
		snprintf(label, LABEL_SIZE, "%s", wanted ?: number);
	make_printable(label);
	kept = strnlen(label, BCTR_MAX_NAME - NUMBER_SIZE);
	for (unsigned int try = 1; bctr_label_is_taken(id, label); try++) {
		snprintf(label + kept, LABEL_SIZE - kept,
			 try == 1 ? " #%.20s" : " #%.20s.%u", number, try);
		make_printable(label);
	}
}

static int give_label(bctr_id id, const char *wanted, const char *source)
{
	char label[LABEL_SIZE];
	int err = 0;

	/* Again if another cell takes that label meanwhile. */
	while (!bctr_label_of(id) && (!err || err == -EEXIST)) {
		find_free_label(id, wanted, label);
		err = bctr_set_label(id, label, source);
	}
	return err == -EEXIST ? 0 : err;
}

int bctr_label_cell(bctr_id id, const char *wanted)
{
	return give_label(id, wanted, "");
}

int bctr_label_by_callback(bctr_id id, const char *answer)
{
	return give_label(id, answer, "callback");
}

int bctr_resolve_label(bctr_id id, bool all_were_asked,
		       char stand_in[LABEL_SIZE])
{
	if (bctr_label_of(id))
		return 0;
	if (all_were_asked || bctr_is_overflow(id) ||
	    !bctr_callback_is_open(&bctr_counter(id)->family->labellers))
		return bctr_label_cell(id, NULL);
	find_free_label(id, NULL, stand_in);
	return 1;
}
