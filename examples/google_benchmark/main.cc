// SPDX-License-Identifier: MIT
/*
 * Benchmarks of a tiny interpreter, with its counts beside their times.
 *
 *	interpreter --benchmark_counters_tabular=true
 */
#include "counts.h"

#include <vector>

namespace
{
enum Opcode : uint8_t {
	ALLOCATE,
	ADD,
	LOOP,
	HALT,
	N_OPCODES
};

bctr_family opcodes;
bctr_distribution object_bytes;

int register_counts()
{
	static const char *const names[N_OPCODES] = { "allocate", "add", "loop",
						      "halt" };
	bctr_family_options labelled = {};

	labelled.size = sizeof(labelled);
	labelled.labels = names;
	return bctr_family_register("vm", "opcodes", N_OPCODES, &labelled,
				    &opcodes) ||
	       bctr_distribution_register("vm", "object_bytes", nullptr,
					  &object_bytes);
}

/* Adds up the numbers from n down to 1, and boxes each. */
uint64_t interpret(uint64_t n)
{
	static const Opcode program[] = { ALLOCATE, ADD, LOOP, HALT };
	std::vector<uint64_t> heap;
	uint64_t sum = 0;

	BCTR_COUNT("vm", "runs", 1);
	for (size_t pc = 0;;) {
		Opcode opcode = program[pc++];

		bctr_family_add(&opcodes, opcode, 1);
		switch (opcode) {
		case ALLOCATE:
			bctr_distribution_add(&object_bytes, sizeof(n));
			heap.push_back(n);
			break;
		case ADD:
			sum += heap.back();
			break;
		case LOOP:
			pc = --n ? 0 : pc;
			break;
		default:
			return sum;
		}
	}
}

void sum_to(benchmark::State &state)
{
	CountsPerIteration counts(state);

	while (state.KeepRunning())
		benchmark::DoNotOptimize(interpret(state.range(0)));
}
BENCHMARK(sum_to)->Arg(10)->Arg(1000);
BENCHMARK(sum_to)->Arg(1000)->Threads(4);

/* What runs while the clock is stopped is not counted either. */
void after_warming_up(benchmark::State &state)
{
	CountsPerIteration counts(state, "vm/opcodes");

	while (state.KeepRunning()) {
		counts.pause();
		benchmark::DoNotOptimize(interpret(1000));
		counts.resume();
		benchmark::DoNotOptimize(interpret(10));
	}
}
BENCHMARK(after_warming_up);
} // namespace

int main(int argc, char **argv)
{
	if (register_counts()) {
		fprintf(stderr, "%s\n", bctr_last_error());
		return 1;
	}
	benchmark::Initialize(&argc, argv);
	if (benchmark::ReportUnrecognizedArguments(argc, argv))
		return 2;
	benchmark::RunSpecifiedBenchmarks();
	benchmark::Shutdown();
	return 0;
}
