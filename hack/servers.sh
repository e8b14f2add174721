#!/usr/bin/env bash
# Prints a directory that holds kube-apiserver, etcd and kubectl, fetching them
# into bin/ the first time.
set -euo pipefail

if [[ -n "${KUBEBUILDER_ASSETS:-}" ]]; then
  for program in kube-apiserver etcd kubectl; do
    if [[ ! -x "$KUBEBUILDER_ASSETS/$program" ]]; then
      echo "KUBEBUILDER_ASSETS=$KUBEBUILDER_ASSETS has no $program; add it, or unset the variable" >&2
      exit 1
    fi
  done
  echo "$KUBEBUILDER_ASSETS"
  exit
fi

bin="$(cd "$(dirname "$0")/.." && pwd)/bin"
conda=$(command -v micromamba || command -v conda || true)
if [[ -z "$conda" ]]; then
  exec go run sigs.k8s.io/controller-runtime/tools/setup-envtest@v0.25.3 use 1.34.x --bin-dir "$bin/envtest" -p path
fi

# Several test binaries ask at once, and each fetch would clear the other's.
mkdir -p "$bin"
if command -v flock >/dev/null; then
  exec 9>"$bin/servers.lock"
  flock 9
fi
if [[ ! -e "$bin/servers/.complete" ]]; then
  echo "Fetching kube-apiserver, etcd and kubectl from conda-forge into bin/servers" >&2
  rm -rf "$bin/servers"
  "$conda" create --yes --quiet --prefix "$bin/servers" --override-channels --channel conda-forge \
    kubernetes-server=1.34.3 kubernetes-client=1.34.3 etcd >&2
  touch "$bin/servers/.complete"
fi
echo "$bin/servers/bin"
