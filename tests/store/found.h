/* SPDX-License-Identifier: MIT */
/* What the tests of the store share: reading, and what was found. */
#ifndef TESTS_STORE_FOUND_H
#define TESTS_STORE_FOUND_H

#include "tests/support/process.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#define OUT "out.json"

struct found {
	size_t n, n_ended, n_abrupt, n_missing;
	uint64_t total; /* of vm/ops */
	struct bctr_snapshot *last;
};

extern struct found found;

/* Empties `found`, and gives the options that fill it. */
const struct bctr_outside_options *collecting(uint32_t flags);
void read_stores(const char *output);

size_t count_stores(void);

/* The path of the only store, or of the first. Good until the next call. */
const char *store_path(void);

void count_ops(uint64_t n);
void *count_ten(void *unused);

/* With a dumper to OUT. */
void count_hundred(void);

/* In a child, which is then killed. */
void run_and_lose(void (*run)(void));

/* Zeros that children share. */
void *map_shared(size_t size);

/* Reports a skip where /proc would show an emulator's memory. */
bool skip_reading_memory(void);
bool skip_unless_root(void);

#endif
