#!/bin/sh
# Usage: abi.sh BUILD CC [--record]
# Compares the binary interface with the released one, by libabigail: the shared libraries' symbols, and the types
# in the headers. New functions and constants pass. The types come from a probe that points to each function, so the
# libraries need no debugging information, and what the headers keep opaque stays free to change.
#
# Any change to a struct fails, even a field added at the end of one that the library owns: libabigail's rule for
# those also hides a field inserted in the middle. Read the report, and then record it.
set -eu
build=$1 cc=$2 mode=${3-}
here=$(dirname "$0")
command -v abidiff >/dev/null && [ "$(uname -m)" = x86_64 ] || exit 77
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# probe INCLUDE: makes $work/types.so from the headers in that folder. Other libraries' types are stood in for.
probe() {
    echo 'typedef struct any_mpi *MPI_Comm;' >"$work/mpi.h"
    echo 'typedef struct any_file FILE;' >"$work/stdio.h"
    printf '#include <pith/%s.h>\n' mpi unit/abi unit/grid >"$work/types.c"
    cat "$1"/pith/*.h "$1"/pith/unit/*.h |
        sed -n 's/^PITH_API [^(]*[ *]\(pith_[a-z0-9_]*\)(.*/__typeof__(\1) *type_of_\1;/p' >>"$work/types.c"
    sed -n 's/^typedef struct \(pith_[a-z_]*\) {/\1 *type_of_\1;/p' "$1/pith/unit/grid.h" >>"$work/types.c"
    "$cc" -std=c11 -gdwarf-4 -shared -fPIC -I "$1" -I "$work" "$work/types.c" -o "$work/types.so"
}

# handle NAME FILE
handle() {
    if [ "$mode" = --record ]; then
        # Only libpith_mpi calls the private symbols, and it accepts only the libpith of its own release.
        abidw --no-corpus-path --no-comp-dir-path --no-show-locs --no-elf-needed --short-locs --type-id-style hash \
            "$2" | grep -v "version='PITH_PRIVATE" >"$here/released/$1.abi"
    else
        abidiff --no-default-suppression --no-added-syms "$here/released/$1.abi" "$2"
    fi
}

probe include
handle types "$work/types.so"
for library in libpith libpith_mpi; do
    [ $library = libpith ] || [ -e "$build/$library.so" ] || continue
    objcopy --strip-debug "$build/$library.so" "$work/$library.so"
    handle $library "$work/$library.so"
done
[ "$mode" != --record ] || exit 0

# The check itself: expect VERDICT HEADER EDIT applies a sed script to a copy of the headers.
expect() {
    rm -rf "$work/include"
    cp -r include "$work/include"
    sed -i "$3" "$work/include/pith/$2"
    ! cmp -s "include/pith/$2" "$work/include/pith/$2" || { echo "'$3' changes nothing in $2"; exit 1; }
    probe "$work/include"
    verdict=compatible
    handle types "$work/types.so" >"$work/report" || verdict=incompatible
    [ $verdict = "$1" ] || { echo "'$3' in $2 was judged $verdict"; cat "$work/report"; exit 1; }
}
expect incompatible algorithms.h '/pith_sort(/d'
expect incompatible policy.h 's/(pith_index teams, int team_size)/(int teams, int team_size)/'
expect incompatible solver.h 's/double rtol;/float rtol;/'
expect incompatible solver.h 's/^} pith_solver_options;/int more; &/'
expect incompatible status.h 's/PITH_ERROR_FILE = 7/PITH_ERROR_FILE = 70/'
expect incompatible device.h 's/^ *bool is_gpu;/int more; &/'
expect incompatible unit/abi.h 's/^} pith_parameter_;/long more; &/'
expect compatible copy.h '$a PITH_API int pith_more(void);'
expect compatible status.h 's/PITH_OK = 0,/& PITH_ERROR_MORE = 99,/'
