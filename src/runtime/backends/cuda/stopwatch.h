/* Timing CUDA's commands by an event before and one after. The device's context is current for every call. */
#ifndef PITH_BACKENDS_CUDA_STOPWATCH_H
#define PITH_BACKENDS_CUDA_STOPWATCH_H

#include "runtime/backends/cuda/platform.h"
#include "runtime/core/hooks.h"

/* A moment known by both the device's clock and the host's. It starts zeroed. */
typedef struct pith_cuda_clock {
    CUstream stream; /* always idle */
    CUevent event;
    int64_t time;
} pith_cuda_clock;

/* False if the events cannot be made. */
bool pith_cuda_record_first(CUstream stream, pith_stopwatch *watch);

/* These two go around a command. The stopwatch is NULL unless a profile wants the command's time. */
static inline pith_stopwatch *pith_cuda_start_stopwatch(CUstream stream, bool is_kernel)
{
    pith_stopwatch *watch = PITH_PROFILE(command, is_kernel);
    return !watch || watch->first || pith_cuda_record_first(stream, watch) ? watch : NULL;
}

static inline void pith_cuda_stop_stopwatch(CUstream stream, const pith_stopwatch *watch)
{
    if (watch)
        pith_cu.cuEventRecord(watch->last, stream);
}

/* As a back end's read_stopwatch. */
bool pith_cuda_read_stopwatch(pith_cuda_clock *clock, pith_stopwatch *watch, bool wait);

void pith_cuda_close_clock(const pith_cuda_clock *clock);

#endif
