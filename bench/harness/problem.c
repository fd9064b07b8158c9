#include "harness/problem.h"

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

/* ---- Reading parameters ---- */

int parameter_place(const workload *w, const char *name)
{
    for (int k = 0; w->parameters[k].name; k++)
        if (!strcmp(w->parameters[k].name, name))
            return k;
    return -1;
}

int choice_count(const parameter *declared)
{
    int count = 0;
    while (count < MAX_CHOICES && declared->choices[count])
        count++;
    return count;
}

double real(const problem *p, const char *name)
{
    int k = parameter_place(p->workload, name);
    if (k < 0) {
        fprintf(stderr, "%s declares no such parameter as '%s'\n", p->workload->name, name);
        abort();
    }
    return p->values[k];
}

pith_index whole(const problem *p, const char *name)
{
    return (pith_index)real(p, name);
}

const char *variant_of(const problem *p)
{
    int k = parameter_place(p->workload, "variant");
    return k < 0 ? "" : p->workload->parameters[k].choices[(int)p->values[k]];
}

bool is_variant(const problem *p, const char *variant)
{
    return !strcmp(variant_of(p), variant);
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

int declared_rank(const array_spec *spec)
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
    return phrase_of("(%s)", list_phrase(spec->shape, declared_rank(spec)).text);
}

phrase element_phrase(const array *a, pith_index i)
{
    phrase indices = {0};
    pith_index stride = array_count(a);
    for (int axis = 0; axis < a->shape.rank; axis++) {
        stride /= a->shape.extent[axis];
        append_item(&indices, ", ", "%" PRId64, i / stride % a->shape.extent[axis]);
    }
    return phrase_of("%s[%s]", a->spec->name, indices.text);
}
