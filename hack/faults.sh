#!/usr/bin/env bash
# Runs every fault at every request, and then the other long tests. One run mostly waits, so SHARDS processes
# share the faults, each with clusters of its own. The logs stay in the folder that it prints.
set -euo pipefail
cd "$(dirname "$0")/.."

shards=${SHARDS:-5}
logs=$(mktemp -d)
echo "The logs are in $logs"
go test -c -o "$logs/e2e.test" ./test/e2e
run() { (cd test/e2e && "$logs/e2e.test" -test.v -test.timeout=5h -full "$@"); }

running=()
for ((shard = 0; shard < shards; shard++)); do
  run -test.run='^TestFaults$' -shards="$shards" -shard="$shard" >"$logs/$shard.log" 2>&1 &
  running+=($!)
done
status=0
for process in "${running[@]}"; do
  wait "$process" || status=1
done
run -test.run='Fault|Churn|LargeMember' -test.skip='^TestFaults$' >"$logs/others.log" 2>&1 || status=1
rm "$logs/e2e.test"

count() { cat "$logs"/[0-9]*.log | grep -c -e "$1" || true; }
echo "Faults: $(count '--- PASS: TestFaults/.*_at_') passed, $(count '--- FAIL: TestFaults/.*_at_') failed," \
  "$(count '--- SKIP: TestFaults/.*_at_') skipped, $(count 'window hit:') hits of the window"
grep -h -e '--- FAIL' "$logs"/*.log || true
exit "$status"
