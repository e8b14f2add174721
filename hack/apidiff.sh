#!/usr/bin/env bash
# Fails if pkg/ has lost or changed anything that the last release exported.
set -euo pipefail
cd "$(dirname "$0")/.."

release=c748ce4
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
GOBIN=$work go install golang.org/x/exp/cmd/apidiff@v0.0.0-20261121134650-e1094eeca1b5
mkdir "$work/old"
git archive "$release" | tar -x -C "$work/old"

status=0
for package in $(cd "$work/old" && go list ./pkg/...); do
  (cd "$work/old" && "$work/apidiff" -w "$work/api" "$package")
  changes=$("$work/apidiff" -incompatible "$work/api" "$package")
  echo "$package: ${changes:-compatible with $release}"
  [[ -z "$changes" ]] || status=1
done
exit $status
