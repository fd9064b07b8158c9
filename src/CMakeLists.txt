# Everything that holds no kernel. The build step links it, to compile the kernels of the rest.
add_library(pith_runtime OBJECT
    runtime/core/cache.c runtime/core/cache_folder.c runtime/core/device.c runtime/core/launch.c runtime/core/layout.c runtime/core/library.c runtime/core/loan.c runtime/core/machine.c
    runtime/core/memory.c runtime/core/order.c runtime/core/overlap.c runtime/core/policy.c runtime/core/queue.c runtime/core/replacement.c runtime/core/signals.c runtime/core/status.c
    runtime/core/subview.c runtime/core/types.c runtime/core/view.c
    runtime/core/cgroup.c runtime/core/fenv.c runtime/core/lock.c runtime/core/per_thread.c runtime/core/pool.c runtime/core/stack.c runtime/core/system_files.c runtime/core/tasks.c
    runtime/core/threads.c
    runtime/backends/host/backend.c runtime/backends/host/for.c runtime/backends/host/reduce.c runtime/backends/host/run.c runtime/backends/host/scan.c
    runtime/backends/host/share.c runtime/backends/host/stream.c
    runtime/backends/check/backend.c runtime/backends/check/crew.c runtime/backends/check/race.c runtime/backends/check/watch.c
    runtime/backends/gpu/launch.c runtime/backends/gpu/packing.c runtime/backends/gpu/programs.c runtime/backends/gpu/queue.c
    runtime/backends/gpu/variant.c
    runtime/backends/cuda/backend.c runtime/backends/cuda/kernels.c runtime/backends/cuda/nvrtc.c runtime/backends/cuda/platform.c runtime/backends/cuda/stopwatch.c
    runtime/backends/opencl/backend.c runtime/backends/opencl/features.c runtime/backends/opencl/kernels.c runtime/backends/opencl/platform.c
    runtime/backends/opencl/commands.c runtime/backends/opencl/stopwatch.c)
target_sources(pith_runtime PRIVATE
    runtime/profile/hooks.c runtime/profile/kokkos.c runtime/profile/lanes.c runtime/profile/name.c runtime/profile/nvtx.c runtime/profile/session.c runtime/profile/summary.c
    runtime/profile/table.c runtime/profile/threads.c runtime/profile/trace.c runtime/profile/trace_file.c)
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
    sparse/product/analysis.c sparse/check.c sparse/build/digits.c sparse/build/entries.c sparse/build/generate.c sparse/build/group.c sparse/build/inspect.c sparse/matrix.c
    sparse/build/merge.c sparse/product/multiply.c sparse/product/packing.c sparse/build/permute.c sparse/build/reflect.c sparse/build/sort.c sparse/graph/color.c sparse/graph/reverse_map.c)
pith_add_kernels(pith_library
    sparse/product/analysis_kernels.h sparse/check_kernels.h sparse/build/digits_kernels.h sparse/build/entries_kernels.h sparse/build/generate_kernels.h
    sparse/build/group_kernels.h sparse/build/inspect_kernels.h sparse/build/merge_kernels.h sparse/product/multiply_kernels.h
    sparse/product/packing_kernels.h sparse/build/permute_kernels.h sparse/build/reflect_kernels.h sparse/build/sort_kernels.h sparse/graph/color_kernels.h)

target_sources(pith_library PRIVATE
    sparse/io/assemble.c sparse/io/decimal.c sparse/io/entries.c sparse/io/header.c sparse/io/read.c sparse/io/source.c sparse/io/text.c sparse/io/write.c
    solver/krylov/bicgstab.c solver/krylov/cg.c solver/create.c solver/krylov/gmres.c solver/precondition/precondition.c solver/solve.c solver/krylov/steps.c)
pith_add_kernels(pith_library solver/krylov/pass_kernels.h solver/precondition/precondition_kernels.h solver/krylov/step_kernels.h)
target_link_libraries(pith_library PRIVATE ZLIB::ZLIB)

pith_add_libraries(pith ALIAS pith OBJECTS pith_runtime pith_library
    USES ZLIB::ZLIB OpenMP::OpenMP_C Threads::Threads ${CMAKE_DL_LIBS})
