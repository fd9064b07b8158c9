/* The function with which a launch tests its kernel's affine subscripts, in constant time. Each is worked out
 * at the two corners of the box in which it is certain to be used, with the wrapping arithmetic of the
 * machine. */
#include "analyse/accesses.h"
#include "print/printer.h"

#include <inttypes.h>

enum { MOST_TESTS = 128 };

/* Subscripts that differ by a constant share a test, of the lowest and the highest. */
typedef struct {
    const parameter *view;
    const condition *path;
    int dimension;             /* -1 for an offset in bytes */
    const polynomial *varying; /* without the constant */
    int64_t ends[2];
    const view_access *by[2];
} test;

typedef LIST(test) tests;

typedef struct {
    printer *p;
    const kernel *kernel;
    FILE *out, *atoms;
} writer;

static const char *sum_of(const writer *w, const polynomial *of);

static const char *atom_name(const writer *w, const atom *of)
{
    const char *key = formatted("atom %p", (const void *)of), *name = recall(w->p, key), *spelt;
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

/* Of a uniform polynomial. */
static const char *sum_of(const writer *w, const polynomial *of)
{
    const char *sum = "";
    for (int k = 0; k < of->count; ++k) {
        sum = formatted("%s%s%" PRIu64 "UL", sum, k ? " + " : "", (uint64_t)of->terms[k].factor);
        for (const atom *const *each = of->terms[k].atoms; *each; ++each)
            sum = formatted("%s * %s", sum, atom_name(w, *each));
    }
    return formatted("(pith_index)(%s)", *sum ? sum : "0");
}

/* Opens two blocks, of which the inner runs if the path is ever taken. Atom n goes from pith_low<n> to
 * pith_high<n>. */
static void open_box(const writer *w, const condition *path, atoms used)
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

static const char *site_of(const writer *w, const view_access *access)
{
    const char *site =
        formatted("%s:%d", unescaped(mapped_path(&w->p->options, access->where->file)), access->where->line);
    return quoted(site, strlen(site));
}

static void put_test(const writer *w, const test *of)
{
    atoms used = {0};
    add_varying(&used, of->varying);
    open_box(w, of->path, used);
    for (int end = 0; end < 2; ++end) {
        const char *at =
            formatted("%" PRIu64 "UL + %s", (uint64_t)of->ends[end], sum_of(w, uniform_part(of->varying)));
        EACH(each, used)
            at = formatted("%s + pith_corner_(%s, pith_low%d, pith_high%d, %d)", at,
                           sum_of(w, factor_of(of->varying, *each)), (*each)->number, (*each)->number, end);
        fprintf(w->out, "            PITH_REQUIRE_INSIDE_(%d, %d, %s, %d, %s)\n",
                number_of(w->kernel, of->view), of->dimension, at, of->varying->may_wrap,
                site_of(w, of->by[end]));
    }
    fputs("        }\n    }\n", w->out);
}

static void put_race(const writer *w, const race *of)
{
    atoms used = {0};
    add_varying(&used, index_of(of->dimension));
    const int n = used.all[0]->number;
    open_box(w, of->path, used);
    fprintf(w->out, "            if (pith_high%d - pith_low%d >= %" PRId64 ")\n", n, n, of->distance);
    fprintf(w->out,
            "                return pith_refuse_race_(pith_launch, %d, %d, pith_low%d, %" PRId64
            ", %s, %s);\n        }\n    }\n",
            number_of(w->kernel, of->write->at.of), of->dimension, n, of->distance, site_of(w, of->write),
            site_of(w, of->read));
}

static void add_test(tests *to, const view_access *access, int dimension, const polynomial *subscript,
                     long length)
{
    const int64_t first = is_affine(subscript) ? constant_part(subscript) : 0;
    if (!is_affine(subscript) || first < INT64_MIN / 2 || first > INT64_MAX / 2)
        return;
    const test added = {access->at.of,
                        access->path,
                        dimension,
                        minus(subscript, number(first)),
                        {first, first + length - 1},
                        {access, access}};
    EACH(each, *to) {
        if (each->view != added.view || each->path != added.path || each->dimension != dimension ||
            !is_same(each->varying, added.varying) || each->varying->may_wrap != added.varying->may_wrap)
            continue;
        for (int end = 0; end < 2; ++end) {
            if (end ? added.ends[end] > each->ends[end] : added.ends[end] < each->ends[end]) {
                each->ends[end] = added.ends[end];
                each->by[end] = access;
            }
        }
        return;
    }
    if (to->count < MOST_TESTS)
        APPEND(*to, added);
}

const char *launch_check(printer *p, const kernel *of, const char *name)
{
    tests all = {0};
    EACH(each, of->findings->accesses) {
        if (!each->is_certain || !is_box(each->path) || each->bytes < 1 ||
            (each->at.of->role == PITH_ROLE_REDUCER_ && !each->at.of->elements))
            continue;
        int64_t within;
        if (each->at.rank == 0)
            add_test(&all, each, -1, each->at.offset, each->bytes);
        else if (is_constant(each->at.offset, &within) && within >= 0 && within < size_of(each->at.of->type))
            for (int d = 0; d < each->at.rank; ++d)
                add_test(&all, each, d, each->at.axes[d], 1);
    }
    if (all.count + of->findings->races.count == 0)
        return "0";
    text body, head;
    const writer w = {p, of, text_begin(&body), text_begin(&head)};
    EACH(each, all)
        put_test(&w, each);
    EACH(each, of->findings->races)
        put_race(&w, each);
    fprintf(p->out,
            "static pith_status %s(const pith_launch_facts_ *pith_launch)\n{\n%s%s    return PITH_OK;\n}\n",
            name, text_end(&head), text_end(&body));
    return name;
}
