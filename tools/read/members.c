// SPDX-License-Identifier: MIT
#include "tools/read/members.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static inline const struct json *after(const struct json *value)
{
	size_t size;

	if (value->type >= JSON_ARRAY)
		memcpy(&size, value->text, sizeof(size));
	else
		size = value->short_size ?: strlen(value->text) + 1;
	return (const struct json *)(value->text + size);
}

const struct json *json_next(const struct json *all, const struct json *item)
{
	if (!all)
		return NULL;
	item = item ? after(item) : (const void *)(all->text + sizeof(size_t));
	return item < after(all) ? item : NULL;
}

void find_members(struct members *members, struct document *document,
		  const struct json *object)
{
	*members = (struct members){ .document = document, .object = object };
	if (object->type != JSON_OBJECT)
		return;
	for (const struct json *item = json_next(object, NULL),
			       *end = after(object);
	     item && item < end; item = after(item))
		members->of[item->key] = item->type == JSON_NULL ? NULL : item;
}

static const char *shown(const struct json *value)
{
	return value->type == JSON_OBJECT ? "an object" :
	       value->type == JSON_ARRAY  ? "an array" :
					    value->text;
}

const struct json *get_member(const struct members *members, enum json_key key,
			      enum need need)
{
	static const char *const types[] = {
		[JSON_BOOLEAN] = "boolean", [JSON_INTEGER] = "integer",
		[JSON_NUMBER] = "number",   [JSON_STRING] = "string",
		[JSON_ARRAY] = "array",
	};
	const struct json *value = members->of[key];
	const struct json *name = members->of[KEY_name];
	enum json_type type = known_keys[key].type;
	const char *quote;

	if (value && (value->type == type ||
		      (value->type == JSON_INTEGER && type == JSON_NUMBER)))
		return value;
	quote = value && value->type == JSON_STRING ? "\"" : "";
	if (value)
		refuse_json(members->document,
			    "\"%s\" must be of type %s, and is %s%.40s%s",
			    known_keys[key].name, types[type], quote,
			    shown(value), quote);
	else if (need == REQUIRED)
		refuse_json(members->document, "\"%s\" is missing from %s%.80s",
			    known_keys[key].name,
			    name ? "the object named " : "",
			    shown(name ?: members->object));
	return NULL;
}

const char *get_text(const struct members *members, enum json_key key,
		     enum need need)
{
	const struct json *value = get_member(members, key, need);

	if (value && value->holds_nul)
		refuse_json(members->document, "\"%s\" holds a NUL",
			    known_keys[key].name);
	return value ? value->text : NULL;
}

uint64_t get_unsigned(const struct members *members, enum json_key key,
		      uint64_t max, enum need need)
{
	const char *text = get_text(members, key, need);
	uint64_t number = 0;
	bool too_large = false;

	if (!text)
		return 0;
	for (const char *digit = text + (*text == '-'); *digit; digit++)
		too_large |=
			__builtin_mul_overflow(number, 10, &number) ||
			__builtin_add_overflow(number, *digit - '0', &number);
	if (too_large || number > (*text == '-' ? 0 : max))
		refuse_json(members->document,
			    "\"%s\" is not from 0 to %" PRIu64,
			    known_keys[key].name, max);
	return number;
}

int64_t get_signed(const struct members *members, enum json_key key)
{
	const char *text = get_text(members, key, REQUIRED);
	int64_t number;

	errno = 0;
	number = strtoll(text ?: "0", NULL, 10);
	if (errno)
		refuse_json(members->document,
			    "\"%s\" is not from -2^63 to 2^63 - 1",
			    known_keys[key].name);
	return number;
}

bool get_boolean(const struct members *members, enum json_key key,
		 enum need need)
{
	return *(get_text(members, key, need) ?: "") == 't';
}

size_t get_choice(const struct members *members, enum json_key key,
		  const char *const *choices, size_t n)
{
	const char *text = get_text(members, key, REQUIRED);

	for (size_t i = 0; text && i < n; i++)
		if (!strcmp(text, choices[i]))
			return i;
	if (text)
		refuse_json(members->document, "\"%.40s\" is not a known %s",
			    text, known_keys[key].name);
	return 0;
}
