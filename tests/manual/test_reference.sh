#!/bin/sh
# test_reference.sh WORK: docs/reference.md is what the headers give. And in a copy, the check does notice a new
# function, first for its missing comment and then for its missing entry.
set -eu
check() {
    "$PYTHON" scripts/write_reference.py --check
}

check

rm -rf "$1"
mkdir -p "$1"
cp --parents scripts/write_reference.py docs/reference.md include/pith/*.h "$1"
cd "$1"
printf '\nPITH_API void pith_novelty(void);\n' >>include/pith/view.h
check 2>&1 | grep 'view.h: pith_novelty has no comment'
sed -i '$i /* Is new. */' include/pith/view.h
check 2>&1 | grep 'is stale'
