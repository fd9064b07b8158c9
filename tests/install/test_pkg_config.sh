# A five-line Makefile, and a static link, with the flags of pkg-config.
. "$SOURCE/tests/install/user.sh"
need make pkg-config
unpack
copy_project made
PKG_CONFIG_PATH=$(dirname "$(find "$prefix" -name pith.pc)")
export PKG_CONFIG_PATH PATH="$prefix/bin:$PATH"
[ "$(pkg-config --modversion pith)" = "$VERSION" ]

apart make -C made
uses_shared_pith made/main
LD_LIBRARY_PATH="$PKG_CONFIG_PATH/.." check_program made/main

# pith-kernels finds the headers beside itself.
apart pith-kernels made/kernels.h

if [ -e "$prefix/bin/pith-mpi" ]; then
    apart make -C made ranks CC="$MPICC" "LDLIBS=\$(shell pkg-config --libs pith-mpi)"
    [ "$(LD_LIBRARY_PATH="$PKG_CONFIG_PATH/.." apart made/ranks)" = serial ]
fi

rm made/main
apart make -C made "LDLIBS=\$(subst -lpith,-l:libpith.a,\$(shell pkg-config --static --libs pith))"
if uses_shared_pith made/main; then fail "the static program needs libpith.so"; fi
check_program made/main

if command -v clang >/dev/null; then
    apart make -C made --always-make CC='clang -Wall -Werror -march=native -ffast-math'
    LD_LIBRARY_PATH="$PKG_CONFIG_PATH/.." check_program made/main
fi
