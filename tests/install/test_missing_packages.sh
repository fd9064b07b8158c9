# Plain make and make install, on machines that lack something. Such a machine is a PATH, pkg-config's modules, and a
# stand-in for dpkg.
. "$SOURCE/tests/install/user.sh"
need make ninja pkg-config
mapfile -t packages < <(awk '$1 == "build" { print $2 }' "$SOURCE/scripts/packages.txt")
compiler=$CC

# Writes the program $1, which runs the shell text $2.
stand_in() {
    printf '#!/bin/sh\n%s\n' "$2" >"bin/$1"
    chmod +x "bin/$1"
}

# Starts again from a machine that has everything, and no dpkg.
new_machine() {
    rm -rf bin modules hidden build
    mkdir bin modules hidden
    for program in sh make ninja pkg-config ar ranlib as ld awk sed grep cat dirname id uname nproc; do
        ln -s "$(command -v "$program")" bin
    done
    stand_in cc "exec '$compiler' \"\$@\""
    # The build itself is other tests' subject, so ninja only plans it.
    stand_in cmake "[ \"\$1\" != --build ] || { : >'$work/built'; set -- \"\$@\" -- -n; }; exec '$CMAKE' \"\$@\""
    for program in apt-get apt sudo; do
        stand_in $program ": >'$work/installed'"
    done
    local IFS=: folder
    for folder in ${PKG_CONFIG_PATH-} ${PKG_CONFIG_LIBDIR:-$(pkg-config --variable pc_path pkg-config)}; do
        for module in "$folder"/*.pc; do
            [ ! -e "$module" ] || [ -e "modules/${module##*/}" ] || ln -s "$module" modules
        done
    done
    cmake_flags=
}

# Gives the machine a dpkg that has these packages.
dpkg_has() {
    stand_in dpkg-query "for last; do :; done; case ' $* ' in *\" \$last \"*) echo install ok installed ;; *) exit 1 ;; esac"
}

hide_header() {
    mkdir -p "hidden/$(dirname "$1")"
    echo '#error absent' >"hidden/$1"
    cmake_flags="-DCMAKE_FIND_ROOT_PATH=/nowhere -DCMAKE_FIND_ROOT_PATH_MODE_INCLUDE=ONLY"
}

# The Makefile does not quote BUILD, so the space in this folder's name is avoided.
here=$(mktemp -u)
ln -s "$work" "$here"
trap 'rm -rf "$work" "$here"' EXIT

run_make() {
    local status=0
    rm -f built
    env -u CC PATH="$here/bin" PKG_CONFIG_LIBDIR="$here/modules" PKG_CONFIG_PATH= CPATH="$here/hidden" \
        make -C "$SOURCE" BUILD="$here/build" PREFIX="$here/prefix" \
        CMAKE_FLAGS="-DCMAKE_DISABLE_FIND_PACKAGE_MPI=ON $cmake_flags" "$@" >printed 2>&1 || status=$?
    [ ! -e installed ] || fail "make $* tried to install a package"
    return $status
}

# names PACKAGES [TARGET]: make fails, and its command installs these packages and no other.
names() {
    if run_make "${@:2}"; then fail "make succeeded without $1"; fi
    grep -q "apt-get install $1\$" printed || fail "make did not name just $1: $(cat printed)"
}

builds() {
    run_make || fail "make failed: $(cat printed)"
    [ -e built ] || fail "make built nothing"
    if grep apt-get printed; then fail "make asked for a package"; fi
}

new_machine
rm bin/{cc,cmake,ninja,pkg-config}
dpkg_has
names "${packages[*]}"
grep -q 'apt-get install .*libarchive-dev' printed

# What dpkg has is not named, though there is no compiler to look for it with.
new_machine
rm bin/{cc,cmake}
dpkg_has libc6-dev opencl-c-headers zlib1g-dev libsuitesparse-dev
names 'gcc cmake' install

new_machine
rm bin/ninja
names ninja-build

new_machine
hide_header CL/cl.h
names opencl-c-headers

# From here on all else came from elsewhere than Debian. The folder that failed builds once the library is there.
new_machine
dpkg_has
mv modules/jansson.pc .
names libjansson-dev
mv jansson.pc modules
builds
rm bin/dpkg-query
builds

# A failure with another cause blames no package.
dpkg_has
cmake_flags=--no-such-option
if run_make; then fail "make ignored CMake's failure"; fi
if grep apt-get printed; then fail "make asked for a package"; fi
