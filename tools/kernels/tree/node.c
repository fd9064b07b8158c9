#include "tree/node.h"

#include <search.h>

enum { MAX_DEPTH = 4000, MAX_WEIGHT = 4000000 };

static void add_part(node *to, int depth, long weight)
{
    to->depth = depth >= to->depth ? depth + 1 : to->depth;
    to->weight += weight;
}

static void add_child(node *to, const node *child)
{
    if (!child)
        return;
    add_part(to, child->depth, child->weight);
    to->is_impure |= child->is_impure;
}

node *finished(node *made)
{
    made->weight = 1;
    add_child(made, made->a);
    add_child(made, made->b);
    add_child(made, made->c);
    EACH(each, made->list)
        add_child(made, *each);
    if (made->function)
        add_part(made, made->function->depth, made->function->weight);
    if (made->depth > MAX_DEPTH)
        reject(made->where, "operations nest more than %d deep; use variables for the parts", MAX_DEPTH);
    if (made->weight > MAX_WEIGHT)
        reject(made->where, "with its helpers inlined, this has more than %d operations; use loops",
               MAX_WEIGHT);
    return made;
}

void visit_nodes(node *root, bool (*visit)(node *, void *context), void *context)
{
    if (!root || !visit(root, context))
        return;
    visit_nodes(root->a, visit, context);
    EACH(each, root->list)
        visit_nodes(*each, visit, context);
    visit_nodes(root->b, visit, context);
    visit_nodes(root->c, visit, context);
}

typedef struct {
    bool (*visit)(node *, void *);
    void *context, *entered;
} tour;

static int compare_addresses(const void *a, const void *b)
{
    return (a > b) - (a < b);
}

static bool visit_and_enter(node *at, void *context);

static void enter(function *called, tour *walk)
{
    if (!called || tfind(called, &walk->entered, compare_addresses))
        return;
    tsearch(called, &walk->entered, compare_addresses);
    visit_nodes(called->body, visit_and_enter, walk);
}

static bool visit_and_enter(node *at, void *context)
{
    tour *walk = context;
    if (!walk->visit(at, walk->context))
        return false;
    enter(at->function, walk);
    if (at->collective) {
        enter(at->collective->reducer.identity, walk);
        enter(at->collective->reducer.join, walk);
    }
    return true;
}

static void keep(void *visited)
{
    (void)visited;
}

void visit_program(node *root, bool (*visit)(node *, void *context), void *context)
{
    tour walk = {visit, context, NULL};
    visit_nodes(root, visit_and_enter, &walk);
    tdestroy(walk.entered, keep);
}

variable *variable_of(const node *place)
{
    while (place->kind == FIELD || place->kind == ELEMENT)
        place = place->a;
    return place->kind == VARIABLE ? place->variable : NULL;
}

node *unconverted(node *value)
{
    while (value->kind == CONVERT)
        value = value->a;
    return value;
}

bool is_decay(const node *address)
{
    return address->a->type->kind == ARRAY && depth_of(address->type->of) < depth_of(address->a->type);
}

bool is_intrinsic(const node *call, const char *names)
{
    return call->kind == INTRINSIC && is_among(call->text, names);
}

bool is_atomic(const node *call)
{
    return call->kind == INTRINSIC && starts_with(call->text, "pith_atomic_");
}
