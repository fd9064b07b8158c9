/* Prefix sums and radix sorts from CUB, with their work space allocated beforehand. */
#include "cuda_peer.h"

#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_scan.cuh>

namespace
{

struct work_space {
    void *memory; /* CUB takes a null pointer as the question of how much it needs */
    size_t bytes;
    void *other_keys, *other_values;
};

work_space &space_of(task *t)
{
    return *static_cast<work_space *>(t->state);
}

template <class T> const char *scan(task *t)
{
    work_space &w = space_of(t);
    return cuda_failure(cub::DeviceScan::InclusiveSum(
        w.memory, w.bytes, static_cast<const T *>(task_array(t, "terms")),
        static_cast<T *>(task_array(t, "sums")), int(task_whole(t, "n")), stream));
}

/* Keys of 32 and 64 bits take an even number of passes, and so end where they began. */
template <class T> const char *sort(task *t)
{
    work_space &w = space_of(t);
    cub::DoubleBuffer<T> keys(static_cast<T *>(task_array(t, "keys")), static_cast<T *>(w.other_keys));
    return cuda_failure(cub::DeviceRadixSort::SortKeys(w.memory, w.bytes, keys, int(task_whole(t, "n")), 0,
                                                       8 * sizeof(T), stream));
}

const char *sort_pairs(task *t)
{
    using pair_of_buffers = cub::DoubleBuffer<uint32_t>;
    work_space &w = space_of(t);
    pair_of_buffers keys(static_cast<uint32_t *>(task_array(t, "keys")),
                         static_cast<uint32_t *>(w.other_keys));
    pair_of_buffers values(static_cast<uint32_t *>(task_array(t, "values")),
                           static_cast<uint32_t *>(w.other_values));
    return cuda_failure(cub::DeviceRadixSort::SortPairs(w.memory, w.bytes, keys, values,
                                                        int(task_whole(t, "n")), 0, 32, stream));
}

template <const char *run(task *), size_t key_bytes, size_t value_bytes> const char *prepare(task *t)
{
    const size_t n = task_whole(t, "n");
    t->state = new work_space{};
    work_space &w = space_of(t);
    const char *error = run(t);
    if (!error)
        error = cuda_failure(cudaMalloc(&w.memory, w.bytes));
    if (!error)
        error = cuda_failure(cudaMalloc(&w.other_keys, n * key_bytes));
    return error ? error : cuda_failure(cudaMalloc(&w.other_values, n * value_bytes));
}

void release(task *t)
{
    work_space *w = static_cast<work_space *>(t->state);
    if (!w)
        return;
    cudaFree(w->memory);
    cudaFree(w->other_keys);
    cudaFree(w->other_values);
    delete w;
}

const char *start(peer_setup *setup)
{
    snprintf(setup->version, sizeof setup->version, "%d.%d.%d", CUB_MAJOR_VERSION, CUB_MINOR_VERSION,
             CUB_SUBMINOR_VERSION);
    return open_stream(setup);
}

const routine routines[] = {
    {"scan", "i32", scan<int32_t>, prepare<scan<int32_t>, 0, 0>, release},
    {"scan", "f64", scan<double>, prepare<scan<double>, 0, 0>, release},
    {"sort", "u32", sort<uint32_t>, prepare<sort<uint32_t>, 4, 0>, release},
    {"sort", "f64", sort<double>, prepare<sort<double>, 8, 0>, release},
    {"sort-pairs", "u32", sort_pairs, prepare<sort_pairs, 4, 4>, release},
    {},
};

} // namespace

const peer bench_peer = {routines, start, wait_for_stream, close_stream};
