# Makes the Debian packages that the other tests unpack, and checks what they hold.
. "$SOURCE/tests/install/user.sh"
need dpkg-deb dpkg-shlibdeps file
rm -rf "$PACKAGES"
"$CPACK" --config "$BUILD/CPackConfig.cmake" -B "$PACKAGES"
rm -r "$PACKAGES/_CPack_Packages"
unpack

depends=$(dpkg-deb --field "$PACKAGES"/pith_"$VERSION"_*.deb Depends)
for package in libc6 'libg?omp' zlib1g libjansson4 libpng16; do
    grep -qE "$package" <<<"$depends" || fail "pith does not depend on $package, but on $depends"
done
[[ $depends != *mpi* ]] || fail "pith depends on MPI: $depends"

abi=$(sed -n "s/^#define PITH_ABI_ //p" "$(find "$prefix/include" -name abi.h)")
library=$(echo "$prefix"/lib*/libpith.so."$abi")
[ -e "$library" ] || library=$(echo "$prefix"/lib/*/libpith.so."$abi")
grep -q "SONAME.*libpith.so.$abi]" <<<"$(readelf -d "$library")"
if [ -e "$prefix/bin/pith-mpi" ]; then
    grep -qF "pith (= $VERSION)" <<<"$(dpkg-deb --field "$PACKAGES"/pith-mpi_*.deb Depends)"
    grep -qF "=> ${library%/*}/libpith.so" <<<"$(ldd "${library%/*}/libpith_mpi.so")"
fi

# Text may hold a short path such as /src by chance, but not with a file of the tree after it.
if grep -rlF --regexp="$SOURCE/"{src,include,bench,tools,cmake} -e "$BUILD/" "$prefix"; then
    fail "these files name the folder that they were built in"
fi

PITH_DEVICE=serial apart "$prefix/bin/pith" run stream --size small --repeat 1 --json results.json
# The command finds its own copy of the report's package, and passes that to Python.
printf '#!/bin/sh\necho "$1"; exit 1\n' >python && chmod +x python
printed=$(PITH_PYTHON=$PWD/python apart "$prefix/bin/pith" report results.json -o out || true)
[ "$printed" = "$prefix/bin/../share/pith/report" ] || fail "pith report ran $printed"
