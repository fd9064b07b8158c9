# Usage: compare_workloads.sh NATIVE_BUILD CROSS_BUILD EMULATOR...
# From the same inputs, both builds save the same outputs for each variant of each workload that does not allow
# contraction. The manual promises no equal bits for the others.
set -eu
native=$1 cross=$2
shift 2
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

compared=0
for kernels in bench/workloads/*/kernels.h; do
    ! grep -q PITH_ALLOW_CONTRACTION "$kernels" || continue
    name=$(basename "$(dirname "$kernels")" | tr _ -)
    variants=$("$native/pith" list "$name" --json - | jq -r '.. | select(.name? == "variant").choices[]')
    for variant in ${variants:-only}; do
        saved=$work/$name-$variant
        "$native/pith" run "$name" --backend serial --size small ${variants:+--set "variant=$variant"} --repeat 1 \
            --save "$saved-native"
        "$@" "$cross/pith" run "$name" --backend openmp --threads 3 --load "$saved-native" --repeat 1 \
            --save "$saved-cross"
        diff --recursive --brief "$saved-native/out" "$saved-cross/out"
        compared=$((compared + $(find "$saved-native/out" -type f | wc -l)))
    done
done
echo "$compared outputs have the same bits"
[ "$compared" -gt 0 ]
