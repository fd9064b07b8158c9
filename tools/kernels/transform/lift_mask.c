/* Under a mask, the iterations of a GPU's gang cannot share their loads. But a loop that only reads, and
 * whose every load depends on the row alone or on the lane alone, can run for all of them: an idle row or
 * lane stands in for an active one, and what it works out is dropped. */
#include "transform/expand_variables.h"
#include "transform/variance.h"

typedef struct {
    const kernel *kernel;
    variables varying;
    bool holds;
} search;

static bool is_one_sided(const search *s, node *at)
{
    int count = 0;
    EACH_OF(each, contents_of(at).mentioned)
        if (has(s->varying, *each))
            count += *each == lane_index(s->kernel) || *each == row_index(s->kernel) ? 1 : 2;
    return count < 2;
}

static bool find_hazard(node *at, void *context)
{
    search *s = context;
    if (at->type && at->kind != ASSIGN && is_one_sided(s, at))
        return false;
    s->holds &= !(at->kind == DEREFERENCE || at->kind == ELEMENT || at->kind == ADDRESS ||
                  (at->kind == CALL && !at->function->name->in_library) ||
                  (at->kind == LOOP &&
                   (varies(s->kernel, at->a, s->varying) || varies(s->kernel, at->c, s->varying))) ||
                  divides_integers(at) || (may_skip(at) && !is_harmless(NODES(at->b, at->c))));
    return s->holds;
}

bool can_lift_mask(const kernel *of, node *loop, variables varying)
{
    search s = {of, varying, !reads_changing(of, loop)};
    visit_nodes(loop, find_hazard, &s);
    return s.holds;
}
