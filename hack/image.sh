#!/usr/bin/env bash
# Writes the image for ARCHITECTURES as an OCI layout, and checks what it wrote.
# The layout is the folder image, in dist/ or in the directory given.
set -euo pipefail

read -ra architectures <<<"${ARCHITECTURES:-amd64 arm64}"
root="$(cd "$(dirname "$0")/.." && pwd)"
mkdir -p "${1:-$root/dist}"
layout="$(cd "${1:-$root/dist}" && pwd)/image"
binaries="$(mktemp -d)"
trap 'rm -rf "$binaries"' EXIT
cd "$root"

for arch in "${architectures[@]}"; do
  if [[ "$arch" != amd64 && "$arch" != arm64 ]]; then
    echo "ARCHITECTURES has '$arch'; it takes amd64, arm64, or both with a space between them" >&2
    exit 2
  fi
  hack/compile.sh "linux/$arch" "$binaries/$arch"
done
rm -rf "$layout"
go -C hack/image run . -binaries "$binaries" -architectures "${architectures[*]}" -layout "$layout" -version "$VERSION" -epoch "$(hack/epoch.sh)"
