#!/usr/bin/env bash
# Fails if pkg/ has lost or changed anything that a release exported.
set -euo pipefail
cd "$(dirname "$0")/.."

releases=(c748ce4 896cf35)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
GOBIN=$work go install golang.org/x/exp/cmd/apidiff@v0.0.0-20261121134650-e1094eeca1b5

status=0
for release in "${releases[@]}"; do
  mkdir "$work/$release"
  git archive "$release" | tar -x -C "$work/$release"
  for package in $(cd "$work/$release" && go list ./pkg/...); do
    (cd "$work/$release" && "$work/apidiff" -w "$work/api" "$package")
    changes=$("$work/apidiff" -incompatible "$work/api" "$package")
    echo "$package: ${changes:-compatible with $release}"
    [[ -z "$changes" ]] || status=1
  done
done
exit $status
