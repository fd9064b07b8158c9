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
    LONG_BYTES = 32 << 20,  /* more than the cores' own caches hold */
    STRIP_BYTES = 1024,     /* this and the next, of the widest view */
    ROW_STRIP_BYTES = 4096, /* for several dimensions, where each call of the loop has more to set up */
    AHEAD_BYTES = 4096,
    SHORTEST_STRIP = 64, /* a whole number of vectors, so that no index moves to the loop's scalar rest */
    WIDEST_PACE = 64,
    STAGE_BYTES = 16 << 10,
    LINE = 64,
};

/* It may lie outside the view. */
static char *moved(const void *from, pith_index bytes)
{
    return (char *)((uintptr_t)from + (uintptr_t)bytes);
}

/* Where the first iteration of `work` reaches a view, in bytes from its first element. */
static pith_index offset_in(const pith_kernel_ *kernel, const pith_work_ *work, int k)
{
    const pith_parameter_ *view = &kernel->parameters[k];
    return (pith_index)((uint64_t)view->size * (kernel->locate
                                                    ? (uint64_t)kernel->locate(work, k)
                                                    : (uint64_t)view->pace * (uint64_t)work->begin[2]));
}

static pith_index bytes_per_index(const pith_launch *launch, const pith_argument_ *arguments, int k)
{
    const pith_parameter_ *view = &launch->kernel->parameters[k];
    if (view->pace == 0 || pith_view_argument(launch, k)->info.count < launch->domain.count)
        return 0;
    const pith_work_ here = {.arguments = arguments}, next = {arguments, .begin[2] = 1};
    const uint64_t bytes =
        (uint64_t)offset_in(launch->kernel, &next, k) - (uint64_t)offset_in(launch->kernel, &here, k);
    return bytes <= (uint64_t)WIDEST_PACE * (uint64_t)view->size && bytes <= UINT16_MAX ? (pith_index)bytes
                                                                                        : 0;
}

void pith_plan_streams(const pith_device *device, const pith_launch *launch, const pith_argument_ *arguments,
                       pith_streams *streams)
{
    const pith_kernel_ *kernel = launch->kernel;
    const pith_domain *domain = &launch->domain;
    streams->fetched = streams->stored = 0;
    pith_index all_bytes = 0;
    for (int k = 0;
         (kernel->cpu_shape.in_step || kernel->cpu_shape.transposes) && k < kernel->parameter_count; ++k)
        all_bytes += pith_view_argument(launch, k) ? pith_view_argument(launch, k)->bytes : 0;
    streams->is_long = all_bytes >= LONG_BYTES;
    if (domain->count < LONG_RANGE || domain->extent[2] / 2 < SHORTEST_STRIP)
        return;
    if (kernel->cpu_shape.transposes) {
        for (int k = 0; kernel->locate && streams->is_long && k < kernel->parameter_count; ++k)
            streams->fetched |= (uint64_t)(kernel->parameters[k].pace > 0) << k;
        return;
    }
    pith_index bytes = 0, widest = 1;
    for (int k = 0; k < kernel->parameter_count; ++k) {
        streams->paces[k] = (uint16_t)bytes_per_index(launch, arguments, k);
        streams->fetched |= (uint64_t)(streams->paces[k] > 0) << k;
        bytes += streams->paces[k] * domain->count;
        widest = pith_larger(widest, streams->paces[k]);
    }
    streams->strip = pith_larger(
        pith_power_below((kernel->rank > 1 ? ROW_STRIP_BYTES : STRIP_BYTES) / widest), SHORTEST_STRIP);
    streams->ahead = pith_larger(AHEAD_BYTES / widest, streams->strip);

    /* What fits in the cache is better left there for the next kernel. */
    pith_index room = CAN_BYPASS && bytes > device->info.cache_bytes ? STAGE_BYTES : 0;
    for (int k = 0; k < kernel->parameter_count; ++k) {
        const pith_parameter_ *view = &kernel->parameters[k];
        if (view->overwritten && streams->paces[k] == view->size && streams->strip * view->size <= room) {
            streams->stored |= 1UL << k;
            room -= streams->strip * view->size;
        }
    }
    /* A light reduction leaves room for so many loads that the processor's own prefetcher does as well. */
    const bool needs_none = (kernel->light && kernel->value_size > 0) || bytes < LONG_BYTES;
    streams->fetched = needs_none ? 0 : streams->fetched & ~streams->stored;
}

