/* What routines on arrays share: checking a view, and picking a kernel by its type. */
#ifndef PITH_ALGORITHMS_OPERANDS_H
#define PITH_ALGORITHMS_OPERANDS_H

#include "algorithms/parallelism.h"
#include "algorithms/words.h"
#include "runtime/core/workspace.h"

/* Sets of types, as masks. */
enum {
    PITH_INDEX_TYPES = 1 << PITH_I32 | 1 << PITH_I64,
    PITH_WORD_TYPES = PITH_INDEX_TYPES | 1 << PITH_U32 | 1 << PITH_U64,
    PITH_REAL_TYPES = 1 << PITH_F32 | 1 << PITH_F64,
    PITH_COMPLEX_TYPES = 1 << PITH_CF32 | 1 << PITH_CF64,
    PITH_SCALAR_TYPES = PITH_REAL_TYPES | PITH_COMPLEX_TYPES,
    PITH_ANY_TYPE = 0
};

static inline bool pith_type_in(pith_type type, int types)
{
    return type <= PITH_CF64 && (types >> type & 1);
}

/* The instance of a generic kernel, or of its launcher `name`_TYPE`suffix`, for a type that has been checked.
 * The instances must take the same arguments. */
#define PITH_FOR_REAL(type, name, suffix) ((type) == PITH_F32 ? name##_f32##suffix : name##_f64##suffix)
#define PITH_FOR_SCALAR(type, name, suffix)      \
    ((type) == PITH_CF32   ? name##_cf32##suffix \
     : (type) == PITH_CF64 ? name##_cf64##suffix \
                           : PITH_FOR_REAL(type, name, suffix))

/* The widest unsigned integer that a view's elements are made of; and a window of those, from its first to
 * its last, gaps and all. */
pith_type pith_word_type(const pith_view *view);
pith_view pith_span_of_words(const pith_view *view);

/* The type of a real part, for a scalar type. */
static inline pith_type pith_real_type(pith_type type)
{
    return type == PITH_CF32 ? PITH_F32 : type == PITH_CF64 ? PITH_F64 : type;
}

/* A window on an array in which each complex element is two reals. */
pith_view pith_as_reals(const pith_view *view);

/* Refuses the call of that name if the queue is recording, unless a sequence can hold it. The checks of views
 * and matrices include this. */
pith_status pith_check_recordable(const char *call, const pith_queue *queue);

/* Refuses all but a contiguous view of rank 1, of one of `types`, that the queue can use. Messages begin with
 * `call`, and give the view the parameter's `name`. */
pith_status pith_check_array(const char *call, const pith_queue *queue, const char *name,
                             const pith_view *view, int types);

/* Refuses two arrays of different lengths. */
pith_status pith_check_lengths(const char *call, const pith_view *a, const pith_view *b);

/* Replaces *x and *y, inputs that may be NULL, with copies if they overlap `output`. The workspace need not
 * be initialised, and the caller drops it. */
pith_status pith_separate(pith_queue *queue, const pith_view *output, pith_view **x, pith_view **y,
                          pith_workspace *workspace);

static inline bool pith_starts_aligned(const pith_view *view, uintptr_t bytes)
{
    /* The library's own allocations are aligned for any type. */
    const uintptr_t base = view->storage->borrowed ? (uintptr_t)view->address.memory->base : 0;
    return (base + (uintptr_t)view->address.offset) % bytes == 0;
}

static inline bool pith_same_start(const pith_view *a, const pith_view *b)
{
    return a->address.memory->base == b->address.memory->base && a->address.offset == b->address.offset;
}

#endif
