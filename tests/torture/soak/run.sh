# shellcheck shell=bash
# SPDX-License-Identifier: MIT
# What the scripts that run the soak share.

# shellcheck source=scripts/lib.sh
. "$(dirname "${BASH_SOURCE[0]}")/../../../scripts/lib.sh"

SOAK=tests/torture/soak/soak
length=${1-}
case $length in
quick) seed=${SEED:-1} ;;
long) seed=${SEED:-$RANDOM} ;;
*) die "say quick or long" ;;
esac

scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT
under=()

# make_in BUILD TARGET...
make_in() {
	quietly make -C "$root/build/$1" -j"$jobs" "${@:2}"
}

# run BUILD PROGRAM [ARGUMENT...]: in a scratch folder, under "${under[@]}".
run() {
	(cd "$scratch" && "${under[@]}" "$root/build/$1/$2" "${@:3}")
}

# soak BUILD [ARGUMENT...]
soak() {
	say "build/$1/$SOAK -s $seed ${*:2}"
	run "$1" "$SOAK" -s "$seed" "${@:2}"
}
