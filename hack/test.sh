#!/usr/bin/env bash
# Runs `go test` with the arguments, and prints a line as each test ends. Go streams that only for one package.
set -euo pipefail

go test -v -count=1 -timeout 30m "$@" | awk '!/^(=== |  +--- (PASS|SKIP)|PASS$)/ { print; fflush() }'
