#include "transform/passes.h"

typedef struct {
    const kernel *kernel;
    function *in;
} scope;

static node *element_of(node *place)
{
    while (place->kind == FIELD || place->kind == ELEMENT)
        place = place->a;
    return place;
}

/* Whether the loop, in every turn, assigns this one element, and reaches its view in no other way. */
static bool can_keep(const scope *s, const contents *loop, node *place)
{
    const parameter_set view = place->place->parameters;
    bool holds = space_of(place->place) == IN_VIEWS && is_number(place->type) && !(loop->handed & view) &&
                 !reads_changing(s->kernel, element_of(place)->a) && element_of(place) == place;
    EACH(each, s->kernel->parameters)
        holds &= !(each->aliased && (view & set_of(s->kernel, each)));
    EACH(each, loop->accesses)
        holds &= !((*each)->a->place->parameters & view) || is_same_tree((*each)->a, place);
    const variables used = contents_of(place).mentioned;
    return holds && !have_common(used, loop->assigned) && !have_common(used, loop->declared) &&
           !have_common(used, contents_of(s->in->body).addressed);
}

/* The statements that every turn runs. */
static bool find_stores(node *at, void *context)
{
    if (at->kind == ASSIGN && !variable_of(at->a))
        APPEND(*(nodes *)context, at->a);
    return at->kind == BLOCK;
}

static node *keep_in_loop(const scope *s, node *loop, nodes *before, nodes *after)
{
    nodes stored = {0};
    visit_nodes(loop->b, find_stores, &stored);
    EACH(each, stored) {
        const contents inside = contents_of(loop);
        bool is_left = false;
        EACH(access, inside.accesses)
            is_left |= is_same_tree((*access)->a, *each);
        if (!is_left || !can_keep(s, &inside, *each))
            continue;
        variable *kept = add_variable(s->in, NULL, unqualified((*each)->type));
        APPEND(*before, make_declaration(loop->where, kept, make_load(*each)));
        APPEND(*after, make_assignment(*each, NO_OPERATOR, make_read(loop->where, kept)));
        loop = replaced(loop, *each, make_place(loop->where, kept));
    }
    return loop;
}

/* The element need not exist unless the loop makes a turn. Its counter stays within the test of that. */
static node *keep(node *at, void *context)
{
    if (at->type)
        return at;
    at = with_children(at, keep, context);
    node *loop = at->kind == BLOCK && at->list.count == 2 ? at->list.all[1] : NULL,
         *start = loop ? at->list.all[0] : NULL;
    if (!loop || loop->kind != LOOP || start->kind != DECLARE || !start->a || !loop->a || at->is_impure ||
        !is_integer(start->variable->type) || contents_of(at).addressed.count > 0)
        return at;
    nodes before = {0}, after = {0};
    node *changed = keep_in_loop(context, loop, &before, &after);
    if (changed == loop)
        return at;
    APPEND(before, make_block(at->where, NODES(start, changed)));
    append_all(&before, after);
    return make_if(replaced(loop->a, make_read(at->where, start->variable), start->a),
                   make_block(at->where, before), NULL);
}

void keep_in_variables(const kernel *of, function *in)
{
    in->body = with_children(in->body, keep, &(scope){of, in});
}
