name: release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  ci:
    uses: ./.github/workflows/ci.yaml

  publish:
    needs: ci
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    permissions:
      contents: write
      packages: write
      id-token: write # cosign signs as this workflow, with no key to keep
    env:
      GH_TOKEN: ${{ github.token }}
      PLATFORMS: linux/amd64 linux/arm64 darwin/amd64 darwin/arm64
      DOWNLOAD_URL: ${{ github.server_url }}/${{ github.repository }}/releases/download/${{ github.ref_name }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - name: Check the tag against the version, and take the notes from the changelog
        run: hack/notes.sh "$GITHUB_REF_NAME" > "$RUNNER_TEMP/notes.md"
      - uses: actions/setup-go@v6
        with:
          go-version: "1.26" # the newest patch release, where go.mod names the oldest
          check-latest: true
          cache: false
      - uses: anchore/sbom-action/download-syft@v0
      - uses: sigstore/cosign-installer@v3
      - name: Build
        run: |
          make dist image
          ls dist/*.spdx.json
      - name: Publish the image and the chart
        run: |
          skopeo login ghcr.io --username "$GITHUB_ACTOR" --password-stdin <<< "$GH_TOKEN"
          helm registry login ghcr.io --username "$GITHUB_ACTOR" --password-stdin <<< "$GH_TOKEN"
          make publish REGISTRY="ghcr.io/${GITHUB_REPOSITORY_OWNER,,}"
      - name: Sign the image and the checksums
        run: |
          cosign login ghcr.io --username "$GITHUB_ACTOR" --password-stdin <<< "$GH_TOKEN"
          cosign sign --yes --recursive "ghcr.io/${GITHUB_REPOSITORY_OWNER,,}/mcgc@$(cat dist/image.digest)"
          cosign sign-blob --yes --bundle dist/checksums.txt.bundle dist/checksums.txt
      - name: Publish the archives, the SBOMs and the checksums
        run: |
          gh release create "$GITHUB_REF_NAME" --verify-tag --notes-file "$RUNNER_TEMP/notes.md" \
            dist/*.tar.gz dist/*.tgz dist/*.spdx.json dist/mcgc.yaml dist/checksums.txt dist/checksums.txt.bundle
