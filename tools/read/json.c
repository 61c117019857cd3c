// SPDX-License-Identifier: MIT
#include "tools/read/json.h"
#include "tools/common/shortage.h"
#include "tools/read/words.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <json-c/json.h>
#include <stdlib.h>
#include <string.h>

/* The newest of each. Every one before it must open too. */
#define DUMP_SCHEMA 1
#define PROFILE_SCHEMA 1

/* It keeps its first error, so that a run of fields is checked once. */
struct dump {
	const char *file;
	uint64_t line; /* where it starts */
	bool has_huge_number;
	enum status status;
};

#define refuse(dump, ...)          \
	((dump)->status =          \
		 (dump)->status ?: \
			 fail_at((dump)->file, (dump)->line, __VA_ARGS__))

enum need {
	OPTIONAL,
	REQUIRED
};

const char *reason_name(enum bctr_reason reason)
{
	return reason_words[reason];
}

static json_object *get(struct dump *dump, json_object *object, const char *key,
			json_type type, enum need need)
{
	json_object *value = json_object_object_get(object, key);

	if (json_object_is_type(value, type))
		return value;
	if (value)
		refuse(dump, "\"%s\" must be of type %s, and is %.40s", key,
		       type == json_type_int ? "integer" :
					       json_type_to_name(type),
		       json_object_to_json_string(value));
	else if (need == REQUIRED)
		refuse(dump, "\"%s\" is missing from %.80s", key,
		       json_object_to_json_string(object));
	return NULL;
}

static uint64_t get_unsigned(struct dump *dump, json_object *object,
			     const char *key, uint64_t max, enum need need)
{
	json_object *value = get(dump, object, key, json_type_int, need);
	uint64_t number = json_object_get_uint64(value);

	if (json_object_get_int64(value) < 0 || number > max ||
	    (number == UINT64_MAX && dump->has_huge_number))
		refuse(dump, "\"%s\" is not from 0 to %" PRIu64, key, max);
	return number;
}

static uint64_t get_count(struct dump *dump, json_object *object,
			  const char *key, enum need need)
{
	return get_unsigned(dump, object, key, UINT64_MAX, need);
}

static int64_t get_signed(struct dump *dump, json_object *object,
			  const char *key)
{
	json_object *value = get(dump, object, key, json_type_int, REQUIRED);
	int64_t number = json_object_get_int64(value);

	if (json_object_get_uint64(value) > INT64_MAX ||
	    (number == INT64_MIN && dump->has_huge_number))
		refuse(dump, "\"%s\" is not from -2^63 to 2^63 - 1", key);
	return number;
}

static const char *get_text(struct dump *dump, json_object *object,
			    const char *key, enum need need)
{
	json_object *value = get(dump, object, key, json_type_string, need);
	const char *text = json_object_get_string(value);

	if (text && strlen(text) != (size_t)json_object_get_string_len(value))
		refuse(dump, "\"%s\" holds a NUL", key);
	return text;
}

static uint32_t get_flag(struct dump *dump, json_object *object,
			 const char *key, uint32_t flag)
{
	return json_object_get_boolean(
		       get(dump, object, key, json_type_boolean, OPTIONAL)) ?
		       flag :
		       0;
}

static size_t get_choice(struct dump *dump, json_object *object,
			 const char *key, const char *const *choices, size_t n)
{
	const char *text = get_text(dump, object, key, REQUIRED);

	for (size_t i = 0; text && i < n; i++)
		if (!strcmp(text, choices[i]))
			return i;
	if (text)
		refuse(dump, "\"%.40s\" is not a known %s", text, key);
	return 0;
}

static void check(struct dump *dump, int err)
{
	if (err)
		refuse(dump, "%s", bctr_last_error());
}

static void add_each(struct dump *dump, json_object *object, const char *key,
		     enum need need, struct bctr_snapshot *snapshot,
		     void (*add)(struct dump *, json_object *,
				 struct bctr_snapshot *))
{
	json_object *array = get(dump, object, key, json_type_array, need);
	size_t n = array ? json_object_array_length(array) : 0;

	for (size_t i = 0; i < n && !dump->status; i++)
		add(dump, json_object_array_get_idx(array, i), snapshot);
}

static void add_counter(struct dump *dump, json_object *object,
			struct bctr_snapshot *snapshot)
{
	struct bctr_counter counter = { .size = sizeof(counter) };

