#!/bin/sh
# check_page.sh WORK PAGE: checks a page's links and excerpts, builds its code in the folder WORK, and runs its
# programs. pages/NAME.c and pages/NAME.h, where they exist, declare what the code of NAME.md leaves out.
# CMakeLists.txt sets CC, CFLAGS, CPATH, HEADERS, KERNELS and LIBRARY.
set -eu
here=$(dirname "$0") work=$1 page=$2
name=$(basename "$page" .md)

fail() {
    echo "$page: $*"
    exit 1
}

# Whether a compile has read this file, by the given lists of dependencies.
was_read() {
    file=$1
    shift
    grep -qsE "[ /]$file( |\$)" "$@"
}

rm -rf "$work"
mkdir -p "$work"
awk -f "$here/links.awk" "$page"
awk -v work="$work" -f "$here/blocks.awk" "$page"
for ending in c h; do
    [ ! -e "$here/pages/$name.$ending" ] || cp "$here/pages/$name.$ending" "$work/page.$ending"
done
cd "$work"

for header in $(ls | grep '\.h$' | grep -v '_generic\.h$'); do
    "$KERNELS" "$header" -o "$header.o" --depfile "$header.d" -- "$CC" $CFLAGS -I. "-I$HEADERS"
    # 3 says that NVRTC is absent. It leaks where it is present.
    ASAN_OPTIONS=detect_leaks=0 "$KERNELS" "$header" --verify cuda -- "$CC" -I. "-I$HEADERS" || [ $? -eq 3 ]
done

for source in $(ls | grep '\.c$'); do
    program=${source%.c}
    "$CC" $CFLAGS -MMD -c "$source"
    nm "$program.o" | grep -q ' T main$' || continue

    units=
    for unit in *.h.o; do
        [ ! -e "$unit" ] || ! was_read "${unit%.o}" "$program.d" || units="$units $unit"
    done
    "$CC" $CFLAGS "$program.o" $units "$LIBRARY" "-Wl,-rpath,$(dirname "$LIBRARY")" -lm -lklu -lz -o "$program"
    "./$program" >"$program.printed" || fail "$source ends with status $?"
done

for included in $(ls | grep -E '(\.inc|_generic\.h)$'); do
    was_read "$included" ./*.d || fail "nothing includes $included; add it to tests/manual/pages/$name.c"
done

for output in $(ls | grep '\.out$'); do
    diff "$output" "${output%.out}.printed" || fail "${output%.out}.c does not print $output"
done
