// SPDX-License-Identifier: MIT
#include "tools/read/json.h"
#include "tools/common/metric.h"
#include "tools/common/words.h"
#include "tools/read/members.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* The newest of each. Every one before it must open too. */
#define DUMP_SCHEMA 1
#define PROFILE_SCHEMA 1

static uint64_t get_count(const struct members *from, enum json_key key,
			  enum need need)
{
	return get_unsigned(from, key, UINT64_MAX, need);
}

static void check(const struct members *from, int err)
{
	if (err)
		refuse_json(from->document, "%s", bctr_last_error());
}

static void add_each(const struct members *from, enum json_key key,
		     enum need need, struct bctr_snapshot *to,
		     void (*add)(const struct members *,
				 struct bctr_snapshot *))
{
	const struct json *array = get_member(from, key, need);
	struct members members;

	for_each_item(item, array) {
		if (from->document->status)
			return;
		find_members(&members, from->document, item);
		add(&members, to);
	}
}

static void describe(const struct members *from, struct bctr_snapshot *to)
{
	struct bctr_description about = { .size = sizeof(about) };

	if (!from->of[KEY_unit] && !from->of[KEY_description])
		return;
	about.group = get_text(from, KEY_group, REQUIRED);
	about.name = get_text(from, KEY_name, REQUIRED);
	about.unit = get_text(from, KEY_unit, OPTIONAL);
	about.text = get_text(from, KEY_description, OPTIONAL);
	check(from, bctr_snapshot_add_description(to, &about));
}

/* Its other figures follow from the buckets. */
static void add_sum(const struct members *from, struct bctr_snapshot *to)
{
	BCTR_SIZED(bctr_counter, sum, .label = BCTR_SUM_LABEL,
		   .cell = BCTR_CELL_SUM);

	sum.group = get_text(from, KEY_group, REQUIRED);
	sum.name = get_text(from, KEY_name, REQUIRED);
	sum.total = get_count(from, KEY_sum, OPTIONAL);
	sum.delta = get_count(from, KEY_delta_sum, OPTIONAL);
	if (get_boolean(from, KEY_inexact, OPTIONAL))
		sum.flags = BCTR_COUNTER_INEXACT;
	if (sum.total || sum.delta)
		check(from, bctr_snapshot_add_counter(to, &sum));
}

static void add_counter(const struct members *from, struct bctr_snapshot *to)
{
	struct bctr_counter counter = { .size = sizeof(counter) };

	counter.group = get_text(from, KEY_group, REQUIRED);
	counter.name = get_text(from, KEY_name, REQUIRED);
	counter.label = get_text(from, KEY_label, OPTIONAL);
	counter.total = get_count(from, KEY_total, REQUIRED);
	counter.delta = get_count(from, KEY_delta, REQUIRED);
	counter.static_count = get_count(from, KEY_static, OPTIONAL);
	if (get_boolean(from, KEY_inexact, OPTIONAL))
		counter.flags |= BCTR_COUNTER_INEXACT;
	if (get_boolean(from, KEY_overflow, OPTIONAL))
		counter.flags |= BCTR_COUNTER_OVERFLOW;
	if (get_boolean(from, KEY_callback, OPTIONAL))
		counter.flags |= BCTR_COUNTER_CALLBACK;
	counter.key = get_count(from, KEY_key, OPTIONAL);
	counter.file = get_text(from, KEY_file, OPTIONAL);
	counter.line = get_unsigned(from, KEY_line, UINT32_MAX, OPTIONAL);
	counter.code = get_count(from, KEY_code, OPTIONAL);
	counter.code_size =
		get_unsigned(from, KEY_code_size, UINT32_MAX, OPTIONAL);
	if (from->of[KEY_cell])
		counter.cell = get_choice(from, KEY_cell, cell_words,
					  ARRAY_SIZE(cell_words));
	check(from, bctr_snapshot_add_counter(to, &counter));
	describe(from, to);
}

static void add_gauge(const struct members *from, struct bctr_snapshot *to)
{
	struct bctr_gauge gauge = { .size = sizeof(gauge) };

	gauge.group = get_text(from, KEY_group, REQUIRED);
	gauge.name = get_text(from, KEY_name, REQUIRED);
	gauge.value = get_signed(from, KEY_value);
	if (from->of[KEY_peak])
		set_peak(&gauge, get_signed(from, KEY_peak));
	gauge.age_ns = get_count(from, KEY_age_ns, OPTIONAL);
	check(from, bctr_snapshot_add_gauge(to, &gauge));
	describe(from, to);
}

static void add_event(const struct members *from, struct bctr_snapshot *to)
{
	struct bctr_event event = { .size = sizeof(event) };

	event.name = get_text(from, KEY_name, REQUIRED);
	event.why = get_text(from, KEY_why, OPTIONAL);
	event.status = get_choice(from, KEY_status, status_words,
				  ARRAY_SIZE(status_words));
	if (event.status != BCTR_EVENT_UNAVAILABLE) {
		event.total = get_count(from, KEY_total, REQUIRED);
		event.delta = get_count(from, KEY_delta, REQUIRED);
	}
	check(from, bctr_snapshot_add_event(to, &event));
}

static void add_note(const struct members *from, struct bctr_snapshot *to)
{
	const char *name = get_text(from, KEY_name, REQUIRED);
	const char *text = get_text(from, KEY_text, REQUIRED);

	check(from, bctr_snapshot_add_note(to, name, text));
}

