/* SPDX-License-Identifier: MIT */
/* The code generator: x86-64 that scans text, and counts as it goes. */
#ifndef SCANNER_COMPILE_H
#define SCANNER_COMPILE_H

#include "profile.h"

#include <memory>

/*
 * Scans the lines in [begin, end). begin[-1] must be a newline, and so must
 * either end[-1] or end[0]. No match crosses a newline, so these spare the
 * code a bounds check for each byte of a pattern.
 */
using scan_fn = void (*)(const char *begin, const char *end);

struct program {
	scan_fn scan;
	std::shared_ptr<void> code; /* keeps `scan` mapped */
	std::shared_ptr<profile> counts;
};

/* Both register the counters that their code bumps, and throw on failure. */
program compile_line_counter();
program compile_matcher(const pattern &pat, profile_mode mode);

#endif
