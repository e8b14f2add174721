#!/usr/bin/env bash
# Prints the path of krew, compiling it the first time. hack/krew/go.mod names the release.
set -euo pipefail

cd "$(dirname "$0")/krew"
GOWORK=off go tool -n sigs.k8s.io/krew/cmd/krew
