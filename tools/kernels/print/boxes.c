#include "print/boxes.h"

#include <inttypes.h>

static const char *atom_name(const box_writer *w, const atom *of)
{
    const char *key = formatted("%s atom %p", w->function, (const void *)of), *name = recall(w->p, key),
               *spelt;
    if (name)
        return name;
    if (of->kind == DERIVED) {
        const char *left = sum_of(w, of->a);
        spelt = formatted("%s %s %s", left, operators[of->op].spelling, sum_of(w, of->b));
    } else if (of->kind == ARGUMENT) {
        spelt = formatted("PITH_ARGUMENT_(%s, %d, %ld)", type_name(w->p, unqualified(of->type)),
                          of->parameter, of->position);
    } else {
        spelt = of->kind == EXTENT
                    ? formatted("pith_launch->axes[%d][%ld].extent_", of->parameter, of->position)
                    : "pith_launch->end[0]";
    }
    fprintf(w->atoms, "    const uint64_t pith_a%d = (uint64_t)(%s);\n", of->number, spelt);
    return remember(w->p, key, formatted("pith_a%d", of->number));
}

const char *sum_of(const box_writer *w, const polynomial *of)
{
    const char *sum = "";
    for (int k = 0; k < of->count; ++k) {
        sum = formatted("%s%s%" PRIu64 "UL", sum, k ? " + " : "", (uint64_t)of->terms[k].factor);
        for (const atom *const *each = of->terms[k].atoms; *each; ++each)
            sum = formatted("%s * %s", sum, atom_name(w, *each));
    }
    return formatted("(pith_index)(%s)", *sum ? sum : "0");
}

void open_box(const box_writer *w, const condition *path, atoms used)
{
    const char *taken = "1";
    for (const condition *each = path; each; each = each->earlier)
        add_varying(&used, each->at_least_zero);
    fputs("    {\n", w->out);
    EACH(each, used) {
        const int n = (*each)->number;
        if ((*each)->kind == INDEX)
            fprintf(w->out,
                    "        pith_index pith_low%d = pith_launch->begin[%ld], pith_high%d = "
                    "pith_launch->end[%ld] - 1;\n",
                    n, (*each)->position, n, (*each)->position);
        else
            fprintf(w->out, "        pith_index pith_low%d = INT64_MIN, pith_high%d = INT64_MAX;\n", n, n);
        taken = formatted("%s && pith_low%d <= pith_high%d", taken, n, n);
    }
    for (; path; path = path->earlier) {
        atoms bounded = {0};
        add_varying(&bounded, path->at_least_zero);
        const polynomial *rest = uniform_part(path->at_least_zero);
        const int n = bounded.count ? bounded.all[0]->number : 0;
        if (bounded.count == 0)
            taken = formatted("%s && %s >= 0", taken, sum_of(w, rest));
        else if (constant_part(factor_of(path->at_least_zero, bounded.all[0])) > 0)
            fprintf(w->out, "        pith_low%d = pith_max(pith_low%d, (pith_index)-(uint64_t)%s);\n", n, n,
                    sum_of(w, rest));
        else
            fprintf(w->out, "        pith_high%d = pith_min(pith_high%d, %s);\n", n, n, sum_of(w, rest));
    }
    fprintf(w->out, "        if (%s) {\n", taken);
}
