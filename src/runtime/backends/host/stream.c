#include "runtime/backends/host/stream.h"

#include "runtime/core/integers.h"
#include "runtime/core/types.h"

#include <pith/kernel.h>
#include <string.h>

#if defined(__x86_64__)
enum { CAN_BYPASS = 1 };
#else
enum { CAN_BYPASS = 0 };
#endif

enum {
    LONG_RANGE = 1 << 16,
    LONG_BYTES = 32 << 20, /* more than the cores' own caches hold */
    STRIP_BYTES = 1024,    /* this and the next, of the widest view */
    AHEAD_BYTES = 4096,
    SHORTEST_STRIP = 64, /* a whole number of vectors, so that no index moves to the loop's scalar rest */
    STAGE_BYTES = 16 << 10,
};

/* It may lie outside the view. */
static char *element(const void *view, pith_index index, pith_index size)
{
    return (char *)((uintptr_t)view + (uintptr_t)(index * size));
}

static pith_index bytes_per_index(const pith_parameter_ *view)
{
    return (pith_index)view->pace * view->size;
}

pith_streams pith_plan_streams(const pith_device *device, const pith_launch *launch)
{
    const pith_kernel_ *kernel = launch->kernel;
    const pith_domain *domain = &launch->domain;
    pith_streams streams = {0};
    if (domain->count < LONG_RANGE)
        return streams;
    pith_index bytes = 0, widest = 1;
    for (int k = 0; k < kernel->parameter_count; ++k) {
        const pith_parameter_ *view = &kernel->parameters[k];
        if (view->pace > 0 && pith_view_argument(launch, k)->info.count >= domain->count) {
            streams.fetched |= 1UL << k;
            bytes += bytes_per_index(view) * domain->count;
            widest = pith_larger(widest, bytes_per_index(view));
        }
    }
    streams.strip = pith_larger(pith_power_below(STRIP_BYTES / widest), SHORTEST_STRIP);
    streams.ahead = pith_larger(AHEAD_BYTES / widest, streams.strip);

    /* What fits in the cache is better left there for the next kernel. */
    pith_index room = CAN_BYPASS && bytes > device->info.cache_bytes ? STAGE_BYTES : 0;
    for (int k = 0; k < kernel->parameter_count; ++k) {
        const pith_parameter_ *view = &kernel->parameters[k];
        if (!view->overwritten || streams.strip * view->size > room)
            continue;
        const char *base = pith_pointer(pith_view_argument(launch, k)->address);
        if ((uintptr_t)element(base, domain->begin[2], view->size) % sizeof(pith_piece_) == 0) {
            streams.stored |= 1UL << k;
            room -= streams.strip * view->size;
        }
    }
    /* A light body leaves room for so many loads that the processor's own prefetcher does as well. */
    streams.fetched = kernel->light || bytes < LONG_BYTES ? 0 : streams.fetched & ~streams.stored;
    return streams.fetched | streams.stored ? streams : (pith_streams){0};
}

void pith_run_strips(const pith_streams *streams, const pith_kernel_ *kernel, pith_loop_function_ *loop,
                     const pith_work_ *work)
{
    _Alignas(PITH_ALIGNMENT) char stage[STAGE_BYTES];
    pith_argument_ arguments[PITH_MAX_PARAMETERS_];
    memcpy(arguments, work->arguments, (size_t)kernel->parameter_count * sizeof *arguments);
    const uint64_t stored = kernel->pattern == PITH_PATTERN_SCAN_ && !work->last ? 0 : streams->stored;
    pith_work_ strip = *work;
    strip.arguments = arguments;
    for (pith_index first = work->begin[2]; first < work->end[2]; first += streams->strip) {
        const pith_index length = pith_smaller(streams->strip, work->end[2] - first);
        strip.begin[2] = first;
        strip.end[2] = first + length;
        strip.lane = (first - work->begin[2]) % PITH_CHUNK_LANES_;
        strip.opens = work->opens && first == work->begin[2];
        strip.closes = work->closes && strip.end[2] == work->end[2];

        for (uint64_t rest = streams->fetched; rest; rest &= rest - 1) {
            const int k = __builtin_ctzl(rest);
            const pith_index size = bytes_per_index(&kernel->parameters[k]);
            pith_prefetch(element(arguments[k].data, first + streams->ahead, size), length * size);
        }
        char *place = stage;
        for (uint64_t rest = stored; rest; rest &= rest - 1) {
            const int k = __builtin_ctzl(rest);
            arguments[k].data = element(place, -first, kernel->parameters[k].size);
            place += streams->strip * kernel->parameters[k].size;
        }
        loop(&strip);
        for (uint64_t rest = stored; rest; rest &= rest - 1) {
            const int k = __builtin_ctzl(rest);
            const pith_index size = kernel->parameters[k].size;
            pith_stream_(element(work->arguments[k].data, first, size),
                         element(arguments[k].data, first, size), length * size, false);
        }
    }
}

void pith_finish_streams(const pith_streams *streams)
{
    if (streams->stored)
        pith_end_streams_();
}
