// SPDX-License-Identifier: MIT
#include "pattern.h"

#include <stdexcept>
#include <string_view>

/* Each of these helpers consumes what it reads from the front of `rest`. */

static bool skip(std::string_view &rest, std::string_view prefix)
{
	if (rest.substr(0, prefix.size()) != prefix)
		return false;
	rest.remove_prefix(prefix.size());
	return true;
}

static unsigned char take(std::string_view &rest, const char *if_missing)
{
	if (rest.empty())
		throw std::invalid_argument(if_missing);

	unsigned char byte = rest.front();

	rest.remove_prefix(1);
	return byte;
}

static unsigned char take_member(std::string_view &rest)
{
	if (skip(rest, "[:") || skip(rest, "[.") || skip(rest, "[="))
		throw std::invalid_argument(
			"named classes are not supported; use a range, as in [a-z]");
	return take(rest, "[ has no closing ]");
}

/* A '-' just before the closing ']' stands for itself. */
static bool skip_range_dash(std::string_view &rest)
{
	return rest.substr(0, 2) != "-]" && skip(rest, "-");
}

static byte_set parse_brackets(std::string_view &rest)
{
	bool negated = skip(rest, "^");
	byte_set set;

	if (skip(rest, ":"))
		throw std::invalid_argument(
			"[: looks like a named class; put the : later in the set");

	/* A ']' in first place is a member, so look for the end afterwards. */
	do {
		unsigned int low = take_member(rest), high = low;

		if (skip_range_dash(rest)) {
			high = take_member(rest);
			if (high < low || skip_range_dash(rest))
				throw std::invalid_argument(
					"a range must run from low to high, as in [a-z]");
		}
		for (unsigned int byte = low; byte <= high; byte++)
			set.set(byte);
	} while (!skip(rest, "]"));

	return negated ? ~set : set;
}

static byte_set parse_escape(std::string_view &rest)
{
	unsigned char byte = take(rest, "it ends in a backslash");

	/* To grep, others such as \w, \| and \( are operators. */
	if (std::string_view(".[]*^$\\").find(byte) == std::string_view::npos)
		throw std::invalid_argument(
			"a backslash may only come before one of . [ ] * ^ $ \\");
	return byte_set().set(byte);
}

static byte_set parse_byte(std::string_view &rest)
{
	unsigned char byte = take(rest, "it has no character to match");

	switch (byte) {
	case '.':
		return ~byte_set();
	case '[':
		return parse_brackets(rest);
	case '\\':
		return parse_escape(rest);
	case '*':
		throw std::invalid_argument(
			"repetition is not supported; \\* matches a star");
	case '^':
	case '$':
		throw std::invalid_argument(
			"^ must come first and $ last, around something to match; \\^ and \\$ match themselves");
	default:
		return byte_set().set(byte);
	}
}

pattern parse_pattern(const std::string &source)
{
	std::string_view rest = source;
	pattern result;

	if (source.find('\n') != std::string::npos)
		throw std::invalid_argument("it holds a newline");

	result.source = source;
	result.at_line_start = skip(rest, "^");
	do
		result.bytes.push_back(parse_byte(rest).reset('\n'));
	while (!rest.empty() && rest != "$");
	result.at_line_end = skip(rest, "$");
	return result;
}
