#!/usr/bin/env bash
# Prints the changelog's section for the version. It fails if the tag given is not that version's, or if there is none.
set -euo pipefail

cd "$(dirname "$0")/.."
version="$(hack/version.sh)"
if [[ "${1:-}" != "v$version" ]]; then
  echo "the tag is '${1:-}', but internal/version/version.go has $version; change one of them" >&2
  exit 1
fi
notes="$(awk -v title="## $version" '/^## / { inside = ($0 == title); next } inside' CHANGELOG.md)"
echo "${notes:?CHANGELOG.md has no section for $version}"
