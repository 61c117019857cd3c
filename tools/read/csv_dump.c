// SPDX-License-Identifier: MIT
#include "tools/read/csv_dump.h"
#include "lib/base/buckets.h"
#include "lib/base/rounded.h"
#include "tools/common/words.h"

#include <inttypes.h>
#include <string.h>

struct known_thread {
	struct metric_key key;
	struct bctr_snapshot *share;
};

static void check(struct row *row, int err)
{
	if (err)
		refuse_row(row, "%s", bctr_last_error());
}

static uint64_t watch(struct csv_dump *dump, const struct row *row,
		      uint64_t number)
{
	if (looks_rounded(number) && !dump->round_found++) {
		dump->round_line = row->record.line;
		dump->round_example = number;
	}
	return number;
}

static uint64_t get_count(struct csv_dump *dump, struct row *row,
			  enum column column)
{
	return watch(dump, row, row_number(row, column, UINT64_MAX));
}

static const char *optional_text(const struct row *row, enum column column)
{
	const char *text = row_text(row, column);

	return *text ? text : NULL;
}

#define ROUNDED    \
	"%" PRIu64 \
	" has only zeros after its 15th digit, and was not written so: a spreadsheet rounded it; " SPREADSHEET_REMEDY

static void get_cell(struct csv_dump *dump, struct row *row,
		     struct bctr_counter *counter)
{
	counter->label = optional_text(row, COLUMN_LABEL);
	if (*row_word(row, COLUMN_CELL))
		counter->cell = row_choice(row, COLUMN_CELL, cell_words,
					   ARRAY_SIZE(cell_words));
	if (*row_word(row, COLUMN_KEY))
		counter->key = get_count(dump, row, COLUMN_KEY);
	else if (counter->label && row->place[COLUMN_KEY] != SIZE_MAX)
		counter->flags |= BCTR_COUNTER_OVERFLOW;
	if (counter->label &&
	    !strcasecmp(row_word(row, COLUMN_WHY), "callback"))
		counter->flags |= BCTR_COUNTER_CALLBACK;
	if (is_bucket(counter->cell) &&
	    !is_bucket_key(counter->cell, counter->key) &&
	    looks_rounded(counter->key))
		refuse_row(row, ROUNDED, counter->key);
}

static struct bctr_counter get_counter(struct csv_dump *dump, struct row *row)
{
	static const char *const statuses[] = { "inexact", "ok", "" };
	struct bctr_counter counter = { .size = sizeof(counter) };

	counter.group = row_text(row, COLUMN_GROUP);
	counter.name = row_text(row, COLUMN_NAME);
	counter.total = get_count(dump, row, COLUMN_TOTAL);
	counter.delta = get_count(dump, row, COLUMN_DELTA);
	if (*row_word(row, COLUMN_STATIC))
		counter.static_count = get_count(dump, row, COLUMN_STATIC);
	if (!row_choice(row, COLUMN_STATUS, statuses, ARRAY_SIZE(statuses)))
		counter.flags = BCTR_COUNTER_INEXACT;
	return counter;
}

static void add_counter(struct csv_dump *dump, struct row *row,
			struct bctr_snapshot *to)
{
	struct bctr_counter counter = get_counter(dump, row);

	get_cell(dump, row, &counter);
	check(row, bctr_snapshot_add_counter(to, &counter));
}

/* The other figures of a summary follow from the buckets. */
static void add_sum(struct csv_dump *dump, struct row *row,
		    struct bctr_snapshot *to)
{
	struct bctr_counter sum;

	if (strcasecmp(row_word(row, COLUMN_LABEL), "sum") != 0)
		return;
	sum = get_counter(dump, row);
	sum.label = BCTR_SUM_LABEL;
	sum.cell = BCTR_CELL_SUM;
	if (sum.total || sum.delta)
		check(row, bctr_snapshot_add_counter(to, &sum));
}

static void add_description(struct csv_dump *dump, struct row *row)
{
	BCTR_SIZED(bctr_description, about,
		   .group = row_text(row, COLUMN_GROUP),
		   .name = row_text(row, COLUMN_NAME),
		   .unit = row_text(row, COLUMN_LABEL),
		   .text = row_text(row, COLUMN_WHY));

	check(row, bctr_snapshot_add_description(dump->snapshot, &about));
}

static void add_usage(struct csv_dump *dump, struct row *row)
{
	dump->cpu_ns = row_optional(row, COLUMN_TOTAL, UINT64_MAX);
	dump->peak_bytes = row_optional(row, COLUMN_VALUE, UINT64_MAX);
}

static void add_event(struct csv_dump *dump, struct row *row,
		      struct bctr_snapshot *to)
{
	struct bctr_event event = { .size = sizeof(event) };

	event.name = row_text(row, COLUMN_NAME);
	event.why = optional_text(row, COLUMN_WHY);
	event.status = row_choice(row, COLUMN_STATUS, status_words,
				  ARRAY_SIZE(status_words));
	if (event.status != BCTR_EVENT_UNAVAILABLE) {
		event.total = get_count(dump, row, COLUMN_TOTAL);
		event.delta = get_count(dump, row, COLUMN_DELTA);
	}
	check(row, bctr_snapshot_add_event(to, &event));
}

static void add_gauge(struct csv_dump *dump, struct row *row)
{
	struct bctr_gauge gauge = { .size = sizeof(gauge) };

	gauge.group = row_text(row, COLUMN_GROUP);
	gauge.name = row_text(row, COLUMN_NAME);
	gauge.value = row_signed(row, COLUMN_VALUE);
	if (*row_word(row, COLUMN_TOTAL))
		set_peak(&gauge, row_signed(row, COLUMN_TOTAL));
	gauge.age_ns = row_optional(row, COLUMN_DELTA, UINT64_MAX);
	watch(dump, row,
	      gauge.value < 0 ? -(uint64_t)gauge.value : (uint64_t)gauge.value);
	check(row, bctr_snapshot_add_gauge(dump->snapshot, &gauge));
}

