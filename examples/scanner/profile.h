/* SPDX-License-Identifier: MIT */
/* The blocks and edges of a pattern's matcher, and where to count in them. */
#ifndef SCANNER_PROFILE_H
#define SCANNER_PROFILE_H

#include "pattern.h"

#include <benchctr/benchctr.h>
#include <memory>

enum class profile_mode {
	none,
	edges,
	blocks
};

/* Test i, of an anchor or a byte, is the block FIRST_TEST + i. */
enum : uint32_t {
	ATTEMPT,
	MISMATCH,
	MATCH,
	DONE,
	FIRST_TEST
};

/* Its two edges are FIRST_FAIL + 2 * i, and the next, by which it passes. */
enum : uint32_t {
	TO_DONE,
	TO_TESTS,
	AFTER_MISMATCH,
	AFTER_MATCH,
	FIRST_FAIL
};

/* It must last as long as the code can run. */
class profile
{
public:
	profile(const pattern &pat, profile_mode mode);

	/*
	 * What to add one to at a place. Most are the sink, and take no code.
	 */
	bctr_id id(bctr_probe_position position, uint32_t index) const;
	void set_code(uint32_t block, const uint8_t *code, size_t size) const;

private:
	std::shared_ptr<bctr_scope> scope;
	std::shared_ptr<bctr_probes> probes;
};

/* Throws the library's last error if `result` is one. */
int check(int result);

#endif
