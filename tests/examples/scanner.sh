#!/bin/bash
# SPDX-License-Identifier: MIT
# The scanner's counters, which only spliced stubs bump, must equal what wc and
# grep say of the same files.
set -euo pipefail
export LC_ALL=C
unset "${!BENCHCTR_@}"

scanner=$PWD/examples/scanner/scanner
[[ -x $scanner ]] || exit 77

tmp=$(mktemp -d)
trap 'chmod -R u+rwx "$tmp"; rm -rf "$tmp"' EXIT
cd "$tmp"

fail() {
	echo "FAIL: $*" >&2
	exit 1
}

# Runs the scanner into the files `out` and `err`, and checks its exit status.
scan() {
	local expected=$1 status=0
	shift
	"$scanner" "$@" >out 2>err || status=$?
	((status == expected)) ||
		fail "scanner $* gave status $status, not $expected: $(<err)"
}

expect_total() {
	sed 's/^ *//' out | grep -xF -- "$2 $1" >/dev/null ||
		fail "$1 is not $2 in: $(<out)"
}

# Prints "TOTAL NAME" for each counter that wc and grep can predict.
predict() {
	local path=$1 pattern lines bytes matched=0
	shift
	read -r lines bytes < <(find "$path" -type f -exec cat {} + | wc -lc)
	echo "$bytes scan/bytes"
	echo "$lines scan/lines"
	for pattern; do
		read -r lines bytes < <(grep -raoh -e "$pattern" "$path" | wc -lc)
		echo "$lines matches/$pattern"
		matched=$((matched + bytes - lines))
	done
	echo "$matched scan/matched_bytes"
}

agrees_with_wc_and_grep() {
	local path=$1 pattern threads flags=()
	shift
	for pattern; do
		flags+=(-e "$pattern")
	done
	predict "$path" "$@" | sort >expected
	for threads in 1 8; do
		scan 0 -j "$threads" "${flags[@]}" "$path"
		sed 's/^ *//; /^[0-9]* compares\//d' out | sort | diff expected - ||
			fail "totals differ on $path with $threads threads"
	done
}

make_awkward_files() {
	mkdir -p files/deep/er files/void
	: >files/empty
	printf '\n\n\n' >files/blank
	printf 'ab\naaaaa\nab' >files/no-last-newline
	printf 'ab\r\nb ab\r\n' >files/crlf
	printf 'a\nb\na' >'files/deep/er/-odd name'$'\n'
	printf '%s\n' 'a.b a*b [a] ^a$ a\b a-b (a|b)+? é' >files/punctuation
	printf '%b' \\x{{0..9},{a..f}}{{0..9},{a..f}} 'a\0b\0ab' >files/every-byte
	cp "$scanner" files/binary
	truncate -s '<300000' files/binary
	# Larger than a read, so that lines and matches straddle two of them.
	seq -f 'ab%gab' 60000 >files/many-lines
	tr -d '\n' <files/many-lines >files/one-line
	ln -s crlf files/link
	ln -s .. files/deep/loop
	mkfifo files/pipe
}

test_awkward_files() {
	# shellcheck disable=SC1003,SC2016 # the patterns are meant literally
	agrees_with_wc_and_grep files ab aa . a.b '^ab' 'ab$' '^ab$' '^.' '.$' \
		'[a-z][0-9]' '[^a-z]' '[^a]b' '[]a]' '[^]a]' '[a-]' '[-a]b' \
		'[\]' '[[]' '[ -~]' 'a\.b' 'a\*b' '\[a\]' '\^a\$' 'a\\b' \
		'(a|b)+?' é '[é]' -b absent "$(printf '.%.0s' {1..300})"
}

test_system_headers() {
	agrees_with_wc_and_grep /usr/include struct '^#define' \
		'0x[0-9a-f][0-9a-f]' ');$'
}

test_repeats() {
	scan 0 --repeat 3 -e ab -e ab files/no-last-newline files/no-last-newline
	expect_total scan/bytes 66
	expect_total matches/ab 12
	# One at each of the 9 attempts, and another at the 7 that begin with a.
	expect_total compares/ab $((6 * (9 + 7)))
}

test_named_link_is_followed() {
	scan 0 -e ab files/link
	expect_total matches/ab 2
}

test_unreadable_paths() {
	scan 1 -e ab missing files/crlf
	grep -q 'missing: No such file' err || fail "missing file not named"
	expect_total matches/ab 2

	((EUID != 0)) || return 0 # root can read anything
	mkdir -p locked/folder
	cp files/crlf locked/open
	cp files/crlf locked/file
	chmod 0 locked/folder locked/file
	scan 1 -e ab locked
	(($(grep -c 'Permission denied' err) == 2)) || fail "got: $(<err)"
	expect_total matches/ab 2
}

refuses() {
	local message=$1
	shift
	scan 2 "$@"
	grep -qF -- "$message" err || fail "no '$message' for $*: $(<err)"
}

# shellcheck disable=SC1003,SC2016 # the patterns are meant literally
test_bad_usage() {
	local pattern
	for pattern in '' '^' '$' '^$' 'a*' 'a^' '$a' '\w' 'a\|b' 'a\' '[a' '[]' \
		'[z-a]' '[a-c-e]' '[[:alpha:]]' '[:alpha:]' $'a\nb' $'a\tb'; do
		refuses "scanner: pattern '" -e "$pattern" files
	done
	refuses '-e PATTERN' files
	refuses 'file or folder' -e a
	refuses '-j takes' -j 0 -e a files
	refuses '-j takes' -j 2x -e a files
	refuses '--repeat takes' --repeat -1 -e a files
	refuses --bogus --bogus -e a files
	scan 0 --help
	grep -q '^Usage: scanner' out || fail "no help"
}

wait_for() {
	local _
	for _ in {1..200}; do
		grep -qs "$1" "$2" && return
		sleep 0.05
	done
	fail "'$1' never appeared in $2"
}

# A pipe as input holds the scanner mid-run for as long as the test needs.
test_while_running() {
	local pid
	rm -f err
	BENCHCTR_SIGNAL=USR1 BENCHCTR_OUTPUT=dump.json \
		"$scanner" -e ab <(wait_for '"signal"' dump.json && echo abab) \
		>out 2>err &
	pid=$!
	wait_for ready err
	if grep ' rwx' "/proc/$pid/maps"; then
		fail "memory is writable and executable"
	fi
	kill -USR1 "$pid"
	wait "$pid" || fail "the signal ended the scanner"
	grep -q '"reason":"exit".*"group":"matches","name":"ab","total":2,' \
		dump.json || fail "bad last dump: $(<dump.json)"
}

make_awkward_files
test_awkward_files
test_system_headers
test_repeats
test_named_link_is_followed
test_unreadable_paths
test_bad_usage
test_while_running
