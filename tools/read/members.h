/* SPDX-License-Identifier: MIT */
/* Takes values out of packed JSON, and checks their types and ranges. */
#ifndef TOOLS_READ_MEMBERS_H
#define TOOLS_READ_MEMBERS_H

#include "tools/read/packed.h"

/* A dump or a profile. It keeps its first error, to be checked once. */
struct document {
	const char *file;
	uint64_t line; /* where it starts */
	enum status status;
};

#define refuse_json(document, ...)                                           \
	((document)->status = (document)->status ?:                          \
						   fail_at((document)->file, \
							   (document)->line, __VA_ARGS__))

/* Of a key that comes twice the last counts, and null is the same as none. */
struct members {
	struct document *document;
	const struct json *object;
	const struct json *of[UNKNOWN_KEY + 1];
};

enum need {
	OPTIONAL,
	REQUIRED
};

/* What an array or an object holds, after `item` or from the start. */
const struct json *json_next(const struct json *all, const struct json *item);

#define for_each_item(item, all) \
	for (const struct json *(item) = NULL; ((item) = json_next(all, item));)

/* What is not an object has none. */
void find_members(struct members *members, struct document *document,
		  const struct json *object);

/* These give NULL or 0 for what is missing or wrong. */
const struct json *get_member(const struct members *members, enum json_key key,
			      enum need need);
const char *get_text(const struct members *members, enum json_key key,
		     enum need need);
uint64_t get_unsigned(const struct members *members, enum json_key key,
		      uint64_t max, enum need need);
int64_t get_signed(const struct members *members, enum json_key key);
bool get_boolean(const struct members *members, enum json_key key,
		 enum need need);
size_t get_choice(const struct members *members, enum json_key key,
		  const char *const *choices, size_t n);

#endif
