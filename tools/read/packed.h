/* SPDX-License-Identifier: MIT */
/*
 * One JSON object, packed into less room than its text: a key is one byte, and
 * there is no punctuation. It is kept until its end since keys come in any
 * order, and a snapshot can take counters only once its times are known.
 */
#ifndef TOOLS_READ_PACKED_H
#define TOOLS_READ_PACKED_H

#include "tools/read/lines.h"

enum json_type {
	JSON_NULL,
	JSON_BOOLEAN,
	JSON_INTEGER,
	JSON_NUMBER,
	JSON_STRING,
	JSON_ARRAY,
	JSON_OBJECT,
};

/* Every key of dumps and then of profiles, with its type. Common ones first. */
/* clang-format off */
#define FOR_EACH_KEY(X) \
	X(group, STRING) X(name, STRING) X(total, INTEGER) X(delta, INTEGER) \
	X(static, INTEGER) X(label, STRING) X(cell, STRING) X(key, INTEGER) \
	X(inexact, BOOLEAN) X(overflow, BOOLEAN) X(callback, BOOLEAN) \
	X(value, INTEGER) \
	X(status, STRING) X(why, STRING) X(tid, INTEGER) X(exited, BOOLEAN) \
	X(schema, INTEGER) X(seq, INTEGER) X(reason, STRING) X(window, STRING) \
	X(pid, INTEGER) X(process, STRING) X(time_ms, INTEGER) \
	X(elapsed_ns, INTEGER) X(interval_ns, INTEGER) X(refused, INTEGER) \
	X(counters, ARRAY) X(gauges, ARRAY) X(events, ARRAY) X(threads, ARRAY) \
	X(peak, INTEGER) X(age_ns, INTEGER) X(notes, ARRAY) X(text, STRING) \
	X(scopes, ARRAY) X(id, INTEGER) X(parent, INTEGER) X(released, BOOLEAN) \
	X(file, STRING) X(line, INTEGER) X(code, INTEGER) X(code_size, INTEGER) \
	X(unit, STRING) X(description, STRING) X(distributions, ARRAY) \
	X(sum, INTEGER) X(delta_sum, INTEGER) X(cpu_ns, INTEGER) \
	X(peak_bytes, INTEGER) \
	\
	X(program, STRING) X(mode, STRING) X(runs, INTEGER) \
	X(estimate, BOOLEAN) X(functions, ARRAY) X(entries, INTEGER) \
	X(blocks, ARRAY) X(pc, INTEGER) X(count, INTEGER) \
	X(instructions, INTEGER) X(frequency, NUMBER) X(edges, ARRAY) \
	X(from, INTEGER) X(to, INTEGER) X(probability, NUMBER) X(calls, ARRAY) \
	X(unrecorded, INTEGER) X(targets, ARRAY)
/* clang-format on */

#define NAME_KEY(name, type) KEY_##name,
enum json_key {
	FOR_EACH_KEY(NAME_KEY) UNKNOWN_KEY
};

extern const struct known_key {
	const char *name;
	size_t length;
	enum json_type type;
} known_keys[UNKNOWN_KEY];

/* An array or an object has no text, but its size, and then what it holds. */
struct json {
	uint8_t key;
	uint8_t type : 7;
	bool holds_nul : 1;
	uint8_t short_size; /* of the text with its NUL, or 0 */
	char text[];
};

/*
 * Reads the object that starts in the current line, for the caller to free. One
 * that is cut off gives NULL, with a warning.
 */
enum read_result json_pack(struct lines *lines, struct json **object);

#endif
