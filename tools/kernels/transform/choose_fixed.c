/* A CPU cannot compile while the program runs, so it gets a version for each small value of one FIXED
 * parameter. */
#include "transform/passes.h"

enum { MOST_NODES = 700 }; /* of a body that is worth so many copies */

static bool find_uses(node *at, void *context)
{
    node *use = at->kind == LOOP ? at->a
                : at->kind == BINARY && (at->op == DIVIDE || at->op == REMAINDER) && is_integer(at->type)
                    ? at->b
                    : NULL;
    EACH_OF(each, contents_of(use).mentioned)
    add_once(context, *each);
    return true;
}

static bool follow(node *at, void *context)
{
    if (at->kind == DECLARE && has(*(variables *)context, at->variable))
        EACH_OF(each, contents_of(at->a).mentioned)
    add_once(context, *each);
    return !at->type;
}

void choose_fixed(const kernel *of, const function *flat, plan *into)
{
    variables bounds = {0};
    visit_nodes(flat->body, find_uses, &bounds);
    visit_nodes(flat->body, follow, &bounds);
    EACH(each, of->parameters) {
        if (each->role != PITH_ROLE_FIXED_ || !has(bounds, each->variable) || of->body->weight > MOST_NODES)
            continue;
        into->fixed = set_of(of, each);
        remark(&into->told, each->where,
               formatted("a version is built for each value of '%s' from 2 to 8", each->name));
        return;
    }
}
