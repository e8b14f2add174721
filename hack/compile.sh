#!/usr/bin/env bash
# Compiles the static binary that goes into the archives and the image. Both get
# it from here, so they hold the same bytes and share Go's build cache.
set -euo pipefail

if [[ $# -ne 2 || ! "$1" =~ ^[a-z0-9]+/[a-z0-9]+$ ]]; then
  echo "cannot compile for '${1:-}'; usage: hack/compile.sh OS/ARCH FILE, as in linux/arm64" >&2
  exit 2
fi
: "${VERSION:?is not set; run this through make, or set it to the name of the release}"

echo "Compiling mcgc $VERSION for $1" >&2
# VERSION names the build, so the state of the checkout need not change the bytes.
CGO_ENABLED=0 GOOS="${1%/*}" GOARCH="${1#*/}" go build -trimpath -buildvcs=false \
  -ldflags "-s -w -X github.com/multicluster-gc/mcgc/internal/cli.release=$VERSION" \
  -o "$2" github.com/multicluster-gc/mcgc/cmd/mcgc
