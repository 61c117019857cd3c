/* SPDX-License-Identifier: MIT */
/* One stub, run on a random machine state and checked against a model. */
#ifndef TESTS_STUB_TRIAL_H
#define TESTS_STUB_TRIAL_H

#include "tests/stub/machine.h"
#include "tests/support/support.h"

#define TRIAL_INCRS 40

/* Which thread runs the stubs. Only the first has a block beforehand. */
enum runner {
	ATTACHED_THREAD,
	FRESH_THREAD, /* a new one for each trial */
	REFUSED_THREAD, /* its every attach fails */
	N_RUNNERS
};

extern enum runner runner;

/* Call it first. For REFUSED_THREAD it returns in a child process. */
void trials_run_on(enum runner chosen);

struct trial {
	uint64_t random;
	struct bctr_site site; /* the trial points its registers at memory */
	struct bctr_incr incr[TRIAL_INCRS];
	size_t n;
	uint64_t slots_start_at; /* 0 for random values */

	struct bctr_stub_info info;
	struct bctr_patch patches[TRIAL_INCRS];
	uint8_t code[TRIAL_INCRS * 160];
	int length;
};

/* Registers counters so that every id below `slots` is in use. */
void trials_begin(size_t slots);

/* Or, once the test has registered its own. */
void trials_begin_as_registered(void);

/* Checks that no slot has changed behind the trials' backs. */
void trials_end(void);

void trial_emit(struct trial *trial);

/* Fails unless it counts right and changes only what the site gives away. */
void trial_run(struct trial *trial);

/* The same for a stub from bctr_emit_load_base(). */
void trial_load_base(struct trial *trial, unsigned int reg);

/* The same for a poll, which must also go the right way. */
void trial_poll(struct trial *trial, struct bctr_poll_options poll,
		bool requested, bool cancelled);

/* The handle of any kind of family. */
struct cells {
	enum bctr_cell kind;
	struct bctr_family family;
	struct bctr_histogram histogram;
	struct bctr_distribution distribution;
	struct bctr_type_profile types;
};

/*
 * The same for a stub that adds incr[0] to the cell that `reg` picks. With
 * `value` there, that must be `id`. A distribution's amount is always 1.
 */
void trial_cell(struct trial *trial, const struct cells *cells,
		unsigned int reg, uint64_t value, bctr_id id);

/* The n-th register that a site may give away. */
unsigned int usable_reg(unsigned int n);

#endif
