# The Fortran example, against the unpacked and moved packages.
. "$SOURCE/tests/install/user.sh"
need gfortran make
unpack
copy_project fortran
cp "$prefix"/share/doc/pith/examples/fortran/* fortran
apart "$CMAKE" -S fortran -B fortran/build "-DCMAKE_PREFIX_PATH=$prefix"
apart "$CMAKE" --build fortran/build -j 2
grep '^serial: a heat of 0.0608' <<<"$(PITH_DEVICE=serial apart fortran/build/plate)"
