/* The serial and openmp back ends, which differ only in their number of threads. */
#include "runtime/backends/host/backend.h"

#include "runtime/backends/host/chain/replay.h"
#include "runtime/core/integers.h"
#include "runtime/core/machine.h"
#include "runtime/core/status.h"
#include "runtime/core/tasks.h"
#include "runtime/core/types.h"

#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { HUGE_PAGE = 2 << 20, PARALLEL_BYTES = 256 << 10, SCRATCH_BYTES = 1 << 20 };

static const char *const isa_names[PITH_LOOPS_] = {
    [PITH_LOOP_BASELINE_] = "baseline", [PITH_LOOP_AVX2_] = "avx2", [PITH_LOOP_AVX512_] = "avx512"};

static int widest_loop(void)
{
#if defined(__x86_64__)
    __builtin_cpu_init();
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") && __builtin_cpu_supports("bmi2"))
        return __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512cd") &&
                       __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl")
                   ? PITH_LOOP_AVX512_
                   : PITH_LOOP_AVX2_;
#endif
    return PITH_LOOP_BASELINE_;
}

/* 0 if `isa` names none. */
static int loop_named(const char *isa)
{
    for (int loop = PITH_LOOP_BASELINE_; loop < PITH_LOOPS_; ++loop)
        if (strcmp(isa, isa_names[loop]) == 0)
            return loop;
    return 0;
}

pith_status pith_host_count(int *count)
{
    *count = 1;
    return PITH_OK;
}

pith_index pith_host_available(pith_device *device)
{
    (void)device;
    return pith_host_available_bytes();
}

void pith_host_describe(pith_device *device)
{
    pith_host_model(device->model, sizeof device->model);
    device->info.memory_bytes = pith_host_memory_bytes();
    cpu_set_t cpus;
    pith_host_cpus(&cpus);
    device->info.cache_bytes =
        pith_host_cache_bytes("", &cpus, (int)pith_larger(device->info.compute_units, 1));
}

static int default_threads(void)
{
    const int threads = omp_get_max_threads();
    return getenv("OMP_NUM_THREADS") ? threads : (int)pith_smaller(threads, pith_host_quota());
}

static pith_status open_host(pith_device *device, int index, const pith_device_options *options)
{
    (void)index;
    const char *isa = options->isa ? options->isa : getenv("PITH_ISA");
    const int loop = isa && *isa ? loop_named(isa) : widest_loop();
    if (loop == 0)
        return pith_refuse("the instruction set must be baseline, avx2 or avx512, not '%s'", isa);
    if (loop > widest_loop())
        return pith_fail(PITH_ERROR_UNAVAILABLE, "this processor lacks %s", isa);

    snprintf(device->target, sizeof device->target, "%s", isa_names[loop]);
    device->state = (void *)&isa_names[loop];
    device->info.host_memory = true;
    device->info.compute_units = options->threads ? options->threads : default_threads();
    pith_host_describe(device);
    device->info.max_team_size = device->info.max_vector_length = device->automatic_team = 1;
    device->info.scratch_bytes = SCRATCH_BYTES;
    return PITH_OK;
}

static pith_status open_serial(pith_device *device, int index, const pith_device_options *options)
{
    return open_host(device, index, &(pith_device_options){.threads = 1, .isa = options->isa});
}

static void close_host(pith_device *device)
{
    (void)device;
}

static pith_status allocate(pith_memory *memory)
{
    if (posix_memalign(&memory->base, PITH_ALIGNMENT, (size_t)memory->bytes) != 0)
        return pith_out_of_memory();
    if (memory->bytes >= 2 * (pith_index)HUGE_PAGE) {
        const size_t page = (size_t)sysconf(_SC_PAGESIZE), skipped = page - (uintptr_t)memory->base % page;
        madvise((char *)memory->base + skipped, (size_t)memory->bytes - skipped, MADV_HUGEPAGE);
    }
    return PITH_OK;
}

static void release(pith_memory *memory)
{
    free(memory->base);
}

/* A copy, or zeroing if `from` is NULL. */
typedef struct {
    char *to;
    const char *from;
    pith_index bytes;
} writing;

static void write_lines(void *context, int thread, pith_index first, pith_index end)
{
    (void)thread;
    const writing *w = context;
    const pith_index at = first * PITH_ALIGNMENT;
    const size_t length = (size_t)(pith_smaller(end * PITH_ALIGNMENT, w->bytes) - at);
    if (w->from)
        memcpy(w->to + at, w->from + at, length);
    else
        memset(w->to + at, 0, length);
}

/* Each thread takes the share that a kernel over the same array gives it, so a page is first touched where it
 * will be used. The C library needs a share in one piece, to see that it should store past the caches. */
static pith_status write_shares(const pith_device *device, writing w)
{
    const pith_index lines = pith_ceil_div(w.bytes, PITH_ALIGNMENT);
    if (w.bytes < PARALLEL_BYTES)
        write_lines(&w, 0, 0, lines);
    else
        pith_run_pieces(&(pith_loop){lines, device->info.compute_units, .whole_shares = true, .context = &w,
                                     .run = write_lines});
    return PITH_OK;
}

static pith_status zero(pith_queue *queue, const pith_memory *memory)
{
    return write_shares(queue->device, (writing){memory->base, NULL, memory->bytes});
}

static pith_status transfer(pith_queue *queue, pith_address to, pith_address from, pith_index bytes)
{
    return write_shares(queue->device, (writing){pith_pointer(to), pith_pointer(from), bytes});
}

static pith_runner runner_of(const pith_device *device)
{
    return (pith_runner){.threads = device->info.compute_units,
                         .loop = (int)((const char *const *)device->state - isa_names)};
}

static pith_status launch_on_host(pith_queue *queue, const pith_launch *launch)
{
    const pith_runner runner = runner_of(queue->device);
    return pith_run_launch(queue->device, &runner, launch);
}

static pith_status replay(pith_queue *queue, pith_segment *segment)
{
    const pith_runner runner = runner_of(queue->device);
    return pith_replay_on_host(queue, &runner, segment);
}

#define HOST_BACKEND(backend_name, opener)                                                                  \
    {                                                                                                       \
        .name = (backend_name), .count = pith_host_count, .open = (opener), .close = close_host,            \
        .available_bytes = pith_host_available, .allocate = allocate, .release = release, .zero = zero,     \
        .transfer = transfer, .launch = launch_on_host, .replay = replay, .forget_plan = pith_forget_chains \
    }

const pith_backend pith_serial_backend = HOST_BACKEND("serial", open_serial);
const pith_backend pith_openmp_backend = HOST_BACKEND("openmp", open_host);
