# Everything that holds no kernel. The build step links it, to compile the kernels of the rest.
add_library(pith_runtime OBJECT
    core/cache.c core/cache_folder.c core/device.c core/launch.c core/layout.c core/library.c core/loan.c core/machine.c
    core/memory.c core/order.c core/overlap.c core/policy.c core/queue.c core/replacement.c core/signals.c core/status.c
    core/subview.c core/types.c core/view.c
    core/cgroup.c core/fenv.c core/lock.c core/per_thread.c core/pool.c core/stack.c core/system_files.c core/tasks.c
    core/threads.c
    backends/host/backend.c backends/host/for.c backends/host/reduce.c backends/host/run.c backends/host/scan.c
    backends/host/share.c backends/host/stream.c
    backends/check/backend.c backends/check/crew.c backends/check/race.c backends/check/watch.c
    backends/gpu/launch.c backends/gpu/packing.c backends/gpu/programs.c backends/gpu/queue.c
    backends/gpu/variant.c
    backends/cuda/backend.c backends/cuda/kernels.c backends/cuda/nvrtc.c backends/cuda/platform.c backends/cuda/stopwatch.c
    backends/opencl/backend.c backends/opencl/features.c backends/opencl/kernels.c backends/opencl/platform.c
    backends/opencl/commands.c backends/opencl/stopwatch.c)
target_sources(pith_runtime PRIVATE
    profile/hooks.c profile/kokkos.c profile/lanes.c profile/name.c profile/nvtx.c profile/session.c profile/summary.c
    profile/table.c profile/threads.c profile/trace.c profile/trace_file.c)
pith_library_settings(pith_runtime)
target_include_directories(pith_runtime SYSTEM PRIVATE ${xxhash_INCLUDE_DIRS} ${jansson_INCLUDE_DIRS} ${PITH_OPENCL_HEADERS})

add_library(pith_library OBJECT algorithms/copy.c algorithms/strided.c)
pith_library_settings(pith_library)
pith_add_kernels(pith_library algorithms/strided_kernels.h)

target_sources(pith_library PRIVATE
    algorithms/operands.c algorithms/prefix_sum.c algorithms/random.c algorithms/sort/sort.c algorithms/sort/spans.c algorithms/sort/tiles.c
    vector/permute.c vector/reduction.c vector/update.c)
pith_add_kernels(pith_library
    algorithms/prefix_sum_kernels.h algorithms/random_kernels.h algorithms/sort/spans_kernels.h algorithms/sort/tiles_kernels.h
    vector/permute_kernels.h vector/reduction_kernels.h vector/update_kernels.h)

target_sources(pith_library PRIVATE
    sparse/analysis.c sparse/check.c sparse/digits.c sparse/entries.c sparse/generate.c sparse/group.c sparse/inspect.c sparse/matrix.c
    sparse/merge.c sparse/multiply.c sparse/packing.c sparse/permute.c sparse/reflect.c sparse/sort.c graph/color.c graph/reverse_map.c)
pith_add_kernels(pith_library
    sparse/analysis_kernels.h sparse/check_kernels.h sparse/digits_kernels.h sparse/entries_kernels.h sparse/generate_kernels.h
    sparse/group_kernels.h sparse/inspect_kernels.h sparse/merge_kernels.h sparse/multiply_kernels.h
    sparse/packing_kernels.h sparse/permute_kernels.h sparse/reflect_kernels.h sparse/sort_kernels.h graph/color_kernels.h)

target_sources(pith_library PRIVATE
    io/assemble.c io/decimal.c io/entries.c io/header.c io/read.c io/source.c io/text.c io/write.c
    solver/bicgstab.c solver/cg.c solver/create.c solver/gmres.c solver/precondition.c solver/solve.c solver/steps.c)
pith_add_kernels(pith_library solver/pass_kernels.h solver/precondition_kernels.h solver/step_kernels.h)
target_link_libraries(pith_library PRIVATE ZLIB::ZLIB)

pith_add_libraries(pith ALIAS pith OBJECTS pith_runtime pith_library
    USES ZLIB::ZLIB OpenMP::OpenMP_C Threads::Threads ${CMAKE_DL_LIBS})
