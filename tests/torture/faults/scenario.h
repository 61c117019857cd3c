/* SPDX-License-Identifier: MIT */
/*
 * A scenario uses the library and notes what it sees. With any one fault, and
 * a second try of the call that failed, it must note the same as with none.
 */
#ifndef TESTS_TORTURE_FAULTS_SCENARIO_H
#define TESTS_TORTURE_FAULTS_SCENARIO_H

#include "tests/torture/faults/inject.h"

#include <benchctr/benchctr.h>
#include <stdio.h>

#define ARRAY_SIZE(array) (sizeof(array) / sizeof((array)[0]))

#define OPTIONS(type, ...) \
	(&(struct type){ .size = sizeof(struct type), __VA_ARGS__ })

#define CHECK(condition) \
	((condition) ? (void)0 : give_up(__FILE__, __LINE__, #condition))

/* Makes a call with faults armed, and tells whether it failed as it should. */
#define FAILED(call) (begin_step(), end_step(call, __FILE__, __LINE__))

/* Likewise, and if it failed, it must then succeed. */
#define TRY(call) (FAILED(call) ? CHECK((call) >= 0) : (void)0)

/* What a scenario leaves behind. */
struct outcome {
	char notes[1 << 18];
	size_t length;
	bool excused;
	long heap_blocks, mapped_bytes, descriptors;
};

void play(void (*scenario)(void), struct outcome *outcome);

_Noreturn void give_up(const char *file, int line, const char *what);
void begin_step(void);
bool end_step(int result, const char *file, int line);

void note(const char *format, ...) __attribute__((format(printf, 1, 2)));
void note_snapshot(const struct bctr_snapshot *snapshot);

/* The library has owned up to a loss, so the notes may differ. */
void excuse(void);
void expect_descriptors(int more);
bool has_warned(void);

/* An emptied stream whose writes can fail, and what it has been given. */
FILE *fresh_stream(void);
const char *stream_text(void);

/* The whole file, "" if there is none. Good until the next call. */
const char *file_text(const char *path);

const char *perf_map_path(void);
void on_thread(void *(*run)(void *), void *arg);

/* clang-format off */
#define FOR_EACH_SCENARIO(X) \
	X(init) X(registry) X(threads) X(sparse) \
	X(cells) X(safepoints) X(stubs) X(events) \
	X(regions) X(snapshots) X(baselines) X(formats) \
	X(environment) X(warning) X(files) X(pipes) \
	X(windows) X(forks) X(perf_map) X(graphs) \
	X(large_graph) X(jit_raw) X(jit_elf) X(jit_profiles) \
	X(store) X(read_store) X(read_memory) X(scopes)
/* clang-format on */

#define DECLARE_SCENARIO(name) void scenario_##name(void);
FOR_EACH_SCENARIO(DECLARE_SCENARIO)

#endif
