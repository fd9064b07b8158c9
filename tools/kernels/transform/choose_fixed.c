/* A CPU cannot compile while the program runs, so it gets a version for each small value of one FIXED
 * parameter. That pays if it counts all the body's loops, or divides. */
#include "transform/passes.h"

enum { MOST_NODES = 700 }; /* of a body that is worth so many copies */

static bool find_uses(node *at, void *context)
{
    const bool divides =
        at->kind == BINARY && (at->op == DIVIDE || at->op == REMAINDER) && is_integer(at->type);
    EACH_OF(each, contents_of(at->kind == LOOP ? at->a : divides ? at->b : NULL).mentioned)
        add_once(context, *each);
    return true;
}

static node *with_unrolled_loops(node *at, void *context)
{
    if (at->type)
        return at;
    node *made = with_children(at, with_unrolled_loops, context);
    if (at->kind == LOOP && !contains(at->b, LOOP)) {
        made = remade(made, made->a, made->b, made->c);
        made->text = UNROLLED;
    }
    return made;
}

void choose_fixed(const kernel *of, const function *flat, plan *into)
{
    variables used = {0};
    visit_nodes(flat->body, find_uses, &used);
    bool pays = of->body->weight <= MOST_NODES;
    EACH_OF(each, contents_of(flat->body).loops)
        pays &= (*each)->a && is_decided_by_fixed(of, (*each)->a, (*each)->variable);
    EACH(each, of->parameters)
        pays &= !has_lanes_by_element(each);
    EACH(each, of->parameters) {
        if (!pays || each->role != PITH_ROLE_FIXED_ || !has(used, each->variable))
            continue;
        into->fixed = set_of(of, each);
        into->fixed_body = derived_function(flat, "unrolled", with_unrolled_loops(flat->body, NULL)->list);
        remark(&into->told, each->where,
               formatted("a version is built for each value of '%s' from 2 to 8", each->name));
        return;
    }
}
