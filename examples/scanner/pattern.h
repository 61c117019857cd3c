/* SPDX-License-Identifier: MIT */
/* Patterns: the fixed-length subset of what `LC_ALL=C grep -a` accepts. */
#ifndef SCANNER_PATTERN_H
#define SCANNER_PATTERN_H

#include <bitset>
#include <string>
#include <vector>

using byte_set = std::bitset<256>;

struct pattern {
	std::string source;
	/*
	 * What each byte of a match may be. Never empty, and never a newline.
	 */
	std::vector<byte_set> bytes;
	bool at_line_start = false;
	bool at_line_end = false;
};

/* Throws std::invalid_argument for anything that grep could read otherwise. */
pattern parse_pattern(const std::string &source);

#endif
