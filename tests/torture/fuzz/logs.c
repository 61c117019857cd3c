// SPDX-License-Identifier: MIT
/* The log of the collector simulator. */
#include "tests/torture/fuzz/fuzz.h"
#include "tools/model/gclog.h"

#define COUNTERS_IN_A_RECORD (3 + 6 * (GCLOG_TYPES + 1))

static void check_record(const struct bctr_snapshot *record,
			 const struct bctr_snapshot *previous, uint64_t *digest)
{
	const struct bctr_counter *now, *before;
	size_t n = 0;

	for (; (now = bctr_snapshot_counter(record, n)); n++) {
		before = previous ?
				 bctr_snapshot_find_cell(previous, now->group,
							 now->name,
							 now->label) :
				 NULL;
		REQUIRE(now->total ==
			now->delta + (before ? before->total : 0));
		REQUIRE(now->total <= INT64_MAX);
		*digest = *digest * 31 + now->delta + 1;
	}
	REQUIRE(n == COUNTERS_IN_A_RECORD);
}

/* Gives a digest of the records, which is 0 if there is none. */
static uint64_t read_log(const char *path)
{
	struct bctr_snapshot *record, *previous = NULL;
	struct gclog log = { 0 };
	enum read_result result;
	uint64_t digest = 0;
	struct lines lines;

	last_report[0] = '\0';
	REQUIRE(!lines_open(&lines, path, GCLOG_MAX_LINE));
	while ((result = read_gclog_record(&log, &lines, &record)) == READ_OK) {
		check_record(record, previous, &digest);
		bctr_snapshot_free(previous);
		previous = record;
	}
	REQUIRE(!record && (result == READ_END || last_report[0]));
	REQUIRE(is_plain_text(last_report));
	bctr_snapshot_free(previous);
	lines_close(&lines);
	return digest;
}

static const char *saved_with_crlf(const struct input *input)
{
	char *text = malloc(2 * input->size), *end = text;
	const char *path;

	for (size_t i = 0; i < input->size; i++) {
		if (input->data[i] == '\n')
			*end++ = '\r';
		*end++ = input->data[i];
	}
	path = as_file(FILE_OTHER, text, end - text);
	free(text);
	return path;
}

void fuzz_logs(struct input *input)
{
	const char *path = as_file(FILE_INPUT, input->data, input->size);
	uint64_t digest = read_log(path);
	char *json;

	if (!digest)
		return;
	REQUIRE(read_log(saved_with_crlf(input)) == digest);
	/* Loading the model takes far longer than all of the above. */
	if (choose(input, 32))
		return;
	json = RUN(model, "--from=gclog", "--format=json", "gc", path);
	REQUIRE(!json || is_json_lines(json));
	free(json);
}
