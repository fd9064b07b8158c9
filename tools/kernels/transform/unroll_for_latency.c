#include "transform/passes.h"

enum { MOST_OPERATIONS = 80 };

static node *marked(node *at, void *context)
{
    if (at->type)
        return at;
    at = with_children(at, marked, context);
    const contents in = at->kind == LOOP && !at->text && at->c ? contents_of(at->b) : (contents){0};
    if (in.accesses.count == 0 || in.loops.count > 0 || in.operations > MOST_OPERATIONS)
        return at;
    node *made = remade(at, at->a, at->b, at->c);
    made->text = "PITH_HINT_AHEAD_";
    return made;
}

void unroll_for_latency(function *in)
{
    in->body = marked(in->body, NULL);
}
