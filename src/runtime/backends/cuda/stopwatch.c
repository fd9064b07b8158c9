#include "runtime/backends/cuda/stopwatch.h"

#include "runtime/core/machine.h"

/* Makes both events first, so that the last follows the command without delay. */
bool pith_cuda_record_first(CUstream stream, pith_stopwatch *watch)
{
    CUevent first, last;
    if (pith_cu.cuEventCreate(&first, 0))
        return false;
    if (pith_cu.cuEventCreate(&last, 0)) {
        pith_cu.cuEventDestroy_v2(first);
        return false;
    }
    watch->first = first;
    watch->last = last;
    pith_cu.cuEventRecord(first, stream);
    return true;
}

/* Anew each second, because the clocks drift and CUDA gives an interval as a float. */
static CUresult set_clock(pith_cuda_clock *clock)
{
    if (clock->time && pith_nanoseconds() - clock->time < 1000000000)
        return CUDA_SUCCESS;
    CUresult result =
        clock->stream ? CUDA_SUCCESS : pith_cu.cuStreamCreate(&clock->stream, CU_STREAM_NON_BLOCKING);
    if (!result && !clock->event)
        result = pith_cu.cuEventCreate(&clock->event, 0);
    if (!result)
        result = pith_cu.cuEventRecord(clock->event, clock->stream);
    if (!result)
        result = pith_cu.cuEventSynchronize(clock->event);
    clock->time = result ? 0 : pith_nanoseconds();
    return result;
}

bool pith_cuda_read_stopwatch(pith_cuda_clock *clock, pith_stopwatch *watch, bool wait)
{
    const CUresult result =
        wait ? pith_cu.cuEventSynchronize(watch->last) : pith_cu.cuEventQuery(watch->last);
    if (result == CUDA_ERROR_NOT_READY)
        return false;
    float offset, duration; /* in milliseconds */
    if (!result && !set_clock(clock) && !pith_cu.cuEventElapsedTime(&offset, clock->event, watch->first) &&
        !pith_cu.cuEventElapsedTime(&duration, watch->first, watch->last)) {
        watch->start = clock->time + (int64_t)(1e6 * offset);
        watch->stop = watch->start + (int64_t)(1e6 * duration);
    }
    pith_cu.cuEventDestroy_v2(watch->first);
    pith_cu.cuEventDestroy_v2(watch->last);
    return true;
}

void pith_cuda_close_clock(const pith_cuda_clock *clock)
{
    if (clock->event)
        pith_cu.cuEventDestroy_v2(clock->event);
    if (clock->stream)
        pith_cu.cuStreamDestroy_v2(clock->stream);
}
