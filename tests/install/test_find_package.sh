# find_package, against the unpacked and moved packages.
. "$SOURCE/tests/install/user.sh"
need make c++
unpack
copy_project found
copy_project mixed

# The shared library asks nothing of its user but a compiler.
apart "$CMAKE" -S found -B found/build -G 'Unix Makefiles' "-DCMAKE_PREFIX_PATH=$prefix" --no-warn-unused-cli \
    -DCMAKE_DISABLE_FIND_PACKAGE_{MPI,OpenMP,ZLIB,PkgConfig}=ON
apart "$CMAKE" --build found/build
uses_shared_pith found/build/app
check_program found/build/app

# A changed kernel file is built again.
sed -i 's/x\[i\] = (double)i/x[i] = 2/' found/kernels.h
apart "$CMAKE" --build found/build
grep 'sum 2000,' <<<"$(PITH_DEVICE=serial found/build/app)"

CC=cc apart "$CMAKE" -S mixed -B mixed/build "-DCMAKE_PREFIX_PATH=$prefix"
apart "$CMAKE" --build mixed/build
if uses_shared_pith mixed/build/app; then fail "the static program needs libpith.so"; fi
check_program mixed/build/app
if [ -e "$prefix/bin/pith-mpi" ]; then
    [ "$(apart mixed/build/with_mpi)" = serial ]
    [ "$(apart mixed/build/with_mpi_static)" = serial ]
fi

# refused REQUEST CAUSE
refused() {
    sed -i "s/^find_package.*/find_package(Pith $1)/" found/CMakeLists.txt
    if printed=$("$CMAKE" found/build 2>&1); then fail "find_package(Pith $1) succeeded"; fi
    grep -q "$2" <<<"$printed" || fail "$printed"
}
refused '1 REQUIRED COMPONENTS mpi' 'Component mpi'
refused '1 REQUIRED COMPONENTS fortran' 'no such component'
refused "$((${VERSION%%.*} + 1)) REQUIRED" 'compatible'
