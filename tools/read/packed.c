// SPDX-License-Identifier: MIT
/* Feeds lines to yajl, and packs the values that it finds. */
#include "tools/read/packed.h"
#include "tools/read/mend.h"

#include <inttypes.h>
#include <setjmp.h>
#include <stdlib.h>
#include <string.h>
#include <yajl/yajl_parse.h>

#define MAX_DEPTH 32
/* yajl scans an unfinished value anew with each line. */
#define MAX_LINES_OF_VALUE 256
/* No name holds this, as its quotes would be escaped. */
#define DUMP_START "{\"schema\":"

#define DESCRIBE_KEY(name, type) { #name, sizeof(#name) - 1, JSON_##type },
const struct known_key known_keys[] = { FOR_EACH_KEY(DESCRIBE_KEY) };

struct packer {
	char *bytes;
	size_t length, room;
	size_t open[MAX_DEPTH], depth; /* where the size of each will go */
	enum json_key key;
	size_t lines_of_value;
	struct mender mender;

	/* yajl checks no allocation, so we leave it, and free what it held. */
	jmp_buf out_of_memory;
	void *blocks[16];
};

static void *resize(void *context, void *old, size_t size)
{
	struct packer *packer = context;

	for (size_t i = 0; i < ARRAY_SIZE(packer->blocks); i++) {
		void *new;

		if (packer->blocks[i] != old)
			continue;
		new = realloc(old, size);
		if (new)
			return packer->blocks[i] = new;
		break;
	}
	longjmp(packer->out_of_memory, 1);
}

static void *allocate(void *context, size_t size)
{
	return resize(context, NULL, size);
}

static void keep_until_end(void *context, void *block)
{
}

static struct json *add(struct packer *packer, enum json_type type, size_t size)
{
	size_t start = packer->length;
	struct json *value;

	packer->length += sizeof(*value) + size;
	if (packer->length > packer->room) {
		packer->room = 2 * packer->length + 4096;
		packer->bytes = resize(packer, packer->bytes, packer->room);
	}
	value = (struct json *)(packer->bytes + start);
	*value = (struct json){ .key = packer->key, .type = type };
	packer->lines_of_value = 0;
	return value;
}

static int add_text(struct packer *packer, enum json_type type,
		    const char *text, size_t length)
{
	struct json *value = add(packer, type, length + 1);
	size_t kept = 0;

	for (; kept < length && text[kept]; kept++)
		value->text[kept] = text[kept];
	value->text[kept] = '\0';
	value->holds_nul = kept < length;
	value->short_size = kept < UINT8_MAX ? kept + 1 : 0;
	packer->length -= length - kept;
	return true;
}

static int on_null(void *packer)
{
	return add_text(packer, JSON_NULL, "null", 4);
}

static int on_boolean(void *packer, int is_true)
{
	const char *word = is_true ? "true" : "false";

	return add_text(packer, JSON_BOOLEAN, word, strlen(word));
}

/* As text, since yajl's own integers end at 2^63. */
static int on_number(void *packer, const char *text, size_t length)
{
	size_t i = 1;

	while (i < length && text[i] >= '0' && text[i] <= '9')
		i++;
	return add_text(packer, i < length ? JSON_NUMBER : JSON_INTEGER, text,
			length);
}

static int on_string(void *packer, const unsigned char *text, size_t length)
{
	return add_text(packer, JSON_STRING, (const char *)text, length);
}

static int on_key(void *context, const unsigned char *name, size_t length)
{
	enum json_key key = 0;

	while (key < UNKNOWN_KEY &&
	       (known_keys[key].length != length ||
		*known_keys[key].name != (char)*name ||
		memcmp(known_keys[key].name, name, length) != 0))
		key++;
	((struct packer *)context)->key = key;
	/* A key ends at a NUL. */
	if (key == UNKNOWN_KEY && memchr(name, '\0', length))
		return on_key(context, name, strlen((const char *)name));
	return true;
}

