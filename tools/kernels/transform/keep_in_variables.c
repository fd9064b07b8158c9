#include "transform/passes.h"

typedef struct {
    const kernel *kernel;
    function *in;
    interior *sums;
    remarks *told;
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
        remark(s->told, (*each)->where, "this element stays in a variable while the loop runs");
        loop = replaced(loop, *each, make_place(loop->where, kept));
    }
    return loop;
}

/* ---- A recurrence: a turn reads what the last one stored ---- */

static const polynomial *subscript_of(const scope *s, const node *place)
{
    EACH(each, s->sums->offsets)
        if (place->kind == DEREFERENCE && place->a->kind == BINARY && place->a->op == ADD &&
            is_same_tree(each->tree, place->a->b))
            return each->sum;
    return NULL;
}

/* Whether the counter alone moves the place, and nothing else in the loop writes its view. */
static bool is_only_store(const scope *s, node *loop, node *store)
{
    const contents in = contents_of(loop->b);
    const parameter_set view = store->a->place->parameters;
    variables used = contents_of(store->a).mentioned;
    bool holds = !store->op && is_number(store->type) && space_of(store->a->place) == IN_VIEWS &&
                 !(in.handed & view) && store->a->kind == DEREFERENCE &&
                 !reads_changing(s->kernel, store->a->a) && !have_common(used, in.assigned) &&
                 !have_common(used, in.declared) && !have_common(used, contents_of(s->in->body).addressed);
    EACH(each, s->kernel->parameters)
        holds &= !(each->aliased && (view & set_of(s->kernel, each)));
    EACH(each, in.accesses)
        holds &= *each == store || (*each)->kind != ASSIGN || !((*each)->a->place->parameters & view);
    return holds;
}

static bool find_sure_loads(node *at, void *context)
{
    if (at->kind == LOAD && at->a->kind == DEREFERENCE)
        APPEND(*(nodes *)context, at);
    if (may_skip(at))
        visit_nodes(at->a, find_sure_loads, context);
    return !may_skip(at) && at->kind != LOOP;
}

/* Whether each turn moves the subscript by the same amount. The counter may hide in a leaf, as in x[k[j]]. */
static bool is_linear_in(const scope *s, const polynomial *subscript, const variable *counter)
{
    for (int k = 0; subscript && k < subscript->count; ++k) {
        int degree = 0;
        for (const atom *const *each = subscript->terms[k].atoms; *each; ++each) {
            node *part = s->sums->leaves.all[(*each)->position].value;
            if (has(contents_of(part).mentioned, counter))
                degree += part->kind == LOAD && part->a->kind == VARIABLE ? 1 : 2;
        }
        if (degree > 1)
            return false;
    }
    return subscript != NULL;
}

/* Among the statements up to the store, a load of what it stored in the turn before; or NULL. */
static node *carried_load(const scope *s, const node *loop, node *const *store)
{
    const node *place = (*store)->a;
    const polynomial *stored = subscript_of(s, place),
                     *step = times(factor_in(stored, leaf_for(s->sums, make_load(loop->c->a))),
                                   number((int64_t)loop->c->b->value.bits));
    const polynomial *wanted = (loop->c->op == ADD ? minus : plus)(stored, step);
    if (!is_linear_in(s, stored, loop->c->a->variable))
        return NULL;
    nodes loads = {0};
    for (node *const *each = loop->b->list.all; wanted && each <= store; ++each)
        visit_nodes(*each, find_sure_loads, &loads);
    EACH(each, loads)
        if (is_same(subscript_of(s, (*each)->a), wanted) && is_same_tree((*each)->a->a->a, place->a->a))
            return *each;
    return NULL;
}

static node *carry_in_loop(const scope *s, const node *start, node *loop, nodes *before)
{
    if (!loop->c || loop->c->a->variable != start->variable || start->variable->type->is_unsigned ||
        start->variable->type->bytes < 4)
        return loop;
    while (loop->b->list.count == 1 && loop->b->list.all[0]->kind == BLOCK)
        loop = remade(loop, loop->a, loop->b->list.all[0], loop->c);
    for (size_t k = 0; k < loop->b->list.count; ++k) {
        node *store = loop->b->list.all[k];
        node *load = store->kind == ASSIGN && is_only_store(s, loop, store)
                         ? carried_load(s, loop, &loop->b->list.all[k])
                         : NULL;
        if (!load)
            continue;
        const token *where = store->where;
        node *kept = make_place(where, add_variable(s->in, NULL, unqualified(load->type)));
        APPEND(*before,
               make_declaration(where, kept->variable, replaced(load, make_load(loop->c->a), start->a)));
        remark(s->told, where, "the next turn takes this element from a variable");
        nodes turn = {0};
        for (size_t j = 0; j < loop->b->list.count; ++j) {
            node *each =
                j <= k ? replaced(loop->b->list.all[j], load, make_load(kept)) : loop->b->list.all[j];
            append_all(&turn, j != k ? NODES(each)
                                     : NODES(make_assignment(kept, NO_OPERATOR, each->b),
                                             make_assignment(each->a, NO_OPERATOR, make_load(kept))));
        }
        loop = remade(loop, loop->a, make_block(loop->b->where, turn), loop->c);
        ++k;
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
    node *changed = carry_in_loop(context, start, keep_in_loop(context, loop, &before, &after), &before);
    if (before.count == 0)
        return at;
    APPEND(before, make_block(at->where, NODES(start, changed)));
    append_all(&before, after);
    return make_if(replaced(loop->a, make_read(at->where, start->variable), start->a),
                   make_block(at->where, before), NULL);
}

void keep_in_variables(interior *in, remarks *told)
{
    in->body->body = with_children(in->body->body, keep, &(scope){in->kernel, in->body, in, told});
}
