#include "transform/passes.h"

static bool is_empty(const node *at)
{
    return !at || (at->kind == BLOCK && at->list.count == 0);
}

/* NULL for a statement that goes. */
static node *pruned(node *at, void *context)
{
    const variables *needed = context;
    if (at->type && at->kind != ASSIGN)
        return at;
    const variable *set = at->kind == DECLARE ? at->variable : at->kind == ASSIGN ? variable_of(at->a) : NULL;
    if (set || at->kind == ASSIGN)
        return set && !has(*needed, set) ? NULL : at;
    node *made = with_children(at, pruned, context);
    if (made->kind == BLOCK)
        return is_empty(made) ? NULL : made;
    if (made->kind == IF && !made->b && !made->c && !made->is_impure)
        return NULL;
    if (made->kind == IF && !made->b && made->c)
        return make_if(make_not(made->a), made->c, NULL);
    return made->b ? made : remade(made, made->a, make_block(made->where, (nodes){0}), made->c);
}

/* A variable whose value comes with an effect stays, for the sake of that. */
static bool find_effects(node *at, void *context)
{
    if (at->is_impure && (at->kind == DECLARE || at->kind == ASSIGN))
        add_once(context, at->kind == DECLARE ? at->variable : variable_of(at->a));
    return !at->type;
}

void remove_unused(function *in)
{
    for (node *before = NULL; !before || before->weight > in->body->weight;) {
        before = in->body;
        variables needed = contents_of(before).read;
        visit_nodes(before, find_effects, &needed);
        node *after = pruned(before, &needed);
        in->body = after ? after : make_block(before->where, (nodes){0});
    }
}
