#!/usr/bin/env bash
# Prints the path of promtool. If the PATH has none, it is put into bin/ the first
# time: from the Prometheus project's release, or else compiled from its source.
# conda-forge is no help here: its prometheus package has only the server.
set -euo pipefail

release=3.13.5
module=v0.313.5 # the same release, as Go numbers it

# Calling these two with || turns errexit off inside them, hence the &&.
download() {
  local url="https://github.com/prometheus/prometheus/releases/download/v$release"
  local name sum=(sha256sum)
  name="prometheus-$release.$(go env GOHOSTOS)-$(go env GOHOSTARCH)"
  command -v sha256sum >/dev/null || sum=(shasum -a 256)
  echo "Fetching promtool from $url"
  curl --fail --silent --show-error --location --connect-timeout 20 --remote-name-all "$url/$name.tar.gz" "$url/sha256sums.txt" &&
    grep -F "$name.tar.gz" sha256sums.txt | "${sum[@]}" -c - &&
    tar -xzf "$name.tar.gz" --strip-components=1 "$name/promtool"
}

# `go install` refuses a module with replace or exclude directives, so this goes
# through a throwaway one. The tag leaves out the clouds' SDKs.
compile() {
  echo "Compiling promtool instead, which takes some minutes"
  go mod init promtool &&
    go mod edit -require "github.com/prometheus/prometheus@$module" &&
    GOWORK=off go build -mod=mod -buildvcs=false -tags remove_all_sd -o promtool github.com/prometheus/prometheus/cmd/promtool
}

if command -v promtool; then
  exit
fi
bin="$(cd "$(dirname "$0")/.." && pwd)/bin"
if [[ ! -x "$bin/promtool" ]]; then
  work="$(mktemp -d)"
  trap 'rm -rf "$work"' EXIT
  cd "$work"
  if ! { download || compile; } >&2; then
    echo "cannot get promtool; install Prometheus, which has it, and put it on the PATH" >&2
    exit 1
  fi
  mkdir -p "$bin"
  mv promtool "$bin"
fi
echo "$bin/promtool"
