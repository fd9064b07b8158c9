# A cross build runs the build step through CMAKE_CROSSCOMPILING_EMULATOR. Here the build step is made a file that
# this machine refuses to execute, and the emulator is the dynamic loader, with an argument.
. "$SOURCE/tests/install/user.sh"
need readelf make
unpack
copy_project found
loader=$(readelf --program-headers "$prefix/bin/pith-kernels" | sed -n 's/.*interpreter: \(.*\)]/\1/p')
chmod a-x "$prefix/bin/pith-kernels"

# build FOLDER SETTING...
build() {
    "$CMAKE" -S found -B "$@" "-DCMAKE_PREFIX_PATH=$prefix" && "$CMAKE" --build "$1"
}

emulator="-DCMAKE_CROSSCOMPILING_EMULATOR=$loader;--argv0;an emulated program"
build cross "$emulator" -DCMAKE_SYSTEM_NAME=Linux
check_program cross/app

# As in CMake's own commands, a native build does not use the emulator.
if printed=$(LC_ALL=C build native "$emulator" 2>&1); then fail "the build step ran without being executable"; fi
grep -q 'pith-kernels.*Permission denied' <<<"$printed" || fail "$printed"
