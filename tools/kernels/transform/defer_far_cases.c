/* A call of sin and its kin is a fast path, and a test for a far argument that no vector can take. A gang
 * makes that test once for all its lanes, between two of their loops. So each such test waits for as long as
 * it can, and those that meet become one: the fast paths then share a loop, and what they have in common. */
#include "transform/passes.h"

/* Whether it only gives a value to a variable of its own, and those statements can neither tell nor change
 * that.
 */
static bool may_overtake(const kernel *of, node *at, nodes waiting)
{
    const contents own = contents_of(at), other = contents_of_all(waiting);
    bool holds = (at->kind == DECLARE && !at->is_impure && !own.hands_pointers) || is_far_case(at);
    EACH(each, own.accesses)
        holds &= space_of((*each)->a->place) != IN_VARIABLES;
    EACH(each, other.accesses)
        holds &= space_of((*each)->a->place) != IN_VARIABLES;
    holds &= !other.hands_pointers && !(other.stores && reads_changing(of, at));
    EACH(each, waiting) /* an assertion may guard what follows it */
        holds &= !(*each)->is_impure;
    return holds && !have_common(own.mentioned, unsteady_in(other)) &&
           !have_common(own.assigned, other.mentioned);
}

static nodes scheduled(const kernel *of, nodes statements)
{
    nodes made = {0};
    while (statements.count > 0) {
        nodes cases = {0}, later = {0};
        node *any = NULL;
        EACH(each, statements) {
            const bool is_free = cases.count == 0 || may_overtake(of, *each, later);
            if (is_free && is_far_case(*each)) {
                APPEND(cases, *each);
                any = any ? make_binary(BIT_OR, any, unconverted((*each)->a)) : unconverted((*each)->a);
            } else {
                nodes *list =
                    cases.count == 0 || (is_free && may_overtake(of, *each, cases)) ? &made : &later;
                APPEND(*list, *each);
            }
        }
        if (any)
            APPEND(made, make_if(make_intrinsic(any->where, RARELY, &int_type, NODES(any)),
                                 make_block(any->where, cases), NULL));
        statements = later;
    }
    return made;
}

static node *deferred(node *at, void *context)
{
    if (at->type || is_far_case(at))
        return at;
    at = with_children(at, deferred, context);
    return at->kind == BLOCK && has_far_case(at) ? make_block(at->where, scheduled(context, at->list)) : at;
}

void defer_far_cases(const kernel *of, function *in)
{
    if (has_far_case(in->body))
        in->body = deferred(in->body, (void *)of);
}
