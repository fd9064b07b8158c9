/* The function with which a launch tests its kernel's affine subscripts, in constant time. Each is worked out
 * at the two corners of the box in which it is certain to be used, with the wrapping arithmetic of the
 * machine. */
#include "print/boxes.h"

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

static const char *site_of(const box_writer *w, const view_access *access)
{
    const char *site =
        formatted("%s:%d", unescaped(mapped_path(&w->p->options, access->where->file)), access->where->line);
    return quoted(site, strlen(site));
}

static void put_test(const box_writer *w, const test *of)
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

static void put_race(const box_writer *w, const race *of)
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
    const box_writer w = {p, of, name, text_begin(&body), text_begin(&head)};
    EACH(each, all)
        put_test(&w, each);
    EACH(each, of->findings->races)
        put_race(&w, each);
    fprintf(p->out,
            "static pith_status %s(const pith_launch_facts_ *pith_launch)\n{\n%s%s    return PITH_OK;\n}\n",
            name, text_end(&head), text_end(&body));
    return name;
}
