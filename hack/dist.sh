#!/usr/bin/env bash
# Writes a release to dist/, or to the directory given: for each of PLATFORMS an
# archive and another for krew, then krew's manifest, the chart, and checksums.
# If syft is on the PATH, it also writes an SBOM of each binary.
set -euo pipefail

: "${VERSION:?is not set; run make dist, or set it to the name of the release}"
read -ra platforms <<<"${PLATFORMS:-linux/amd64 linux/arm64}"
url="${DOWNLOAD_URL:-https://github.com/multicluster-gc/mcgc/releases/download/v${VERSION#v}}"
root="$(cd "$(dirname "$0")/.." && pwd)"
mkdir -p "${1:-$root/dist}"
out="$(cd "${1:-$root/dist}" && pwd)"
stage="$(mktemp -d)"
trap 'rm -rf "$stage"' EXIT
cd "$root"

# Helm and krew take only a semantic version, and a build between tags may have none.
if [[ "$VERSION" =~ ^v?([0-9]+\.[0-9]+\.[0-9]+(-[0-9A-Za-z.-]+)?)$ ]]; then
  semver="${BASH_REMATCH[1]}"
else
  semver="0.0.0-g${VERSION//[^0-9A-Za-z]/-}"
fi

# Only GNU tar can fix the order and the times, and so repeat an archive exactly.
if [[ "$(tar --version)" == *GNU* ]]; then
  tar_flags=(--owner=0 --group=0 --numeric-owner --sort=name --mtime="@$(hack/epoch.sh)")
else
  tar_flags=(--uid 0 --gid 0 --numeric-owner)
fi
sum=(sha256sum)
command -v sha256sum >/dev/null || sum=(shasum -a 256)

# pack ARCHIVE PATH... takes paths within the stage.
pack() {
  (cd "$stage" && chmod -R u=rwX,go=rX "${@:2}" && tar "${tar_flags[@]}" -cf - "${@:2}" | gzip -n >"$1")
}

cat >"$stage/mcgc.yaml" <<EOF
apiVersion: krew.googlecontainertools.github.com/v1alpha2
kind: Plugin
metadata:
  name: mcgc
spec:
  version: v$semver
  homepage: https://github.com/multicluster-gc/mcgc
  shortDescription: Check and clean an Antrea ClusterSet
  description: |
    Says what is wrong with an Antrea Multi-cluster ClusterSet and why, deletes
    what it has left behind, and repairs what is outdated or missing.
  platforms:
EOF

for platform in "${platforms[@]}"; do
  name="mcgc_${VERSION//\//-}_${platform//\//_}"
  hack/compile.sh "$platform" "$stage/$name/mcgc"
  ln -s mcgc "$stage/$name/kubectl-mcgc"
  cp -R LICENSE manifests "$stage/$name"
  [[ ! -e README.md ]] || cp README.md "$stage/$name"
  pack "$name.tar.gz" "$name"

  if command -v syft >/dev/null; then
    SYFT_CHECK_FOR_APP_UPDATE=false syft scan --quiet "file:$stage/$name/mcgc" \
      --source-name mcgc --source-version "$VERSION" --output "spdx-json=$stage/$name.spdx.json"
  else
    echo "Writing no SBOM for $platform, since syft is not on the PATH" >&2
  fi

  # krew refuses an archive that has a link in it.
  pack "kubectl-$name.tar.gz" "$name/LICENSE" "$name/mcgc"
  cat >>"$stage/mcgc.yaml" <<EOF
    - selector:
        matchLabels: {os: ${platform%/*}, arch: "${platform#*/}"}
      uri: ${url%/}/kubectl-$name.tar.gz
      sha256: "$("${sum[@]}" "$stage/kubectl-$name.tar.gz" | cut -d' ' -f1)"
      files:
        - {from: "*/*", to: .}
      bin: mcgc
EOF
done

# A packaged chart is a plain archive, so this needs no Helm, and is repeatable too.
cp -R charts/mcgc "$stage"
tag="${VERSION//[^0-9A-Za-z_.]/-}"
sed -e "s/^version: .*/version: $semver/" -e "s/^appVersion: .*/appVersion: \"$tag\"/" \
  -e "s|mcgc/image-tag: .*|mcgc/image-tag: \"$tag\"|" charts/mcgc/Chart.yaml >"$stage/mcgc/Chart.yaml"
pack "mcgc-$semver.tgz" mcgc

# An earlier run's files would be left without checksums.
shopt -s nullglob
rm -f "$out"/{,kubectl-}mcgc_*.tar.gz "$out"/mcgc-*.tgz "$out"/mcgc_*.spdx.json
mv "$stage"/{*.tar.gz,*.tgz,*.spdx.json,mcgc.yaml} "$out"
cd "$out"
"${sum[@]}" {,kubectl-}mcgc_*.tar.gz mcgc-*.tgz mcgc.yaml mcgc_*.spdx.json | tee checksums.txt
