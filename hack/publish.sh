#!/usr/bin/env bash
# Pushes the image and the chart in dist/ to REGISTRY. skopeo and helm must be logged in to it.
# It leaves the digest of what it has pushed in dist/image.digest, to be signed.
set -euo pipefail

: "${VERSION:?is not set; run make publish}"
: "${REGISTRY:?is not set; name where to push, as in make publish REGISTRY=ghcr.io/OWNER}"
cd "$(dirname "$0")/.."

skopeo copy --all --digestfile dist/image.digest oci:dist/image "docker://$REGISTRY/mcgc:$VERSION"
skopeo copy --all oci:dist/image "docker://$REGISTRY/mcgc:latest"
"$(hack/helm.sh)" push dist/mcgc-*.tgz "oci://$REGISTRY/charts"
