#!/usr/bin/env bash
# Prints the path of helm. If the PATH has none, it is fetched into bin/ the first time.
# With the argument 3, that is Helm 3, which kustomize needs.
set -euo pipefail

release=4.2.0
if [[ "${1:-}" == 3 ]]; then
  release=3
fi
if [[ "$(helm version --short 2>/dev/null)" == "v${1:-}"* ]]; then
  command -v helm
  exit
fi
dir="$(cd "$(dirname "$0")/.." && pwd)/bin/helm${1:-}"
if [[ ! -e "$dir/.complete" ]]; then
  if ! conda=$(command -v micromamba || command -v conda); then
    echo "cannot get helm $release; put it on the PATH, or install micromamba" >&2
    exit 1
  fi
  echo "Fetching helm $release from conda-forge into $dir" >&2
  rm -rf "$dir"
  "$conda" create --yes --quiet --prefix "$dir" --override-channels --channel conda-forge "kubernetes-helm=$release" >&2
  touch "$dir/.complete"
fi
echo "$dir/bin/helm"
