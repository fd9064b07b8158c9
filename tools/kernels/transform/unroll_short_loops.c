#include "transform/passes.h"
#include "transform/variance.h"

enum { MOST_TURNS = 32, MOST_OPERATIONS = 600 };

/* With its loops unrolled; more than the most, if one is not. */
static bool add_operations(node *at, void *context)
{
    long *total = context;
    const long turns = constant_turns(at);
    if (turns >= 0 && is_unrolled(at->list.all[1])) {
        long turn = 0;
        visit_nodes(at->list.all[1]->b, add_operations, &turn);
        *total += turns * turn;
        return false;
    }
    *total += at->kind == LOOP ? MOST_OPERATIONS + 1 : at->type ? contents_of(at).operations : 0;
    return !at->type;
}

static node *marked(node *at, void *context)
{
    if (at->type)
        return at;
    at = with_children(at, marked, context);
    const long turns = constant_turns(at);
    if (turns < 0 || turns > MOST_TURNS)
        return at;
    node loop = *at->list.all[1];
    long turn = 0;
    visit_nodes(loop.b, add_operations, &turn);
    loop.text = UNROLLED;
    if (turns * turn > MOST_OPERATIONS)
        return at;
    remark(context, loop.where, "this loop is unrolled, since its bounds are constants");
    return make_block(at->where, NODES(at->list.all[0], remade(&loop, loop.a, loop.b, loop.c)));
}

void unroll_short_loops(function *in, remarks *told)
{
    in->body = with_children(in->body, marked, told);
}