/* The first strip of a row ends where a line of a stored view does, so that the others store whole lines. */
static pith_index first_strip(const pith_streams *streams, char *const *first, uint64_t stored)
{
    const int k = stored ? __builtin_ctzl(stored) : 0;
    const pith_index past = stored ? (pith_index)((uintptr_t)first[k] % LINE) : 0;
    return past == 0 || past % streams->paces[k] != 0 ? streams->strip
                                                      : streams->strip - past / streams->paces[k];
}

static void run_row(const pith_streams *streams, const pith_kernel_ *kernel, pith_loop_function_ *loop,
                    const pith_work_ *row)
{
    _Alignas(PITH_ALIGNMENT) char stage[STAGE_BYTES];
    pith_argument_ arguments[PITH_MAX_PARAMETERS_];
    char *first[PITH_MAX_PARAMETERS_]; /* what the row's first iteration reaches */
    memcpy(arguments, row->arguments, (size_t)kernel->parameter_count * sizeof *arguments);
    const uint64_t stored = kernel->pattern == PITH_PATTERN_SCAN_ && !row->last ? 0 : streams->stored;
    for (uint64_t rest = stored | streams->fetched; rest; rest &= rest - 1)
        first[__builtin_ctzl(rest)] =
            moved(arguments[__builtin_ctzl(rest)].data, offset_in(kernel, row, __builtin_ctzl(rest)));

    pith_work_ strip = *row;
    strip.arguments = arguments;
    const pith_index count = row->end[2] - row->begin[2];
    for (pith_index done = 0, length = first_strip(streams, first, stored); done < count;
         done += length, length = streams->strip) {
        length = pith_smaller(length, count - done);
        strip.begin[2] = row->begin[2] + done;
        strip.end[2] = strip.begin[2] + length;
        strip.lane = done % PITH_CHUNK_LANES_;
        strip.opens = row->opens && done == 0;
        strip.closes = row->closes && done + length == count;

        for (uint64_t rest = streams->fetched; rest; rest &= rest - 1) {
            const int k = __builtin_ctzl(rest);
            pith_prefetch(moved(first[k], (done + streams->ahead) * streams->paces[k]),
                          length * streams->paces[k]);
        }
        char *place = stage;
        for (uint64_t rest = stored; rest; rest &= rest - 1) {
            const int k = __builtin_ctzl(rest);
            arguments[k].data = moved(place, (intptr_t)row->arguments[k].data - (intptr_t)first[k] -
                                                 done * streams->paces[k]);
            place += streams->strip * streams->paces[k];
        }
        loop(&strip);
        place = stage;
        for (uint64_t rest = stored; rest; rest &= rest - 1) {
            const int k = __builtin_ctzl(rest);
            pith_stream_(first[k] + done * streams->paces[k], place, length * streams->paces[k], false);
            place += streams->strip * streams->paces[k];
        }
    }
}

/* A tile's runs are too short for the processor's own prefetcher, and its stores would miss one at a time. */
static void fetch_tile(const pith_kernel_ *kernel, const pith_work_ *tile, int k)
{
    const pith_index first = offset_in(kernel, tile, k), size = kernel->parameters[k].size;
    pith_index paces[3];
    for (int d = 1; d < 3; ++d) {
        pith_work_ next = *tile;
        next.begin[d] += 1;
        paces[d] = (pith_index)((uint64_t)offset_in(kernel, &next, k) - (uint64_t)first);
    }
    const int along = paces[2] == size ? 2 : 1, across = 3 - along;
    for (pith_index run = 0; paces[along] == size && run < tile->end[across] - tile->begin[across]; ++run)
        pith_prefetch(moved(tile->arguments[k].data,
                            (pith_index)((uint64_t)first + (uint64_t)run * (uint64_t)paces[across])),
                      (tile->end[along] - tile->begin[along]) * size + LINE - 1);
}

void pith_run_strips(const pith_streams *streams, const pith_kernel_ *kernel, pith_loop_function_ *loop,
                     const pith_work_ *work)
{
    if (kernel->cpu_shape.transposes) {
        for (uint64_t rest = streams->fetched; rest; rest &= rest - 1)
            fetch_tile(kernel, work, __builtin_ctzl(rest));
        loop(work);
        return;
    }
    pith_work_ row = *work;
    for (row.begin[0] = work->begin[0]; row.begin[0] < work->end[0]; ++row.begin[0]) {
        for (row.begin[1] = work->begin[1]; row.begin[1] < work->end[1]; ++row.begin[1]) {
            row.end[0] = row.begin[0] + 1;
            row.end[1] = row.begin[1] + 1;
            run_row(streams, kernel, loop, &row);
        }
    }
}

void pith_finish_streams(const pith_streams *streams)
{
    if (streams->stored)
        pith_end_streams_();
}
