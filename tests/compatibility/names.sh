#!/bin/sh
# Usage: names.sh BUILD CC [--record]
# Lists every name that a user's source or script can depend on, and compares the list with the released one. A name
# that is gone breaks someone. A new one fails too until it is recorded, so that none becomes public by accident.
set -eu
build=$1 cc=$2 mode=${3-}
released=$(dirname "$0")/names.txt
command -v jq >/dev/null || exit 77
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export LC_ALL=C PITH_DEVICE=serial
pith=$build/pith

headers() {
    echo 'typedef int MPI_Comm;' >"$work/mpi.h"
    printf '#include <pith/%s.h>\n' random mpi | "$cc" -std=c11 -E -dD -I include -I "$work" - |
        awk '/^# [0-9]+ "/ { own = $3 ~ /^"include\//; next } own' >"$work/text"
    {
        awk '$1 == "#define" { sub(/\(.*/, "", $2); defined[$2] } $1 == "#undef" { delete defined[$2] }
             END { for (name in defined) print name }' "$work/text" | grep -v '^PITH_.*_H$'
        grep -v '^#' "$work/text" | grep -owE '(pith|PITH)_[[:alnum:]_]+'
    } | grep -vE '_$|__' | sed 's/^/name /'
}

# options LABEL COMMAND...
options() {
    label=$1
    shift
    "$@" --help | grep -oE '^ +(-[a-z](, | ))?(--[a-z-]+)?' | grep -oE -- '--?[a-z-]+' | sed "s/^/option $label /"
}

# members LABEL COMMAND...; the names of parameters and outputs are listed with the workloads instead.
members() {
    label=$1
    shift
    "$pith" "$@" --json "$work/out.json" >/dev/null
    jq -r --arg command "$label" 'del(.absent, .. .params?[]?, .. .outputs?[]?, .. .sizes?[]?[]?) | paths |
        "member \($command) \(map(strings) | join("."))"' "$work/out.json"
    rm "$work/out.json"
}

commands() {
    options pith-kernels "$build/pith-kernels"
    for command in devices list run compare report matrix solve; do
        options "pith $command" "$pith" $command
    done
    members devices devices
    members list list
    members run run memcpy norm2 --size small --repeat 1
    members compare compare tests/compatibility/format-1/peers.json
    members solve solve poisson2d:3
    members matrix matrix info poisson2d:3
    members matrix matrix color poisson2d:3
    "$pith" list --json - | jq -r '.workloads[] | "workload \(.name)" as $w |
        "\($w) parameters \(.parameters[].name)", (.arrays[] | "\($w) arrays \(.name) \(.dtype)")'
    "$pith" run norm2 --size small --repeat 1 --csv - | head -1 | tr -d '\r' | tr , '\n' | sed 's/^/column /'
    grep -rhoE '(getenv\(|variable = |\{)"PITH_[A-Z_]+' src tools/pith tools/support | sed 's/.*"/variable /'
}

headers >"$work/names"
commands >>"$work/names"
sort -u -o "$work/names" "$work/names"

comm -23 "$released" "$work/names" | sed 's/^/released, but gone: /' | grep . && exit 1
[ "$mode" != --record ] || cp "$work/names" "$released"
comm -13 "$released" "$work/names" | sed 's/^/new, and not recorded: /' | grep . || exit 0
echo "A name of Pith's own ends in an underscore, or has two in a row. If these are meant to be permanent, run 'make record'."
exit 1
