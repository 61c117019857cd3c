// SPDX-License-Identifier: MIT
#include "tests/bench/programs/list.h"

example_fn bits_entry;
example_fn calls_entry;
example_fn codecs_entry;
example_fn convolve_entry;
example_fn dates_entry;
example_fn digits_entry;
example_fn edit_entry;
example_fn forest_entry;
example_fn heap_entry;
example_fn lists_entry;
example_fn match_entry;
example_fn merge_entry;
example_fn modmul_entry;
example_fn pixels_entry;
example_fn rules_entry;
example_fn sieve_entry;
example_fn text_entry;

const struct example programs[] = {
	{ "bits", bits_entry },		{ "calls", calls_entry },
	{ "convolve", convolve_entry }, { "dates", dates_entry },
	{ "digits", digits_entry },	{ "edit", edit_entry },
	{ "heap", heap_entry },		{ "lists", lists_entry },
	{ "match", match_entry },	{ "merge", merge_entry },
	{ "modmul", modmul_entry },	{ "pixels", pixels_entry },
	{ "rules", rules_entry },	{ "sieve", sieve_entry },
	{ "text", text_entry },
};

const size_t n_programs = sizeof(programs) / sizeof(programs[0]);

const struct example untuned[] = {
	{ "codecs", codecs_entry },
	{ "forest", forest_entry },
};

const size_t n_untuned = sizeof(untuned) / sizeof(untuned[0]);
