#include "runtime/backends/host/copies.h"

#include "runtime/backends/host/work_space.h"
#include "runtime/core/integers.h"
#include "runtime/core/tasks.h"
#include "runtime/core/types.h"

#include <string.h>

enum {
    BYTES_PER_ITERATION = 32, /* of copies, that cost less to fill and join than one atomic */
    MOST_BYTES = 256 << 20,   /* of all threads' copies, which stay allocated */
    FEWEST_ITERATIONS = 1024,
    PIECE_BYTES = 8 << 10,
    PARALLEL_BYTES = 256 << 10,
};

typedef struct {
    bool has_begun;
    pith_argument_ arguments[PITH_MAX_PARAMETERS_];
} header;

static pith_index copy_bytes(const pith_launch *launch, int k)
{
    return launch->kernel->parameters[k].copies
               ? pith_align(pith_view_argument(launch, k)->bytes, PITH_ALIGNMENT)
               : 0;
}

static header *header_of(const pith_copies *copies, int thread)
{
    return (header *)(copies->memory + thread * copies->bytes);
}

pith_copies pith_plan_copies(pith_device *device, const pith_launch *launch, int threads)
{
    pith_index bytes = 0;
    for (int k = 0; launch->domain.count >= FEWEST_ITERATIONS && k < launch->kernel->parameter_count; ++k) {
        if (copy_bytes(launch, k) > 0 && pith_view_argument(launch, k)->is_part)
            return (pith_copies){0};
        bytes += copy_bytes(launch, k);
    }
    if (bytes == 0 || bytes > MOST_BYTES / threads ||
        bytes * pith_larger(threads, 8) / BYTES_PER_ITERATION > launch->domain.count)
        return (pith_copies){0};
    pith_copies copies = {.bytes = pith_align(sizeof(header), PITH_ALIGNMENT) + bytes, .threads = threads};
    copies.memory = pith_work_space(device, PITH_SLOT_COPIES, threads * copies.bytes);
    for (int thread = 0; copies.memory && thread < threads; ++thread)
        header_of(&copies, thread)->has_begun = false;
    return copies;
}

const pith_argument_ *pith_own_copies(const pith_copies *copies, const pith_launch *launch,
                                      const pith_argument_ *arguments, int thread)
{
    header *own = header_of(copies, thread);
    char *next = (char *)own + pith_align(sizeof(header), PITH_ALIGNMENT);
    for (int k = 0; !own->has_begun && k < launch->kernel->parameter_count; next += copy_bytes(launch, k++)) {
        const pith_copies_ *kind = launch->kernel->parameters[k].copies;
        own->arguments[k] = arguments[k];
        if (kind) {
            own->arguments[k].data = next;
            kind->fill(next, pith_view_argument(launch, k)->bytes / kind->size);
        }
    }
    own->has_begun = true;
    return own->arguments;
}

typedef struct {
    const pith_copies *copies;
    const pith_view *view;
    const pith_copies_ *kind;
    int parameter;
} delivery;

static void deliver_pieces(void *context, int thread, pith_index piece, pith_index end)
{
    (void)thread;
    const delivery *d = context;
    for (; piece < end; ++piece) {
        const pith_index at = piece * PIECE_BYTES,
                         count = pith_smaller(d->view->bytes - at, PIECE_BYTES) / d->kind->size;
        char *total = NULL;
        for (int from = 0; from < d->copies->threads; ++from) {
            const header *theirs = header_of(d->copies, from);
            char *part = theirs->has_begun ? (char *)theirs->arguments[d->parameter].data + at : NULL;
            if (total && part)
                d->kind->join(total, part, count);
            total = total ? total : part;
        }
        if (total)
            d->kind->deliver((char *)pith_pointer(d->view->address) + at, total, count);
    }
}

void pith_deliver_copies(const pith_copies *copies, const pith_launch *launch)
{
    for (int k = 0; k < launch->kernel->parameter_count; ++k) {
        if (copy_bytes(launch, k) == 0)
            continue;
        delivery d = {copies, pith_view_argument(launch, k), launch->kernel->parameters[k].copies, k};
        const int threads = d.view->bytes * copies->threads < PARALLEL_BYTES ? 1 : copies->threads;
        pith_run_pieces(&(pith_loop){pith_ceil_div(d.view->bytes, PIECE_BYTES), threads, .context = &d,
                                     .run = deliver_pieces});
    }
}
