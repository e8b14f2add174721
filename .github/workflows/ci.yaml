name: ci

on:
  push:
    branches: [main]
  pull_request:
  workflow_call:

permissions:
  contents: read

jobs:
  make:
    name: make ${{ matrix.targets }}
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        targets: [lint check-generated, test demo, test-all, test-e2e, test-install, vulncheck]
    defaults:
      run:
        shell: bash -leo pipefail {0} # a login shell has micromamba's environment
    env:
      SKIP: TestChurn|TestLargeMember|TestFaults
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0 # the tests of upgrades and of the Go API read the last release
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version: "1.26" # the newest patch release, where go.mod names the oldest
          check-latest: true
          cache-dependency-path: "**/go.sum"
      - uses: mamba-org/setup-micromamba@v2
        with:
          environment-name: tools
          create-args: --override-channels --channel conda-forge golangci-lint
      - name: Install what the tests of the image and the alerts need
        run: |
          sudo apt-get update -qq
          sudo apt-get install -y -qq --no-install-recommends prometheus skopeo
      - run: PATH="$PATH:$(dirname "$MAMBA_EXE")" make ${{ matrix.targets }}

  traffic:
    name: make test-traffic
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    defaults:
      run:
        shell: bash -leo pipefail {0}
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0 # the test of the upgrade builds the last release
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version: "1.26" # the newest patch release, where go.mod names the oldest
          check-latest: true
          cache-dependency-path: "**/go.sum"
      - uses: mamba-org/setup-micromamba@v2
      - name: Install what a Node needs beside the runner's own containerd and runc
        run: |
          sudo apt-get update -qq
          sudo apt-get install -y -qq --no-install-recommends containernetworking-plugins iptables conntrack iproute2
      - name: Run as root, which alone may map the users of the Pods
        run: |
          sudo git config --global --add safe.directory "$PWD"
          sudo env PATH="$PATH:$(dirname "$MAMBA_EXE")" make test-traffic
