#!/bin/sh
# test_faults.sh WORK: check_page.sh accepts a sound page, and refuses each kind of faulty one for its fault.
set -eu
check=$(dirname "$0")/check_page.sh
rm -rf "$1"
mkdir -p "$1/examples"
cd "$1"
printf 'int one;\n    int  two;\nint three;\n' >examples/three.c

# Checks the page that is given as printf's format, with ~ for a backquote.
check_page() {
    printf "$1\n" | tr '~' '`' >page.md
    sh "$check" "$PWD/work" page.md >said 2>&1
}

refuses() {
    if check_page "$2" || ! grep -q "$1" said; then
        printf 'expected "%s" for this page:\n' "$1"
        cat page.md said
        exit 1
    fi
}

check_page '# A ~b~, c\n[d](#a-b-c) [e](examples/three.c) ~f[g](h)~
~~~c examples/three.c\nint one;\nint two;\n~~~
~~~c examples/three.c\nint one;\n...\nint three;\n~~~' || {
    cat said
    exit 1
}

refuses 'page.md:1: the link to absent.md' '[a](absent.md)'
refuses 'page.md:2: the link to page.md#b' '# A\n[a](#a) [b](page.md#b)\n~~~sh\n# b\n~~~'
refuses 'page.md:1: nothing compiles' '~~~c\nint a;\n~~~'
refuses 'page.md:1: nothing compiles' '~~~cmake CMakeLists.txt\nproject(a)\n~~~'
refuses 'unknown language C' '~~~C a.c\nint a;\n~~~'
refuses 'never ends' '~~~c a.c\nint a;'
refuses 'not a file that the tests build' '~~~c examples/absent.c\nint one;\n~~~'
refuses 'not in examples/three.c' '~~~c examples/three.c\nint one;\nint three;\n~~~'
refuses 'not in examples/three.c' '~~~c examples/three.c\nint three;\n...\nint one;\n~~~'
refuses 'nothing includes a.inc' '~~~c a.inc\nint a;\n~~~'
refuses 'page.md:2:.*absent' '~~~c a.c\nint a(void) { return absent(); }\n~~~'
refuses 'page.md:3:.*long double' '~~~c a.h\n#include <pith/kernel.h>\nPITH_FOR(a, i, (OUT, int, b)) { b[i] = (int)(long double)i; }\n~~~'
refuses 'a.c ends with status 3' '~~~c a.c\nint main(void) { return 3; }\n~~~'
refuses 'a.c does not print a.out' '~~~c a.c\nint main(void) { return 0; }\n~~~\n~~~text a.out\n1\n~~~'
