// SPDX-License-Identifier: MIT
/* Parsing: recursive descent over JSON records, without fractions or \u. */
#include "example.h"

#define PASSES 4

struct parser {
	const char *at; /* the text ends with a NUL */
	uint64_t sum;
};

/* Each # becomes a random digit. */
static const char *const records[4] = {
	"{\"id\": 1#####, \"name\": \"user \\\"##\\\"\", \"active\": true}\n",
	"[#, -2#, 3##, [4###, [], null], {\"depth\": {\"x\": #}}]\n",
	"{\"path\": \"/srv/data/####.log\", \"sizes\": [5#, 6##, 7######]}\n",
	"{ \"ok\" : false,\n\t\"errors\" : [ \"code ###\", \"retry\" ] }\n",
};

static void write_records(char *text, uint64_t len)
{
	const char *end = text + len - 128;
	uint64_t seed = 4;

	while (text < end) {
		for (const char *c = records[random_below(&seed, 4)]; *c; c++)
			*text++ = *c == '#' ? '0' + random_below(&seed, 10) :
					      (uint32_t)*c;
	}
	*text = '\0';
}

static char peek(struct parser *parser)
{
	while (*parser->at == ' ' || *parser->at == '\n' || *parser->at == '\t')
		parser->at++;
	return *parser->at;
}

static bool take(struct parser *parser, char wanted)
{
	if (peek(parser) != wanted)
		return false;
	parser->at++;
	return true;
}

static bool parse_word(struct parser *parser, const char *word)
{
	parser->sum = mix(parser->sum, *word);
	for (; *word && *parser->at == *word; word++)
		parser->at++;
	return !*word;
}

static bool parse_number(struct parser *parser)
{
	bool negative = take(parser, '-');
	const char *start = parser->at, *at = start;
	uint64_t value = 0;

	for (; *at >= '0' && *at <= '9'; at++)
		value = value * 10 + (*at - '0');
	BCTR_COUNT("json", "numbers", 1);
	parser->sum = mix(parser->sum, negative ? -value : value);
	parser->at = at;
	return at != start;
}

static bool parse_string(struct parser *parser)
{
	uint64_t hash = 0;
	const char *at;

	if (!take(parser, '"'))
		return false;
	for (at = parser->at; *at != '"'; at++) {
		if (*at == '\\')
			at++;
		if (!*at)
			return false;
		hash = hash * 31 + (uint8_t)*at;
	}
	BCTR_COUNT("json", "strings", 1);
	parser->sum = mix(parser->sum, hash);
	parser->at = at + 1;
	return true;
}

static bool parse_value(struct parser *parser);

/* The members of an object, or the elements of an array. */
static bool parse_list(struct parser *parser, char closer)
{
	BCTR_COUNT("json", "objects and arrays", 1);
	parser->at++;
	if (take(parser, closer))
		return true;
	do {
		if (closer == '}' &&
		    !(parse_string(parser) && take(parser, ':')))
			return false;
		if (!parse_value(parser))
			return false;
	} while (take(parser, ','));
	return take(parser, closer);
}

static bool parse_value(struct parser *parser)
{
	switch (peek(parser)) {
	case '{':
		return parse_list(parser, '}');
	case '[':
		return parse_list(parser, ']');
	case '"':
		return parse_string(parser);
	case 't':
		return parse_word(parser, "true");
	case 'f':
		return parse_word(parser, "false");
	case 'n':
		return parse_word(parser, "null");
	default:
		return parse_number(parser);
	}
}

uint64_t entry(void *mem, uint64_t len)
{
	struct parser parser = { .sum = 0 };

	if (len < MIN_MEMORY)
		return 0;
	write_records(mem, len);
	for (int pass = 0; pass < PASSES; pass++) {
		for (parser.at = mem; peek(&parser);) {
			if (!parse_value(&parser))
				return 0;
		}
	}
	return parser.sum;
}