static int begin(struct packer *packer, enum json_type type)
{
	if (packer->depth == MAX_DEPTH)
		return false;
	add(packer, type, sizeof(size_t));
	packer->open[packer->depth++] = packer->length - sizeof(size_t);
	return true;
}

static int on_object(void *packer)
{
	return begin(packer, JSON_OBJECT);
}

static int on_array(void *packer)
{
	return begin(packer, JSON_ARRAY);
}

static int on_end(void *context)
{
	struct packer *packer = context;
	size_t start = packer->open[--packer->depth];
	size_t size = packer->length - start;

	memcpy(packer->bytes + start, &size, sizeof(size));
	return true;
}

static const yajl_callbacks callbacks = {
	.yajl_null = on_null,
	.yajl_boolean = on_boolean,
	.yajl_number = on_number,
	.yajl_string = on_string,
	.yajl_start_map = on_object,
	.yajl_map_key = on_key,
	.yajl_end_map = on_end,
	.yajl_start_array = on_array,
	.yajl_end_array = on_end,
};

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

/* Gives what is wrong with the text, or NULL. */
static const char *feed(struct packer *packer, yajl_handle parser,
			struct span text)
{
	yajl_status status;
	char *error;

	if (++packer->lines_of_value > MAX_LINES_OF_VALUE)
		return "a value never ends";
	if (!mend(&packer->mender, &text))
		longjmp(packer->out_of_memory, 1);
	status = yajl_parse(parser, (const uint8_t *)text.start, text.length);
	if (status == yajl_status_client_canceled)
		return "nesting too deep";
	if (status == yajl_status_error) {
		error = (char *)yajl_get_error(parser, false, NULL, 0);
		error[strcspn(error, ".\n")] = '\0';
		return error;
	}
	/* yajl would wait for the rest of a word that follows the object. */
	while (text.length && strchr(" \t", text.start[text.length - 1]))
		text.length--;
	if (!packer->depth && text.start[text.length - 1] != '}')
		return "trailing garbage";
	return NULL;
}

/* A dump that jq has spread over many lines is still one dump. */
static enum read_result parse(struct packer *packer, struct lines *lines)
{
	yajl_alloc_funcs memory = { allocate, resize, keep_until_end, packer };
	yajl_handle parser = yajl_alloc(&callbacks, &memory, packer);
	uint64_t first = lines->number;
	enum read_result result = READ_OK;

	/* The library checks names, and says more about a bad one. */
	yajl_config(parser, yajl_dont_validate_strings, 1);
	do {
		size_t length = find_restart(lines, lines->number == first);
		const char *error = feed(packer, parser,
					 (struct span){ lines->text, length });

		if (error) {
			report_at(lines->name, first,
				  "the dump is damaged: %s, at line %" PRIu64
				  ", column %zu",
				  error, lines->number,
				  yajl_get_bytes_consumed(parser));
			return READ_FAILED;
		}
		lines_take(lines, length);
		if (!packer->depth)
			return READ_OK;
	} while (!lines->again && (result = lines_next(lines)) == READ_OK);
	if (result != READ_FAILED)
		lines_skip_dump(lines, first, result == READ_END);
	return result;
}

static enum read_result try_to_parse(struct packer *packer, struct lines *lines)
{
	if (!setjmp(packer->out_of_memory))
		return parse(packer, lines);
	report_at(lines->name, lines->number, "out of memory");
	return READ_FAILED;
}

enum read_result json_pack(struct lines *lines, struct json **object)
{
	struct packer packer = { 0 };
	enum read_result result = try_to_parse(&packer, lines);
	bool is_whole = result == READ_OK && !packer.depth;

	*object = is_whole ? (struct json *)packer.bytes : NULL;
	for (size_t i = 0; i < ARRAY_SIZE(packer.blocks); i++)
		if (packer.blocks[i] != *object)
			free(packer.blocks[i]);
	free(packer.mender.mended.bytes);
	return result;
}
