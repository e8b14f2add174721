#!/usr/bin/env bash
# Prints the path of the etcd that the tests and benchmarks run on, compiling it
# the first time: conda-forge has none newer than 3.4. hack/etcd/go.mod names the release.
set -euo pipefail

cd "$(dirname "$0")/etcd"
# `go tool -n` keeps the binary in Go's build cache, which is safe for callers that race.
GOWORK=off go tool -n go.etcd.io/etcd/server/v3