	counter.group = get_text(dump, object, "group", REQUIRED);
	counter.name = get_text(dump, object, "name", REQUIRED);
	counter.label = get_text(dump, object, "label", OPTIONAL);
	counter.total = get_count(dump, object, "total", REQUIRED);
	counter.delta = get_count(dump, object, "delta", REQUIRED);
	counter.static_count = get_count(dump, object, "static", OPTIONAL);
	counter.flags = get_flag(dump, object, "inexact", BCTR_COUNTER_INEXACT);
	counter.flags |=
		get_flag(dump, object, "overflow", BCTR_COUNTER_OVERFLOW);
	counter.key = get_count(dump, object, "key", OPTIONAL);
	if (json_object_object_get(object, "cell"))
		counter.cell = get_choice(dump, object, "cell", cell_words,
					  ARRAY_SIZE(cell_words));
	check(dump, bctr_snapshot_add_counter(snapshot, &counter));
}

static void add_gauge(struct dump *dump, json_object *object,
		      struct bctr_snapshot *snapshot)
{
	struct bctr_gauge gauge = { .size = sizeof(gauge) };

	gauge.group = get_text(dump, object, "group", REQUIRED);
	gauge.name = get_text(dump, object, "name", REQUIRED);
	gauge.value = get_signed(dump, object, "value");
	check(dump, bctr_snapshot_add_gauge(snapshot, &gauge));
}

static void add_event(struct dump *dump, json_object *object,
		      struct bctr_snapshot *snapshot)
{
	struct bctr_event event = { .size = sizeof(event) };

	event.name = get_text(dump, object, "name", REQUIRED);
	event.why = get_text(dump, object, "why", OPTIONAL);
	event.status = get_choice(dump, object, "status", status_words,
				  ARRAY_SIZE(status_words));
	if (event.status != BCTR_EVENT_UNAVAILABLE) {
		event.total = get_count(dump, object, "total", REQUIRED);
		event.delta = get_count(dump, object, "delta", REQUIRED);
	}
	check(dump, bctr_snapshot_add_event(snapshot, &event));
}

static void add_thread(struct dump *dump, json_object *object,
		       struct bctr_snapshot *snapshot)
{
	struct bctr_thread_info thread = { .size = sizeof(thread) };
	struct bctr_snapshot *share;

	thread.tid = get_unsigned(dump, object, "tid", INT32_MAX, REQUIRED);
	thread.name = get_text(dump, object, "name", OPTIONAL);
	thread.flags =
		get_flag(dump, object, "exited", BCTR_THREAD_INFO_EXITED);
	check(dump, bctr_snapshot_add_thread(snapshot, &thread, &share));
	add_each(dump, object, "counters", OPTIONAL, share, add_counter);
	add_each(dump, object, "events", OPTIONAL, share, add_event);
}

static void check_schema(struct dump *dump, json_object *object,
			 const char *what, unsigned int newest)
{
	uint64_t schema;

	if (!json_object_object_get(object, "schema"))
		refuse(dump, "not a benchctr %s: it has no \"schema\"", what);
	schema = get_count(dump, object, "schema", REQUIRED);
	if (!schema || schema > newest)
		refuse(dump,
		       "the %s has schema %" PRIu64
		       ", and this benchctr reads schema %u%s",
		       what, schema, newest,
		       schema ? "; it takes a newer one" : "");
}

static struct bctr_snapshot *build(struct dump *dump, json_object *object)
{
	struct bctr_snapshot_info info = { .size = sizeof(info) };
	struct bctr_snapshot *snapshot;

	check_schema(dump, object, "dump", DUMP_SCHEMA);
	info.seq = get_count(dump, object, "seq", OPTIONAL);
	info.reason = get_choice(dump, object, "reason", reason_words,
				 ARRAY_SIZE(reason_words));
	info.window = get_text(dump, object, "window", OPTIONAL);
	info.pid = get_unsigned(dump, object, "pid", INT32_MAX, OPTIONAL);
	info.process = get_text(dump, object, "process", OPTIONAL);
	info.time_ms = get_count(dump, object, "time_ms", OPTIONAL);
	info.elapsed_ns = get_count(dump, object, "elapsed_ns", OPTIONAL);
	info.interval_ns = get_count(dump, object, "interval_ns", OPTIONAL);
	info.refused = get_count(dump, object, "refused", OPTIONAL);
	check(dump, bctr_snapshot_new(&info, &snapshot));

	add_each(dump, object, "counters", REQUIRED, snapshot, add_counter);
	add_each(dump, object, "gauges", OPTIONAL, snapshot, add_gauge);
	add_each(dump, object, "events", OPTIONAL, snapshot, add_event);
	add_each(dump, object, "threads", OPTIONAL, snapshot, add_thread);
	if (!dump->status)
		return snapshot;
	bctr_snapshot_free(snapshot);
	return NULL;
}

/* json-c turns an integer past 64 bits into the nearest one, and says nothing.
 */
static bool has_huge_number(char *text)
{
	bool quoted = false;

	while (*text) {
		if (quoted || !isdigit((unsigned char)text[*text == '-'])) {
			quoted ^= *text == '"';
			text += text[0] == '\\' && text[1] ? 2 : 1;
			continue;
		}
		errno = 0;
		if (*text == '-')
			(void)strtoll(text, &text, 10);
		else
			(void)strtoull(text, &text, 10);
		if (errno == ERANGE)
			return true;
	}
	return false;
}

