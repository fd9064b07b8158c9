# FetchContent from a git URL. That build is then installed and deleted, and what it installed is used.
. "$SOURCE/tests/install/user.sh"
need git pkg-config make
copy_project fetched
copy_project found
copy_origin

# pkg-config knows only what the library needs, and not the command's libpng or the tests' cmocka.
mkdir modules
for module in libxxhash jansson; do
    ln -s "$(pkg-config --variable pcfiledir $module)/$module.pc" modules
done
export PKG_CONFIG_LIBDIR="$work/modules" PKG_CONFIG_PATH=

# Unoptimised, because the library is built again here.
apart "$CMAKE" -S fetched -B fetched/build -DCMAKE_BUILD_TYPE=Debug -DCMAKE_C_FLAGS_DEBUG=-ffast-math \
    "-DPITH_URL=file://$work/origin" "-DPITH_COMMIT=$(git -C origin rev-parse HEAD)"
apart "$CMAKE" --build fetched/build
check_program fetched/build/app
built=$(cd fetched/build/_deps/pith-build && echo libpith* pith-*)
[ "$built" = "libpith.a pith-kernels" ] || fail "the build made more than the program needs: $built"

apart "$CMAKE" fetched/build -DPITH_INSTALL=ON -DCMAKE_DISABLE_FIND_PACKAGE_MPI=ON
apart "$CMAKE" --build fetched/build
apart "$CMAKE" --install fetched/build --prefix "$work/prefix" >/dev/null
rm -rf origin fetched
mv prefix 'moved prefix'
apart "$CMAKE" -S found -B found/build "-DCMAKE_PREFIX_PATH=$work/moved prefix"
apart "$CMAKE" --build found/build
check_program found/build/app
