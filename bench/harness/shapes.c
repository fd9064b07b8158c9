#include "harness/shapes.h"

#include "harness/parameters.h"

static const formula *find_formula(const problem *p, const char *text)
{
    for (const formula *f = p->workload->formulas; f && f->text; f++)
        if (!strcmp(f->text, text))
            return f;
    return NULL;
}

static pith_index extent_of(const problem *p, const char *text)
{
    const formula *f = find_formula(p, text);
    double literal;
    if (f)
        return f->value(p);
    return parse_number(text, &literal) ? (pith_index)literal : whole(p, text);
}

/* Bisects for the least value of parameter k at which the formula reaches `extent`, or else the greatest. */
static double solve_formula(const problem *p, const formula *f, int k, pith_index extent)
{
    problem guess = *p;
    pith_index low = (pith_index)p->workload->parameters[k].range.low;
    pith_index high = (pith_index)p->workload->parameters[k].range.high;
    while (low < high) {
        pith_index middle = low + (high - low) / 2;
        guess.values[k] = (double)middle;
        if (f->value(&guess) < extent)
            low = middle + 1;
        else
            high = middle;
    }
    return (double)low;
}

/* Sets the unstated parameters that a given array's shape names directly, or else through a formula. */
static outcome derive_parameters(problem *p, const array *a, bool through_formulas)
{
    for (int axis = 0; a->shape.rank == declared_rank(a->spec) && axis < a->shape.rank; axis++) {
        const formula *f = through_formulas ? find_formula(p, a->spec->shape[axis]) : NULL;
        int k = parameter_place(p->workload, f && f->determines ? f->determines : a->spec->shape[axis]);
        if (k < 0 || p->stated[k])
            continue;
        pith_index extent = a->shape.extent[axis];
        if (set_parameter_number(p, k, f ? solve_formula(p, f, k, extent) : (double)extent))
            return REFUSAL("%s: %s has shape %s, but %s", a->origin, a->spec->name,
                           shape_phrase(a->shape).text, last_cause());
    }
    return DONE;
}

static outcome settle_shape(const problem *p, array *a)
{
    pith_shape shape = {.rank = declared_rank(a->spec)};
    bool same = shape.rank == a->shape.rank;
    for (int axis = 0; axis < shape.rank; axis++) {
        shape.extent[axis] = extent_of(p, a->spec->shape[axis]);
        same = same && shape.extent[axis] == a->shape.extent[axis];
    }
    if (a->origin && !same)
        return REFUSAL("%s: %s has shape %s, but must have shape %s = %s", a->origin, a->spec->name,
                       shape_phrase(a->shape).text, declared_shape(a->spec).text, shape_phrase(shape).text);
    a->shape = shape;
    return DONE;
}

outcome problem_settle(problem *p)
{
    const workload *w = p->workload;
    for (int through_formulas = 0; through_formulas <= 1; through_formulas++)
        FOR_ARRAYS(k, p, INPUT)
            if (p->arrays[k].origin)
                PITH_TRY(derive_parameters(p, &p->arrays[k], through_formulas));
    if (w->within_limit && !w->within_limit(p))
        return REFUSAL("%s needs %s, but has %s", w->name, w->limit, parameters_phrase(p).text);
    FOR_ARRAYS(k, p, EVERY_ARRAY)
        PITH_TRY(settle_shape(p, &p->arrays[k]));
    return DONE;
}
