# Usage: test_verify_by_command.sh PITH_KERNELS CC
# `--verify exec:COMMAND` hands the command each kernel's whole OpenCL text, and reports how the command ended.
set -eu
build_step=$1 cc=$2
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# expect STATUS COMMAND
expect() {
    status=0
    "$build_step" tests/platforms/bits_kernels.h --verify "exec:$2" -- "$cc" -Iinclude -Itests/platforms \
        >"$work/printed" 2>&1 || status=$?
    [ "$status" = "$1" ] || { echo "exec:$2 gave $status, not $1:" && cat "$work/printed" && exit 1; }
}

expect 0 "cat >>'$work/text'"
kernels=$(sed -n 's/.*: \([0-9]*\) kernels compiled.*/\1/p' "$work/printed")
for line in '#define pith_k_nvidia_ 0' '#pragma OPENCL FP_CONTRACT OFF'; do
    [ "$(grep -cxF "$line" "$work/text")" = "$kernels" ] || { echo "not each of $kernels kernels has $line" && exit 1; }
done
grep -q __kernel "$work/text"

expect 1 false
grep 'arithmetic_f32 does not compile' "$work/printed"
expect 1 'kill -KILL $$'
expect 3 "'$work/absent'"
expect 2 ''
