#include "analyse/passes.h"

static bool has_counter(const polynomial *of)
{
    atoms varying = {0};
    add_varying(&varying, of);
    EACH(each, varying)
        if ((*each)->kind != INDEX)
            return true;
    return false;
}

static bool are_apart(const view_access *a, const view_access *b)
{
    int64_t gap;
    for (int d = 0; d < a->at.rank && a->at.rank == b->at.rank && a->at.offset && b->at.offset; ++d)
        if (is_constant(minus(a->at.axes[d], b->at.axes[d]), &gap) && gap != 0 && !has_counter(a->at.axes[d]))
            return true;
    return a->at.rank == 0 && b->at.rank == 0 && is_constant(minus(b->at.offset, a->at.offset), &gap) &&
           (gap >= a->bytes || gap <= -b->bytes) && !has_counter(a->at.offset);
}

/* Whether it happens in the first turn of each loop around it. */
static bool happens_at_once(const view_access *read)
{
    const condition *each = read->path;
    while (each && each->bounds_a_loop)
        each = each->earlier;
    return read->is_certain && !each && is_box(read->path);
}

static bool may_follow_a_write(const findings *found, const view_access *read)
{
    EACH(each, found->accesses) {
        const bool in_an_earlier_turn =
            read->loop && each->loop == read->loop && !each->reads && !happens_at_once(read);
        if (each->writes && each->at.of == read->at.of && (each < read || in_an_earlier_turn) &&
            !are_apart(each, read))
            return true;
    }
    return false;
}

void check_outputs(kernel *of)
{
    const findings *found = of->findings;
    EACH(each, found->accesses) {
        const parameter *view = each->at.of;
        if (each->reads && each->is_sure_of_view && view->role == PITH_ROLE_OUT_ && !view->aliased &&
            !view->field && found->is_complete && !may_follow_a_write(found, each))
            reject(each->where,
                   "this reads an element of '%s', which is OUT, before anything has written it; declare it "
                   "INOUT, or "
                   "assign it first",
                   view->name);
    }
}
