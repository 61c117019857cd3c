/* SPDX-License-Identifier: MIT */
/*
 * What each page's fragments take for granted. code_samples.py defines
 * PAGE_name.
 */
#include <benchctr/benchctr.h>
#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#if defined(PAGE_README) || defined(PAGE_bctr_emit_add)
void *code;
size_t room;
int length;

#elif defined(PAGE_bctr_add)
bctr_id id;
uint64_t n;
int interpret_some(void);

#elif defined(PAGE_counters)
struct bctr_baseline *baseline;
struct bctr_snapshot *snapshot;
void run_benchmark(void), verify_results(void);

#elif defined(PAGE_distributions)
void mark_and_sweep(void), collect(void);

#elif defined(PAGE_dumps)
struct bctr_dumper *dumper;
struct bctr_window *window;
void collect(void);

#elif defined(PAGE_events)
struct bctr_region *region;
void run_compiled_code(void);

#elif defined(PAGE_families)
struct class
{
	const char *name;
};
struct object {
	struct class *class;
	uint64_t type, words;
} * object;
struct bctr_family copied, opcodes;
enum {
	HALT,
	N_OPCODES
};
const char *op_names[N_OPCODES];
unsigned char *pc, previous;
struct bctr_histogram sizes;
struct bctr_type_profile receivers;
struct bctr_site site;
void *buf;
size_t cap;
int length;
struct bctr_distribution pauses;
unsigned int type_reg, size_reg, time_reg, class_reg;
void inline_for(struct class *class);

#elif defined(PAGE_stubs)
#define N_OPCODES 8
struct {
	uint64_t *base, *opcodes;
} * vm;
struct bctr_family opcodes;
char *thread_pointer;
int32_t offset;
bctr_id id;

#elif defined(PAGE_scopes)
struct {
	uint64_t *base;
} * vm;
uint32_t n_exits;
bctr_id id;

#elif defined(PAGE_fleet)
void *code;
size_t size;

#elif defined(PAGE_flow)
struct bctr_graph *graph;
bctr_id *ids;
uint64_t *values, *block_counts, *edge_counts, entries;
void emit_count(const struct bctr_probe *probe, bctr_id id);

#elif defined(PAGE_jit)
#include <benchctr/jit.h>
void *object, *memory;
size_t length, memory_length;

#elif defined(PAGE_profiles)
struct bctr_graph *graph;
void emit_count(const struct bctr_probe *probe, bctr_id id);
void *object, *memory;
size_t length, size;
struct LLVMOpaqueModule *module;

#elif defined(PAGE_safepoints)
int fd;
void *buffer;
size_t size;
void interpret_some(void);
#endif
