#!/usr/bin/env bash
# Prints the version, from the one place that has it.
set -euo pipefail

sed -n 's/^const Release = "\(.*\)"$/\1/p' "$(dirname "$0")/../internal/version/version.go"
