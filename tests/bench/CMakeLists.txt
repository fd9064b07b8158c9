# Peers in a folder of their own: the plain ones, and one that goes wrong under OpenBLAS's name.
include("${PROJECT_SOURCE_DIR}/bench/peers/add_peer.cmake")
set(PEER_FLAGS -O1 $<$<C_COMPILER_ID:Clang>:-Wno-pass-failed>) # its simd loops need not vectorise here
add_peer(plain_openmp SOURCES "${PROJECT_SOURCE_DIR}/bench/peers/plain_openmp.c" LIBRARIES OpenMP::OpenMP_C m)
add_loops_peer(loops_openmp SOURCES "${PROJECT_SOURCE_DIR}/bench/peers/loops/openmp.c" LIBRARIES OpenMP::OpenMP_C m)
add_peer(faulty_peer SOURCES faulty_peer.c)
set_target_properties(faulty_peer PROPERTIES OUTPUT_NAME openblas)
pith_strict(plain_openmp)
pith_strict(loops_openmp)
pith_strict(faulty_peer)

pith_add_test(test_bench SOURCES test_bench.c LIBRARIES pith_test_shell)
target_compile_definitions(test_bench PRIVATE "MODULES=\"${CMAKE_CURRENT_BINARY_DIR}\"")
add_dependencies(test_bench pith-bench pith_command plain_openmp loops_openmp faulty_peer)

pith_add_test(test_loops SOURCES test_loops.c LIBRARIES pith_test_shell DEVICES serial openmp check opencl cuda)
add_dependencies(test_loops pith-bench)

# Never built. It shows the linter the other peers' files that need no peer's headers.
add_library(linted_peers OBJECT EXCLUDE_FROM_ALL
    ../../bench/peers/sparse/petsc.c ../../bench/peers/sparse/process.c ../../bench/peers/sparse/scipy.c)
target_include_directories(linted_peers PRIVATE ../../bench/peers)
target_compile_definitions(linted_peers PRIVATE _GNU_SOURCE)