static void add_note(struct csv_dump *dump, struct row *row)
{
	const char *text = optional_text(row, COLUMN_WHY);

	check(row,
	      bctr_snapshot_add_note(dump->snapshot, row_text(row, COLUMN_NAME),
				     text ?: "(its text is lost)"));
}

/* NULL after a failure. */
static struct bctr_snapshot *get_share(struct csv_dump *dump, struct row *row,
				       bool starts)
{
	struct bctr_thread_info info = { .size = sizeof(info) };
	struct metric_key key = { .group = row_word(row, COLUMN_TID) };
	struct known_thread *thread;

	info.tid = row_number(row, COLUMN_TID, INT32_MAX);
	info.name = key.name = row_text(row, COLUMN_THREAD);
	if (row_optional(row, COLUMN_EXITED, 1))
		info.flags = BCTR_THREAD_INFO_EXITED;
	key.label = info.flags ? "exited" : "";
	thread = by_name_get(&dump->threads, &key, sizeof(*thread));
	if (!thread) {
		row->status = STATUS_FAILED;
		return NULL;
	}
	if (starts || !thread->share)
		check(row, bctr_snapshot_add_thread(dump->snapshot, &info,
						    &thread->share));
	return thread->share;
}

static bool add_data(struct csv_dump *dump, struct row *row, const char *kind)
{
	if (!strcasecmp(kind, "counter"))
		add_counter(dump, row, dump->snapshot);
	else if (!strcasecmp(kind, "event"))
		add_event(dump, row, dump->snapshot);
	else if (!strcasecmp(kind, "gauge"))
		add_gauge(dump, row);
	else if (!strcasecmp(kind, "thread_counter"))
		add_counter(dump, row, get_share(dump, row, false));
	else if (!strcasecmp(kind, "thread_event"))
		add_event(dump, row, get_share(dump, row, false));
	else if (!strcasecmp(kind, "note"))
		add_note(dump, row);
	else
		return false;
	return true;
}

bool csv_dump_add(struct csv_dump *dump, struct row *row)
{
	const char *kind = row_word(row, COLUMN_KIND);

	if (add_data(dump, row, kind))
		dump->rows_found++;
	else if (!strcasecmp(kind, "summary"))
		add_sum(dump, row, dump->snapshot);
	else if (!strcasecmp(kind, "thread_summary"))
		add_sum(dump, row, get_share(dump, row, false));
	else if (!strcasecmp(kind, "thread_start"))
		get_share(dump, row, true);
	else if (!strcasecmp(kind, "description"))
		add_description(dump, row);
	else if (!strcasecmp(kind, "usage"))
		add_usage(dump, row);
	else if (!strcasecmp(kind, "rows"))
		dump->rows_written =
			row_optional(row, COLUMN_VALUE, UINT64_MAX);
	else if (!strcasecmp(kind, "refused"))
		dump->refused = row_number(row, COLUMN_VALUE, UINT64_MAX);
	else if (!strcasecmp(kind, "round"))
		dump->round_written = row_number(row, COLUMN_VALUE, UINT64_MAX);
	else if (!*kind)
		refuse_row(row, "the row has no kind");
	else
		return !strcasecmp(kind, "empty");
	return true;
}

void csv_dump_begin(struct csv_dump *dump, struct row *row,
		    const struct bctr_snapshot_info *info)
{
	dump->first_line = row->record.line;
	check(row, bctr_snapshot_new(info, &dump->snapshot));
}

static int complete_info(struct csv_dump *dump)
{
	struct bctr_snapshot_info info =
		*bctr_snapshot_get_info(dump->snapshot);

	info.refused = dump->refused;
	info.cpu_ns = dump->cpu_ns;
	info.peak_bytes = dump->peak_bytes;
	return replace_info(&dump->snapshot, &info);
}

/* What is left of it stays, but passes no threshold. */
static int note_lost_rows(struct csv_dump *dump, const struct row *row)
{
	char text[160];

	snprintf(
		text, sizeof(text),
		"a CSV dump has %" PRIu64 " of the %" PRIu64
		" rows that it was written with: the file was cut off, or rows were deleted",
		dump->rows_found, dump->rows_written);
	report_at(row->file, dump->first_line, "warning: %s", text);
	return bctr_snapshot_add_note(dump->snapshot, BCTR_NOTE_MISSING, text);
}

struct bctr_snapshot *csv_dump_finish(struct csv_dump *dump, struct row *row)
{
	struct bctr_snapshot *snapshot = NULL;

	if (dump->round_found > dump->round_written && dump->round_written)
		row->status = fail_at(
			row->file, dump->round_line,
			"this dump has more numbers with only zeros after their 15th digit than it was written with: a spreadsheet rounded some; " SPREADSHEET_REMEDY);
	else if (dump->round_found > dump->round_written)
		row->status = fail_at(row->file, dump->round_line, ROUNDED,
				      dump->round_example);
	else if (dump->refused || dump->cpu_ns || dump->peak_bytes)
		check(row, complete_info(dump));
	if (!row->status && dump->rows_found < dump->rows_written)
		check(row, note_lost_rows(dump, row));
	if (!row->status) {
		snapshot = dump->snapshot;
		dump->snapshot = NULL;
	}
	csv_dump_clear(dump);
	return snapshot;
}

void csv_dump_clear(struct csv_dump *dump)
{
	bctr_snapshot_free(dump->snapshot);
	by_name_clear(&dump->threads);
	*dump = (struct csv_dump){ 0 };
}
