# The Debian packages: pith, and pith-mpi if MPI was found. Their shared libraries' dependencies are computed.
set(CPACK_PACKAGE_CONTACT "unspecified" CACHE STRING "The Maintainer field of the Debian packages")

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_PRE_BUILD_SCRIPTS "${PROJECT_SOURCE_DIR}/cmake/package/CompressPages.cmake")
set(CPACK_VERBATIM_VARIABLES ON)

set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS_PRIVATE_DIRS "${PROJECT_BINARY_DIR}")
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")

set(CPACK_DEBIAN_PITH_PACKAGE_NAME pith)
set(CPACK_DEBIAN_PITH_PACKAGE_DEPENDS "gcc | clang, libc6-dev")
set(CPACK_DEBIAN_PITH_PACKAGE_RECOMMENDS "python3-matplotlib, python3-jinja2, zlib1g-dev, libsuitesparse-dev")
set(CPACK_DEBIAN_PITH_PACKAGE_SUGGESTS "cmake, pkgconf, ocl-icd-libopencl1, opencl-icd")
set(CPACK_DEBIAN_PITH_DESCRIPTION "\
A kernel is written once in C11, and one binary runs it on serial, OpenMP,
CUDA or OpenCL. This package holds the libraries, the headers, the build
step pith-kernels, the pith command and the manual.")

set(CPACK_DEBIAN_MPI_PACKAGE_NAME pith-mpi)
set(CPACK_DEBIAN_MPI_PACKAGE_DEPENDS "pith (= ${PROJECT_VERSION})")
set(CPACK_DEBIAN_MPI_PACKAGE_RECOMMENDS "mpi-default-bin, mpi-default-dev")
set(CPACK_DEBIAN_MPI_DESCRIPTION "\
This package spreads Pith's vectors, sparse matrices and solvers over MPI
ranks. It holds the libraries, the header and the pith-mpi command.")

include(CPack)
