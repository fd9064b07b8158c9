#include "harness/inputs.h"

#include "harness/elements.h"

#include <float.h>

/* ---- Given inputs ---- */

/* Looks at every `step`-th element from `first`. */
static outcome require_elements(const array *a, pith_index first, pith_index step, interval valid)
{
    pith_type type = a->spec->type;
    if (!a->origin || valid.kind == ANY_BITS || (valid.kind == UNSTATED && !is_real_type(type)))
        return DONE;
    pith_index count = array_count(a);
    pith_index invalid = count;
#pragma omp parallel for reduction(min : invalid)
    for (pith_index i = first; i < count; i += step)
        if (i < invalid && !interval_holds(valid, number_at(type, a->before.data, i)))
            invalid = i;
    if (invalid >= count)
        return DONE;
    return REFUSAL("%s: %s is %.*g, but must be %s", a->origin, element_phrase(a, invalid).text,
                   type == PITH_F32 ? FLT_DECIMAL_DIG : DBL_DECIMAL_DIG,
                   number_at(type, a->before.data, invalid), interval_phrase(valid).text);
}

outcome require_values(const problem *p, const char *name, pith_index column, interval valid)
{
    const array *a = &p->arrays[array_place(p, name, INPUT)];
    if (column == EVERY_COLUMN)
        return require_elements(a, 0, 1, valid);
    return require_elements(a, column, a->shape.extent[a->shape.rank - 1], valid);
}

/* ---- Generated inputs ---- */

static void draw_uniform(const array *a, random_stream random, pith_index begin, pith_index end)
{
    interval range = a->spec->uniform;
    pith_type type = a->spec->type;
    void *data = a->before.data;
    for (pith_index i = begin; i < end; i++) {
        if (range.kind == WHOLE)
            set_number_at(type, data, i,
                          (double)random_whole(random, i, (int64_t)range.low, (int64_t)range.high));
        else if (type == PITH_F32)
            ((float *)data)[i] = random_float(random, i, (float)range.low, (float)range.high);
        else
            ((double *)data)[i] = random_real(random, i, range.low, range.high);
    }
}

static void generate(const problem *p, const array *a)
{
    enum { PORTIONS = 1024 };
    random_stream random = random_named(a->spec->name);
    pith_index length = a->spec->generate ? a->shape.extent[0] : array_count(a);
#pragma omp parallel for
    for (pith_index k = 0; k < PORTIONS; k++) {
        portion part = {p, a->before.data, length * k / PORTIONS, length * (k + 1) / PORTIONS, random};
        if (a->spec->generate)
            a->spec->generate(part);
        else
            draw_uniform(a, random, part.begin, part.end);
    }
}

/* The library zeroes it, so each page belongs to the thread that will use it. */
static outcome allocate(const array *a, host_copy *copy)
{
    PITH_TRY(outcome_of(pith_view_create(pith_host(), a->spec->name, a->spec->type, a->shape, &copy->view)));
    return outcome_of(pith_view_host_pointer(copy->view, &copy->data));
}

outcome allocate_outputs(problem *p)
{
    FOR_ARRAYS(k, p, OUTPUT)
        PITH_TRY(allocate(&p->arrays[k], &p->arrays[k].after));
    return DONE;
}

outcome problem_fill(problem *p)
{
    bool any_given = false;
    FOR_ARRAYS(k, p, INPUT) {
        array *a = &p->arrays[k];
        if (a->origin) {
            PITH_TRY(require_elements(a, 0, 1, a->spec->valid));
            any_given = true;
        } else {
            PITH_TRY(allocate(a, &a->before));
            generate(p, a);
        }
    }
    if (any_given && p->workload->validate)
        PITH_TRY(p->workload->validate(p));
    return allocate_outputs(p);
}
