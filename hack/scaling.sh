#!/usr/bin/env bash
# Prints how many of mcgc's statements one sweep, or one check, executes at each size.
# Unlike a time, that count does not depend on the machine or its load.
set -euo pipefail
cd "$(dirname "$0")/.."

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# statements runs a benchmark so many times, and adds up its coverage counters.
statements() {
  "$work/test" -test.run '^$' -test.bench "$1" -test.benchtime "$2x" -test.coverprofile "$work/profile" >/dev/null
  awk 'NR > 1 { sum += $2 * $3 } END { printf "%.0f", sum }' "$work/profile"
}

# compare takes a package, a benchmark, and its two sizes. The difference between
# two rounds and one leaves out the work of setting the benchmark up.
compare() {
  go test -c -o "$work/test" -covermode=atomic -coverpkg=./pkg/...,./internal/... "$1"
  local small=$(($(statements "$2=$3\$" 2) - $(statements "$2=$3\$" 1)))
  local large=$(($(statements "$2=$4\$" 2) - $(statements "$2=$4\$" 1)))
  awk -v name="$2" -v small="$small" -v large="$large" \
    'BEGIN { printf "%s: %d and %d statements, %.2f times\n", name, small, large, large / small }'
}

compare ./test/property Sweep/member/pods 2000 20000
compare ./test/property Sweep/leader/exports 2000 20000
compare ./test/property Sweep/leader/merged 2000 20000
compare ./internal/diagnose/check Check/members 10 100
