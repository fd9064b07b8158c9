# Usage: compare_library.sh NATIVE_BUILD CROSS_BUILD EMULATOR...
# write_bits gives the same files in both builds.
set -eu
native=$1 cross=$2
shift 2
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

mkdir "$work/native"
PITH_DEVICE=serial "$native/tests/write_bits" "$work/native"
for device in serial openmp; do
    mkdir "$work/$device"
    PITH_DEVICE=$device OMP_NUM_THREADS=3 "$@" "$cross/tests/write_bits" "$work/$device"
    diff --recursive --brief "$work/native" "$work/$device"
done
results=$(find "$work/native" -type f -size +0 | wc -l)
echo "$results results have the same bits"
[ "$results" -gt 0 ]
