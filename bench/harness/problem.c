#include "harness/problem.h"

#include "harness/parameters.h"

#include <assert.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

problem problem_of(const workload *w, preset size)
{
    problem p = {.workload = w};
    for (int k = 0; w->parameters[k].name; k++) {
        assert(k < MAX_PARAMETERS);
        p.values[k] = w->parameters[k].presets[size];
    }
    for (int k = 0; w->arrays[k].name; k++) {
        assert(k < MAX_ARRAYS);
        p.arrays[k].spec = &w->arrays[k];
    }
    return p;
}

static void array_release(array *a)
{
    pith_view_release(a->before.view);
    pith_view_release(a->after.view);
    free(a->origin);
    *a = (array){.spec = a->spec};
}

void problem_release(problem *p)
{
    for (int k = 0; k < MAX_ARRAYS; k++)
        array_release(&p->arrays[k]);
}

/* ---- Finding arrays ---- */

static bool lists_word(const char *words, const char *word)
{
    while (*words) {
        size_t length = strcspn(words, " ");
        if (length == strlen(word) && !strncmp(words, word, length))
            return true;
        words += length + (words[length] == ' ');
    }
    return false;
}

int next_array(const problem *p, int previous, unsigned directions)
{
    const array_spec *specs = p->workload->arrays;
    for (int k = previous + 1; specs[k].name; k++)
        if ((specs[k].direction & directions) &&
            (!specs[k].variants || lists_word(specs[k].variants, variant_of(p))))
            return k;
    return -1;
}

int array_place(const problem *p, const char *name, unsigned directions)
{
    FOR_ARRAYS(k, p, directions)
        if (!strcmp(p->arrays[k].spec->name, name))
            return k;
    fprintf(stderr, "%s declares no such array as '%s'\n", p->workload->name, name);
    abort();
}

outcome find_input(problem *p, const char *name, array **found)
{
    const char *names[MAX_ARRAYS] = {0};
    int count = 0;
    int index;
    FOR_ARRAYS(k, p, INPUT)
        names[count++] = p->arrays[k].spec->name;
    if (find_name("input array", name, names, count, &index))
        return REFUSAL("%s: %s", p->workload->name, last_cause());
    *found = &p->arrays[array_place(p, name, INPUT)];
    return DONE;
}

const void *input(const problem *p, const char *name)
{
    return p->arrays[array_place(p, name, INPUT)].before.data;
}

const array *output(const problem *p, const char *name)
{
    return &p->arrays[array_place(p, name, OUTPUT)];
}

const void *output_elements(const problem *p, const char *name)
{
    if (p->outputs_read && !*p->outputs_read)
        *p->outputs_read = true;
    return output(p, name)->after.data;
}

outcome problem_give(array *a, pith_view *view, const char *origin)
{
    array_release(a);
    a->before.view = view;
    a->shape = pith_view_describe(view)->shape;
    a->origin = strdup(origin);
    if (!a->origin)
        return REFUSAL("out of memory");
    return outcome_of(pith_view_host_pointer(view, &a->before.data));
}

/* ---- Describing them ---- */

static int declared_rank(const array_spec *spec)
{
    int rank = 0;
    while (rank < PITH_MAX_RANK && spec->shape[rank])
        rank++;
    return rank;
}

pith_index array_count(const array *a)
{
    pith_index count = 1;
    for (int axis = 0; axis < a->shape.rank; axis++)
        count *= a->shape.extent[axis];
    return count;
}

double array_bytes(const array *a)
{
    double bytes = (double)pith_type_size(a->spec->type);
    for (int axis = 0; axis < a->shape.rank; axis++)
        bytes *= (double)a->shape.extent[axis];
    return bytes;
}

phrase declared_shape(const array_spec *spec)
{
    phrase shape = {0};
    append(&shape, "(%s)", list_phrase(spec->shape, declared_rank(spec)).text);
    return shape;
}

phrase element_phrase(const array *a, pith_index i)
{
    phrase indices = {0};
    pith_index stride = array_count(a);
    for (int axis = 0; axis < a->shape.rank; axis++) {
        stride /= a->shape.extent[axis];
        append_item(&indices, ", ", "%" PRId64, i / stride % a->shape.extent[axis]);
    }
    phrase element = {0};
    append(&element, "%s[%s]", a->spec->name, indices.text);
    return element;
}

/* ---- Settling their shapes ---- */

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
            if (p->arrays[k].origin && derive_parameters(p, &p->arrays[k], through_formulas))
                return REFUSED;
    if (w->within_limit && !w->within_limit(p))
        return REFUSAL("%s needs %s, but has %s", w->name, w->limit, parameters_phrase(p).text);
    FOR_ARRAYS(k, p, EVERY_ARRAY)
        if (settle_shape(p, &p->arrays[k]))
            return REFUSED;
    return DONE;
}
