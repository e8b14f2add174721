#!/usr/bin/env bash
# Writes the image to dist/image as an OCI layout, and checks what it wrote.
set -euo pipefail

cd "$(dirname "$0")/.."
binaries="$(mktemp -d)"
trap 'rm -rf "$binaries"' EXIT

for arch in amd64 arm64; do
  hack/compile.sh "linux/$arch" "$binaries/$arch"
done
rm -rf dist/image
go -C hack/image run . -binaries "$binaries" -layout "$PWD/dist/image" -version "$VERSION" -epoch "$(hack/epoch.sh)"
