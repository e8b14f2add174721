#!/usr/bin/env bash
# Fails if pkg/ has lost or changed anything that a release exported.
set -euo pipefail
cd "$(dirname "$0")/.."

releases=(c748ce4 896cf35)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
GOBIN=$work go install golang.org/x/exp/cmd/apidiff@v0.0.0-20261121134650-e1094eeca1b5

# Both releases had the types of kube, mirror and report in internal/, and the second had aliases of
# them in pkg/. apidiff calls an alias that becomes a real type a break, though no program can tell.
# So this moves those packages in the release's tree too. Their fields and methods are then compared.
move_aliased_packages() {
  for name in kube mirror report; do
    rm -rf "pkg/$name"
    mv "internal/$name" "pkg/$name"
  done
  find pkg internal -name '*.go' -exec perl -pi -e 's#/internal/(kube|mirror|report)"#/pkg/$1"#' {} +
}

# These names in those packages had no alias, so no other module could use them.
never_exported='^- (Command|Count|Ensure|EscapeJSON|GracePeriod|Linger|Patch|Sleep|SourceReturned|Span|Text|YAML): '

status=0
for release in "${releases[@]}"; do
  tree="$work/$release"
  mkdir "$tree"
  git archive "$release" | tar -x -C "$tree"
  packages=$(cd "$tree" && go list ./pkg/...)
  (cd "$tree" && move_aliased_packages)
  for package in $packages; do
    (cd "$tree" && "$work/apidiff" -w "$work/api" "$package")
    changes=$("$work/apidiff" -incompatible "$work/api" "$package" | sed -E "/$never_exported/d")
    echo "$package: ${changes:-compatible with $release}"
    [[ -z "$changes" ]] || status=1
  done
done
exit $status
