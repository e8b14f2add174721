#!/usr/bin/env bash
# Prints the path of helm. If the PATH has none, it is fetched into bin/ the first time.
set -euo pipefail

if command -v helm; then
  exit
fi
bin="$(cd "$(dirname "$0")/.." && pwd)/bin"
if [[ ! -e "$bin/helm/.complete" ]]; then
  if ! conda=$(command -v micromamba || command -v conda); then
    echo "cannot get helm; put it on the PATH, or install micromamba" >&2
    exit 1
  fi
  echo "Fetching helm from conda-forge into bin/helm" >&2
  rm -rf "$bin/helm"
  "$conda" create --yes --quiet --prefix "$bin/helm" --override-channels --channel conda-forge kubernetes-helm=4.2.0 >&2
  touch "$bin/helm/.complete"
fi
echo "$bin/helm/bin/helm"
