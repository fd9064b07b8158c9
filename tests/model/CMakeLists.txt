set(everywhere DEVICES serial openmp check opencl cuda)

pith_add_test(test_array_reducers SOURCES test_array_reducers.c fixed_order.c KERNELS array_reducer_kernels.h
    ${everywhere})
pith_add_test(test_atomics SOURCES test_atomics.c KERNELS atomic_kernels.h ${everywhere})
pith_add_test(test_copies SOURCES test_copies.c ${everywhere})
pith_add_test(test_devices SOURCES test_devices.c ${everywhere})
pith_add_test(test_environment SOURCES test_environment.c KERNELS environment_kernels.h LIBRARIES OpenMP::OpenMP_C
    ${everywhere})
pith_add_test(test_high_ranks SOURCES test_high_ranks.c fixed_order.c KERNELS high_rank_kernels.h ${everywhere})
pith_add_test(test_language SOURCES test_language.c KERNELS language_kernels.h contracted_kernels.h fused_kernels.h
    ${everywhere})
pith_add_test(test_launches SOURCES test_launches.c KERNELS launch_kernels.h LIBRARIES OpenMP::OpenMP_C ${everywhere})
pith_add_test(test_one_meaning SOURCES test_one_meaning.c KERNELS meaning_kernels.h ${everywhere})
pith_add_test(test_ordered_scans SOURCES test_ordered_scans.c KERNELS ordered_scan_kernels.h ${everywhere})
pith_add_test(test_passes SOURCES test_passes.c KERNELS pass_kernels.h ${everywhere})
pith_add_test(test_plain_c SOURCES test_plain_c.c KERNELS plain_c_kernels.h ${everywhere})
pith_add_test(test_ranges SOURCES test_ranges.c KERNELS range_kernels.h LIBRARIES many_cores ${everywhere})
pith_add_test(test_reductions SOURCES test_reductions.c fixed_order.c KERNELS reduction_kernels.h LIBRARIES many_cores
    ${everywhere})
pith_add_test(test_refused_launches SOURCES test_refused_launches.c KERNELS subscript_kernels.h ${everywhere})
pith_add_test(test_scans SOURCES test_scans.c fixed_order.c KERNELS scan_kernels.h ${everywhere})
pith_add_test(test_scatter SOURCES test_scatter.c KERNELS scatter_kernels.h LIBRARIES many_cores ${everywhere})
pith_add_test(test_sequences SOURCES test_sequences.c KERNELS sequence_kernels.h LIBRARIES many_cores ${everywhere})
pith_add_test(test_team_order SOURCES test_team_order.c fixed_order.c KERNELS team_order_kernels.h ${everywhere})
pith_add_test(test_teams SOURCES test_teams.c KERNELS team_kernels.h ${everywhere})
pith_add_test(test_view_structs SOURCES test_view_structs.c KERNELS view_struct_kernels.h ${everywhere})
pith_add_test(test_views SOURCES test_views.c ${everywhere})

pith_add_test(test_streams SOURCES test_streams.c KERNELS stream_kernels.h DEVICES serial openmp)
target_include_directories(test_streams PRIVATE "${PROJECT_SOURCE_DIR}/src")

# Its references must round as the kernels do.
target_compile_options(test_reductions PRIVATE -ffp-contract=off)

pith_add_test(test_check_device SOURCES test_check_device.c KERNELS mistaken_kernels.h DEVICES check)

pith_add_test(test_cuda SOURCES test_cuda.c KERNELS cuda_kernels.h LIBRARIES ${CMAKE_DL_LIBS} DEVICES cuda)
target_include_directories(test_cuda PRIVATE "${PROJECT_SOURCE_DIR}/src")

find_path(PITH_CUDA_HEADERS nvrtc.h PATHS /usr/local/cuda ENV CUDA_HOME PATH_SUFFIXES include)
if(PITH_CUDA_HEADERS)
    pith_add_test(test_cuda_declarations SOURCES test_cuda_declarations.c)
    target_include_directories(test_cuda_declarations PRIVATE "${PROJECT_SOURCE_DIR}/src")
    target_include_directories(test_cuda_declarations SYSTEM PRIVATE "${PITH_CUDA_HEADERS}")
else()
    pith_register_test(test_cuda_declarations COMMAND sh -c "exit ${PITH_SKIPPED}")
endif()
