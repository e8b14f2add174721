#!/usr/bin/env bash
# Writes an archive for each of PLATFORMS, and their checksums, to dist/ or to
# the directory given.
set -euo pipefail

: "${VERSION:?is not set; run make dist, or set it to the name of the release}"
read -ra platforms <<<"${PLATFORMS:-linux/amd64 linux/arm64}"
root="$(cd "$(dirname "$0")/.." && pwd)"
mkdir -p "${1:-$root/dist}"
out="$(cd "${1:-$root/dist}" && pwd)"
stage="$(mktemp -d)"
trap 'rm -rf "$stage"' EXIT
cd "$root"

# Only GNU tar can fix the order and the times, and so repeat an archive exactly.
if [[ "$(tar --version)" == *GNU* ]]; then
  tar_flags=(--owner=0 --group=0 --numeric-owner --sort=name --mtime="@$(hack/epoch.sh)")
else
  tar_flags=(--uid 0 --gid 0 --numeric-owner)
fi
sum=(sha256sum)
command -v sha256sum >/dev/null || sum=(shasum -a 256)

for platform in "${platforms[@]}"; do
  name="mcgc_${VERSION//\//-}_${platform//\//_}"
  hack/compile.sh "$platform" "$stage/$name/mcgc"
  ln -s mcgc "$stage/$name/kubectl-mcgc"
  cp -R LICENSE manifests "$stage/$name"
  [[ ! -e README.md ]] || cp README.md "$stage/$name"
  chmod -R u=rwX,go=rX "$stage/$name"
  tar -C "$stage" "${tar_flags[@]}" -cf - "$name" | gzip -n >"$stage/$name.tar.gz"
done

# An earlier run's archives would be left without checksums.
rm -f "$out"/mcgc_*.tar.gz
mv "$stage"/mcgc_*.tar.gz "$out"
cd "$out"
"${sum[@]}" mcgc_*.tar.gz | tee checksums.txt
