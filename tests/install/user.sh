# What the tests of an installed Pith share. SOURCE and BUILD are Pith's own folders, and VERSION its version.
# A test works in an empty folder outside both, which has a space in its name.
# shellcheck shell=bash
set -euo pipefail
trap 'echo "$0: line $LINENO failed: $BASH_COMMAND" >&2' ERR
set -E
unset CFLAGS CXXFLAGS LDFLAGS MAKEFLAGS MAKELEVEL CMAKE_GENERATOR
work=$(mktemp -d "${TMPDIR:-/tmp}/pith user.XXXXXX")
trap 'rm -rf "$work"' EXIT
cd "$work"
export PITH_CACHE_DIR="$work/cache"

fail() {
    echo "$0: $*" >&2
    exit 1
}

# Skips the test unless these programs are present.
need() {
    for program; do
        command -v "$program" >/dev/null || { echo "$program is absent"; exit 77; }
    done
}

# Makes the folder $1 hold a user's program, with the build files of tests/install/$1.
copy_project() {
    mkdir "$1"
    cp "$SOURCE"/tests/install/program/* "$SOURCE/tests/install/$1"/* "$1"
}

# Makes `origin` a repository of the tree as it stands, which need not be a checkout.
copy_origin() {
    mkdir origin
    (cd "$SOURCE" && tar -c --exclude=.venv CMakeLists.txt pyproject.toml ./*.md bench bindings cmake docs examples include src tools) |
        tar -x -C origin
    export GIT_CONFIG_GLOBAL=/dev/null
    unset GIT_DIR GIT_WORK_TREE GIT_INDEX_FILE
    git -C origin init --quiet
    git -C origin add .
    git -C origin -c user.name=user -c user.email= commit --quiet -m 'A copy'
}

# Unpacks the Debian packages, whose prefix is /usr, and moves them to $prefix.
unpack() {
    need dpkg-deb dpkg-shlibdeps file
    for package in "$PACKAGES"/*.deb; do
        dpkg-deb --extract "$package" root
    done
    prefix="$work/moved prefix"
    mv root/usr "$prefix"
    rmdir root
}

# Runs a command that cannot see Pith's own folders, if the system lets users make a mount namespace. If not,
# test_packages.sh still shows that nothing installed names them, and test_fetch_content.sh deletes its own.
apart() {
    local hide='mount -t tmpfs none "$BUILD" && mount -t tmpfs none "$SOURCE" && test ! -e "$SOURCE/include"'
    if unshare -rm sh -c "$hide" 2>/dev/null; then
        unshare -rm sh -c "$hide"' && exec "$@"' - "$@"
    else
        echo "(no mount namespace here, so the sources stay in view)" >&2
        "$@"
    fi
}

# Runs program/main.c, built as the command "$@".
check_program() {
    local device printed
    for device in openmp check; do
        printed=$(PITH_DEVICE=$device apart "$@") || fail "$printed"
        [ "$printed" = "Pith $VERSION on $device: sum 499500, loose 0" ] || fail "$* printed: $printed"
    done
}

uses_shared_pith() {
    grep -q 'NEEDED.*libpith[.]so[.][0-9]*]' <<<"$(readelf -d "$1")"
}
