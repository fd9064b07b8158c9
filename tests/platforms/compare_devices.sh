# Usage: compare_devices.sh WRITE_BITS
# In all four scalar types, PITH_DEVICE gives the bits of one thread at the baseline: with each instruction set, and
# whatever the caller's floating-point environment.
set -eu
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

mkdir "$work/expected"
PITH_DEVICE=serial PITH_ISA=baseline "$1" "$work/expected"
[ "$(find "$work/expected" -type f -size +0 | wc -l)" -gt 0 ]

# The manual promises these only among CPU devices.
sets='baseline avx2 avx512' unpromised=
case $PITH_DEVICE in cuda | opencl) sets=baseline unpromised='-x functions.* -x prefix_sum.*' ;; esac

set -f
compared=0
for set in $sets; do
    for environment in default hostile; do
        rm -rf "$work/found"
        mkdir "$work/found"
        status=0
        PITH_ISA=$set OMP_NUM_THREADS=3 "$1" "$work/found" $environment || status=$?
        [ $status != 77 ] || continue
        # shellcheck disable=SC2086
        [ $status = 0 ] && diff --recursive --brief $unpromised "$work/expected" "$work/found" || exit 1
        compared=$((compared + 1))
    done
done
[ $compared -gt 0 ] || exit 77
