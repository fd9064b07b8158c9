/* The function that lists what a launch may touch of its views, so that a sequence can tile across kernels.
 * It errs on the large side, and leaves out a view that has any subscript which is not affine. */
#include "print/boxes.h"

#include <inttypes.h>
#include <stdlib.h>

enum { MOST_REACHES = 128 };

/* Accesses whose offsets differ by a constant, or their subscripts in the last dimension. */
typedef struct {
    const view_access *access;
    const condition *path;
    const polynomial *varying; /* that offset or subscript, without the constant */
    int64_t low, high;
    bool may_wrap;
} reach;

typedef LIST(reach) reaches;

static const polynomial *last_subscript(const view_access *access)
{
    return access->at.rank ? access->at.axes[access->at.rank - 1] : access->at.offset;
}

/* The outermost index comes first, whether it is used or not. */
static atoms atoms_of(const view_access *access)
{
    atoms used = {0};
    add_varying(&used, index_of(0));
    add_varying(&used, access->at.offset);
    for (int d = 0; d < access->at.rank; ++d)
        add_varying(&used, access->at.axes[d]);
    return used;
}

static bool is_known(const view_access *access)
{
    bool holds = is_affine(access->at.offset) && access->bytes > 0 && !access->at.of->is_exposed;
    for (int d = 0; d < access->at.rank; ++d)
        holds &= is_affine(access->at.axes[d]);
    return holds && atoms_of(access).count <= PITH_MAX_SWEEPS_ &&
           llabs(constant_part(last_subscript(access)) / 2) < INT32_MAX;
}

/* Dropping a condition only widens the box. */
static const condition *box_around(const condition *path)
{
    const condition *box = NULL;
    for (; path; path = path->earlier)
        if (is_box(&(condition){.at_least_zero = path->at_least_zero}) && !path->at_least_zero->may_wrap)
            box = NEW(condition, box, .at_least_zero = path->at_least_zero);
    return box;
}

static bool are_neighbours(const reach *a, const reach *b)
{
    const location *x = &a->access->at, *y = &b->access->at;
    bool holds = x->of == y->of && x->rank == y->rank && a->access->writes == b->access->writes &&
                 a->access->path == b->access->path && a->access->bytes == b->access->bytes &&
                 is_same(a->varying, b->varying) && (!x->rank || is_same(x->offset, y->offset));
    for (int d = 0; holds && d < x->rank - 1; ++d)
        holds = is_same(x->axes[d], y->axes[d]);
    return holds;
}

static void add_reach(reaches *to, const view_access *access)
{
    const int64_t constant = constant_part(last_subscript(access));
    reach added = {
        access,   box_around(access->path),   minus(last_subscript(access), number(constant)), constant,
        constant, access->at.offset->may_wrap};
    for (int d = 0; d < access->at.rank; ++d)
        added.may_wrap |= access->at.axes[d]->may_wrap;
    EACH(each, *to)
        if (are_neighbours(each, &added)) {
            each->low = constant < each->low ? constant : each->low;
            each->high = constant > each->high ? constant : each->high;
            each->may_wrap |= added.may_wrap;
            return;
        }
    APPEND(*to, added);
}

/* The bytes between two subscripts of a dimension, or between two offsets. */
static const char *step_of(const box_writer *w, const location *at, int d)
{
    return at->rank ? formatted("(%ldUL * (uint64_t)pith_launch->axes[%d][%d].stride_)",
                                size_of(at->of->type), number_of(w->kernel, at->of), d)
                    : "1UL";
}

/* In bytes: what multiplies the atom, or if that is NULL where the reach begins. */
static const char *part_in_bytes(const box_writer *w, const reach *of, const atom *by)
{
    const location *at = &of->access->at;
    const char *sum = "0";
    for (int d = -1; d < at->rank; ++d) {
        const polynomial *subscript = d == at->rank - 1 ? plus(of->varying, number(of->low))
                                      : d < 0           ? at->offset
                                                        : at->axes[d];
        const polynomial *part = by ? factor_of(subscript, by) : uniform_part(subscript);
        if (part->count > 0)
            sum = formatted("%s + %s * %s", sum, d < 0 ? "1UL" : step_of(w, at, d), sum_of(w, part));
    }
    return formatted("(pith_index)(%s)", sum);
}

static void put_reach(const box_writer *w, const reach *of)
{
    const location *at = &of->access->at;
    const atoms used = atoms_of(of->access);
    const char *sweeps = "";
    open_box(w, of->path, used);
    EACH(each, used) {
        const int name = (*each)->number;
        sweeps =
            formatted("%s{%s, pith_low%d, pith_high%d}, ", sweeps, part_in_bytes(w, of, *each), name, name);
    }
    fprintf(w->out,
            "            pith_visit(pith_context, &(pith_reach_){%d, %d, %d, %s, (pith_index)(%ld + %" PRId64
            " * %s), %zu, (pith_sweep_[]){%s}});\n        }\n    }\n",
            number_of(w->kernel, at->of), of->access->writes, of->may_wrap, part_in_bytes(w, of, NULL),
            of->access->bytes, of->high - of->low, step_of(w, at, at->rank - 1), used.count, sweeps);
}

const char *footprint(printer *p, const kernel *of, const char *name, parameter_set *listed)
{
    reaches all = {0};
    *listed = 0;
    if (of->pattern != PITH_PATTERN_RANGE_ || of->rank > 3 || !of->findings->is_complete)
        return "0";
    EACH(each, of->parameters)
        *listed |= is_view(each) ? set_of(of, each) : 0;
    EACH(each, of->findings->accesses)
        if (!is_known(each))
            *listed &= ~set_of(of, each->at.of);
    EACH(each, of->findings->accesses)
        if ((*listed & set_of(of, each->at.of)) && all.count <= MOST_REACHES)
            add_reach(&all, each);
    if (all.count == 0 || all.count > MOST_REACHES) {
        *listed = 0;
        return "0";
    }
    text body, head;
    const box_writer w = {p, of, name, text_begin(&body), text_begin(&head)};
    EACH(each, all)
        put_reach(&w, each);
    fprintf(p->out,
            "__attribute__((cold)) static void %s(const pith_launch_facts_ *pith_launch, pith_reach_visitor_ "
            "*pith_visit, void *pith_context)\n{\n%s%s}\n",
            name, text_end(&head), text_end(&body));
    return name;
}
