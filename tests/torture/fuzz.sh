#!/bin/bash
# SPDX-License-Identifier: MIT
# Usage: fuzz.sh quick|long [TARGET...]
# Runs libFuzzer on each parser, and on requests for stubs. `long` adds to the
# corpus of its last run, for FUZZ_SECONDS of CPU time a target.
set -euo pipefail
# shellcheck source=scripts/lib.sh
. "$(dirname "$0")/../../scripts/lib.sh"

# The longest input of each target, and how many inputs `quick` tries.
declare -A MAX_BYTES=([programs]=2048 [elf]=16384 [dumps]=4096 [models]=2048
	[logs]=2048 [filters]=256 [settings]=512 [stores]=8192 [stubs]=512)
declare -A QUICK_RUNS=([programs]=500 [elf]=500 [dumps]=1500 [models]=300
	[logs]=1500 [filters]=5000 [settings]=3000 [stores]=2000 [stubs]=10000)

results=$root/build/fuzz
# Inputs are small, so this is ample, and saves most of the page faults.
export ASAN_OPTIONS=quarantine_size_mb=16:malloc_context_size=8

# Most of the time of `quick` goes to its build, so that is not optimised.
build_fuzzer() {
	local flags='-fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all'
	[[ $length == quick ]] || flags+=' -O1'
	configure_in "fuzz-$length" --enable-{jit,model,html} \
		--disable-{shared,tests,bench,scanner,run,stat,top} \
		CC=clang CFLAGS="$flags -gline-tables-only"
	cd "$root/build/fuzz-$length"
	quietly make -j"$jobs" tests/torture/fuzz/fuzz fuzz-seeds
}

# libfuzzer TARGET CORPUS [FLAG...]: what it finds goes into CORPUS.
libfuzzer() {
	local target=$1 corpus=$results/$2 words=$root/tests/torture/fuzz/words/$1 seeds
	shift 2
	mkdir -p "$corpus"
	[[ ! -e $words ]] || set -- "$@" -dict="$words"
	case $target in
	programs | elf) seeds=(examples/bpf/*.bpf*.o tests/jit/bpf/*.bpf*.o) ;;
	stores) seeds=("$root"/tests/compat/stores/*) ;;
	*) seeds=() ;;
	esac
	seeds+=("$root/tests/torture/fuzz/seeds/$target"/*)
	((${#seeds[@]} == 0)) || set -- "$@" -seed_inputs="$(IFS=, && echo "${seeds[*]}")"
	# The fuzzer itself looks for leaks, and times each input by the CPU.
	tests/torture/fuzz/fuzz --target="$target" "$@" -max_len="${MAX_BYTES[$target]}" \
		-detect_leaks=0 -timeout=120 -malloc_limit_mb=512 -print_final_stats=1 \
		-artifact_prefix="$results/findings/$target-" "$corpus"
}

quick() {
	rm -rf "$results/quick/$1"
	libfuzzer "$1" "quick/$1" -seed=1 -runs="${QUICK_RUNS[$1]}" -reload=0
}

# A fuzzer stops at SIGXCPU, and earlier if it has filled the registry.
long() {
	local left=${FUZZ_SECONDS:-600} TIMEFORMAT='%0U + %0S' used
	while ((left > 0)); do
		# The margin covers the two fractions that are cut off.
		ulimit -St $((left + 3))
		used=$({ time libfuzzer "$1" "corpus/$1" 2>&3; } 3>&2 2>&1) || return
		left=$((left - (used)))
	done
}

run() {
	if [[ $length == quick ]]; then quick "$1"; else long "$1"; fi
}

# Prints a line of figures, or the end of the log.
fuzz() {
	local log=$results/$1.$length.log
	if run "$1" >"$log" 2>&1; then
		awk -v target="$1" '
			$3 == "cov:" && $4 > edges { edges = $4 }
			/^stat::number_of_executed_units/ { runs += $2 }
			END { printf "%-9s %9d inputs, %5d edges\n", target, runs, edges }' "$log"
	else
		grep -v '^#[0-9]' "$log" | tail -n 80 >&2
		die "$1 failed; replay with: $PWD/tests/torture/fuzz/fuzz --target=$1 FILE"
	fi
}

length=${1-}
[[ $length == quick || $length == long ]] ||
	die "usage: fuzz.sh quick|long [TARGET...]"
shift
(($#)) || set -- "${!MAX_BYTES[@]}"
for target; do
	[[ -v MAX_BYTES[$target] ]] || die "no target $target; there are: ${!MAX_BYTES[*]}"
done

need_packages "${BUILD_PACKAGES[@]}" clang libclang-rt-dev llvm
build_fuzzer
mkdir -p "$results/findings"
shopt -s nullglob
failed=0 running=0
for target; do
	((running++ < jobs)) || wait -n || failed=1
	fuzz "$target" &
done
for ((running = running < jobs ? running : jobs; running; running--)); do
	wait -n || failed=1
done
exit "$failed"