/* No name holds this, as its quotes would be escaped. */
#define DUMP_START "{\"schema\":"

/* Where another dump starts in the line, as after a crash; or its length. */
static size_t find_restart(const struct lines *lines, bool is_first_line)
{
	const char *text = lines->text, *found;

	if (is_first_line)
		text += strspn(text, " \t") + 1;
	else if (!strncmp(text, "{\"", 2) && strstr(text, "\"schema\":"))
		return 0;
	found = strstr(text, DUMP_START);
	return found ? (size_t)(found - lines->text) : lines->length;
}

/* Parses the start of the line, and leaves the rest to be read again. */
static json_object *feed(struct dump *dump, struct lines *lines,
			 json_tokener *tokener, size_t length)
{
	char next = lines->text[length];
	json_object *object;

	lines->text[length] = '\0';
	dump->has_huge_number |= has_huge_number(lines->text);
	errno = 0;
	object = json_tokener_parse_ex(tokener, lines->text, length);
	if (ran_out_of_memory(8 * length)) {
		refuse(dump, "out of memory");
		json_object_put(object);
		object = NULL;
	}
	lines->text[length] = next;
	lines->length -= length;
	memmove(lines->text, lines->text + length, lines->length + 1);
	lines->again = lines->length;
	return object;
}

/*
 * A dump that jq has spread over many lines is still one dump. One that is cut
 * off gives no object.
 */
static enum read_result parse(struct dump *dump, struct lines *lines,
			      json_tokener *tokener, json_object **object)
{
	enum read_result result = READ_OK;

	for (; result == READ_OK; result = lines_next(lines)) {
		enum json_tokener_error error;

		*object =
			feed(dump, lines, tokener,
			     find_restart(lines, lines->number == dump->line));
		if (*object)
			return READ_OK;
		if (dump->status)
			return READ_FAILED;
		error = json_tokener_get_error(tokener);
		if (error != json_tokener_continue) {
			refuse(dump,
			       "the dump is damaged: %s, at line %" PRIu64
			       ", column %zu",
			       json_tokener_error_desc(error), lines->number,
			       json_tokener_get_parse_end(tokener) + 1);
			return READ_FAILED;
		}
		if (lines->again)
			break;
	}
	if (result != READ_FAILED)
		lines_skip_dump(lines, dump->line, result == READ_END);
	return result;
}

static bool is_profile(json_object *object)
{
	return json_object_object_get(object, "functions") &&
	       !json_object_object_get(object, "counters");
}

static void pass_profile(struct dump *dump, json_object *object,
			 const struct profile_hook *hook)
{
	if (!hook || !hook->call)
		refuse(dump,
		       "this is a JIT profile, not a dump; benchctr report --format html shows it");
	else if (json_object_object_get(object, "schema"))
		check_schema(dump, object, "profile", PROFILE_SCHEMA);
	if (hook && !dump->status)
		dump->status = hook->call(hook->context, object, dump->file,
					  dump->line);
}

static enum read_result read_one(struct lines *lines,
				 const struct profile_hook *hook,
				 struct bctr_snapshot **snapshot)
{
	enum read_result result = lines_next(lines);
	struct dump dump = { .file = lines->name, .line = lines->number };
	json_object *object = NULL;
	json_tokener *tokener;

	*snapshot = NULL;
	if (result != READ_OK)
		return result;
	if (lines->text[strspn(lines->text, " \t")] != '{') {
		refuse(&dump,
		       "not a JSON dump, such as BENCHCTR_FORMAT=json writes: it starts \"%.20s\"",
		       lines->text);
		return READ_FAILED;
	}
	tokener = json_tokener_new();
	if (!tokener) {
		refuse(&dump, "out of memory");
		return READ_FAILED;
	}
	json_tokener_set_flags(tokener, JSON_TOKENER_STRICT);
	result = parse(&dump, lines, tokener, &object);
	if (object && is_profile(object))
		pass_profile(&dump, object, hook);
	else if (object)
		*snapshot = build(&dump, object);
	json_object_put(object);
	json_tokener_free(tokener);
	return dump.status ? READ_FAILED : result;
}

enum read_result read_json_object(struct lines *lines,
				  const struct profile_hook *hook,
				  struct bctr_snapshot **snapshot)
{
	enum read_result result;
	uint64_t cut_before;

	do {
		cut_before = lines->cut_dumps;
		result = read_one(lines, hook, snapshot);
	} while (result == READ_OK && lines->cut_dumps > cut_before);
	return result;
}

enum read_result read_json_dump(struct lines *lines,
				struct bctr_snapshot **snapshot)
{
	return read_json_object(lines, NULL, snapshot);
}