static void add_thread(const struct members *from, struct bctr_snapshot *to)
{
	struct bctr_thread_info thread = { .size = sizeof(thread) };
	struct bctr_snapshot *share;

	thread.tid = get_unsigned(from, KEY_tid, INT32_MAX, REQUIRED);
	thread.name = get_text(from, KEY_name, OPTIONAL);
	if (get_boolean(from, KEY_exited, OPTIONAL))
		thread.flags = BCTR_THREAD_INFO_EXITED;
	check(from, bctr_snapshot_add_thread(to, &thread, &share));
	add_each(from, KEY_counters, OPTIONAL, share, add_counter);
	add_each(from, KEY_distributions, OPTIONAL, share, add_sum);
	add_each(from, KEY_events, OPTIONAL, share, add_event);
}

static void add_scope(const struct members *from, struct bctr_snapshot *to)
{
	struct bctr_scope_info scope = { .size = sizeof(scope) };
	struct bctr_snapshot *share;

	scope.group = get_text(from, KEY_group, REQUIRED);
	scope.name = get_text(from, KEY_name, REQUIRED);
	scope.id = get_count(from, KEY_id, REQUIRED);
	scope.parent = get_count(from, KEY_parent, OPTIONAL);
	scope.file = get_text(from, KEY_file, OPTIONAL);
	scope.line = get_unsigned(from, KEY_line, UINT32_MAX, OPTIONAL);
	scope.code = get_count(from, KEY_code, OPTIONAL);
	scope.code_size = get_count(from, KEY_code_size, OPTIONAL);
	if (get_boolean(from, KEY_released, OPTIONAL))
		scope.flags = BCTR_SCOPE_INFO_RELEASED;
	check(from, bctr_snapshot_add_scope(to, &scope, &share));
	add_each(from, KEY_counters, OPTIONAL, share, add_counter);
}

static void check_schema(const struct members *from, const char *what,
			 unsigned int newest)
{
	uint64_t schema;

	if (!from->of[KEY_schema])
		refuse_json(from->document,
			    "not a benchctr %s: it has no \"schema\"", what);
	schema = get_count(from, KEY_schema, REQUIRED);
	if (!schema || schema > newest)
		refuse_json(from->document,
			    "the %s has schema %" PRIu64
			    ", and this benchctr reads schema %u%s",
			    what, schema, newest,
			    schema ? "; it takes a newer one" : "");
}

static struct bctr_snapshot *build(const struct members *from)
{
	struct bctr_snapshot_info info = { .size = sizeof(info) };
	struct bctr_snapshot *snapshot;

	check_schema(from, "dump", DUMP_SCHEMA);
	info.seq = get_count(from, KEY_seq, OPTIONAL);
	info.reason = get_choice(from, KEY_reason, reason_words,
				 ARRAY_SIZE(reason_words));
	info.window = get_text(from, KEY_window, OPTIONAL);
	info.pid = get_unsigned(from, KEY_pid, INT32_MAX, OPTIONAL);
	info.process = get_text(from, KEY_process, OPTIONAL);
	info.time_ms = get_count(from, KEY_time_ms, OPTIONAL);
	info.elapsed_ns = get_count(from, KEY_elapsed_ns, OPTIONAL);
	info.interval_ns = get_count(from, KEY_interval_ns, OPTIONAL);
	info.refused = get_count(from, KEY_refused, OPTIONAL);
	info.cpu_ns = get_count(from, KEY_cpu_ns, OPTIONAL);
	info.peak_bytes = get_count(from, KEY_peak_bytes, OPTIONAL);
	check(from, bctr_snapshot_new(&info, &snapshot));

	add_each(from, KEY_counters, REQUIRED, snapshot, add_counter);
	add_each(from, KEY_distributions, OPTIONAL, snapshot, add_sum);
	add_each(from, KEY_gauges, OPTIONAL, snapshot, add_gauge);
	add_each(from, KEY_events, OPTIONAL, snapshot, add_event);
	add_each(from, KEY_notes, OPTIONAL, snapshot, add_note);
	add_each(from, KEY_threads, OPTIONAL, snapshot, add_thread);
	add_each(from, KEY_scopes, OPTIONAL, snapshot, add_scope);
	if (!from->document->status)
		return snapshot;
	bctr_snapshot_free(snapshot);
	return NULL;
}

static void pass_profile(const struct members *profile,
			 const struct profile_hook *hook)
{
	if (!hook || !hook->call)
		refuse_json(
			profile->document,
			"this is a JIT profile, not a dump; benchctr report --format html shows it");
	else if (profile->of[KEY_schema])
		check_schema(profile, "profile", PROFILE_SCHEMA);
	if (hook && !profile->document->status)
		hook->call(hook->context, profile);
}

enum read_result read_json(struct lines *lines, const struct profile_hook *hook,
			   struct bctr_snapshot **snapshot)
{
	struct document document = { .file = lines->name };
	struct json *object = NULL;
	struct members members;

	*snapshot = NULL;
	while (!object) {
		enum read_result result = lines_next(lines);

		if (result != READ_OK)
			return result;
		document.line = lines->number;
		if (lines->text[strspn(lines->text, " \t")] != '{') {
			refuse_json(
				&document,
				"not a JSON dump, such as BENCHCTR_FORMAT=json writes: it starts \"%.20s\"",
				lines->text);
			return READ_FAILED;
		}
		result = json_pack(lines, &object);
		if (result != READ_OK)
			return result;
	}
	find_members(&members, &document, object);
	if (members.of[KEY_functions] && !members.of[KEY_counters])
		pass_profile(&members, hook);
	else
		*snapshot = build(&members);
	free(object);
	return document.status ? READ_FAILED : READ_OK;
}
