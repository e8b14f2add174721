#!/usr/bin/env bash
# Prints how many of mcgc's statements one sweep, or one check, executes at one size and at ten times that.
# It fails if that takes over twelve times as many.
# Unlike a time, that count does not depend on the machine or its load.
set -euo pipefail
cd "$(dirname "$0")/.."

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# statements runs a benchmark so many times, and adds up its coverage counters.
statements() {
  "$work/test" -test.run '^$' -test.bench "$1" -test.benchtime "$2x" -test.coverprofile "$work/profile" \
    >"$work/log" || { cat "$work/log" >&2 && kill $$; }
  awk 'NR > 1 { sum += $2 * $3 } END { printf "%.0f", sum }' "$work/profile"
}

# build takes the package whose benchmarks follow.
build() {
  go test -c -o "$work/test" -covermode=atomic -coverpkg=./pkg/...,./internal/... "$1"
}

failed=0

# compare takes a benchmark and its smaller size. The difference between
# two rounds and one leaves out the work of setting the benchmark up.
compare() {
  local small=$(($(statements "$1=$2\$" 2) - $(statements "$1=$2\$" 1)))
  local large=$(($(statements "$1=${2}0\$" 2) - $(statements "$1=${2}0\$" 1)))
  awk -v name="${1/^/}" -v small="$small" -v large="$large" \
    'BEGIN { printf "%s: %d and %d statements, %.2f times\n", name, small, large, large / small }'
  ((large <= 12 * small)) || failed=1
}

build ./test/property
for work_of in member/pods leader/exports leader/merged; do
  compare "Sweep/$work_of" 2000
done
for state in drain-a-tenth drain-all undrain-a-tenth maintenance mass-eviction mass-return; do
  compare "BadDay/^$state" 50
done

build ./internal/diagnose/check
compare Check/members 10
for state in large-policy port-change silent drained one-cidr no-imports; do
  compare "BadDay/^$state" 100
done
exit "$failed"
