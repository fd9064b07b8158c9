#!/bin/sh
# Usage: compare_workloads.sh NATIVE_BUILD CROSS_BUILD EMULATOR...
# Both builds give each variant of each workload the same digest.
set -eu
native=$1 cross=$2
shift 2

digests() {
    "$@" --size small --all-variants --repeat 1 --json - | jq -r '.results[] | "\(.workload) \(.params.variant) \(.digest)"'
}
expected=$(mktemp)
trap 'rm -f "$expected"' EXIT
digests "$native/pith" run --backend serial >"$expected"
digests "$@" "$cross/pith" run --backend openmp --threads 3 | diff "$expected" -
compared=$(grep -c ' [0-9a-f]\{16\}$' "$expected")
echo "$compared results have the same bits"
[ "$compared" -eq "$(wc -l <"$expected")" ]
