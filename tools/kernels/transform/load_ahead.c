/* A few threads keep a GPU's memory busy only if each has many loads in flight. So a light loop gets a twin
 * ahead of it, which loads the operands of many turns into registers and then runs those turns. */
#include "transform/passes.h"
#include "transform/variance.h"

enum { MOST_OPERATIONS = 80, ALL_OPERATIONS = 1200, FEWEST_TURNS = 4, MOST_TURNS = 32, OPERAND_BYTES = 512 };

typedef struct {
    const kernel *kernel;
    function *in;
    remarks *told;
    variables unsteady; /* in the present loop, but for its counter */
    variable *counter;
    nodes operands;
} loader;

/* The loads that every turn makes, and whose places the counter decides. */
static bool find_operands(node *at, void *context)
{
    loader *l = context;
    if (may_skip(at)) {
        visit_nodes(at->a, find_operands, l);
        return false;
    }
    if (at->kind != LOAD || !is_number(at->type) || space_of(at->a->place) != IN_VIEWS)
        return at->kind != LOOP;
    const variables used = contents_of(at).mentioned;
    if (!has(used, l->counter) || have_common(used, l->unsteady) || reads_changing(l->kernel, at))
        return true;
    EACH(each, l->operands)
        if (is_same_tree(*each, at))
            return false;
    APPEND(l->operands, at);
    return false;
}

static node *twin_of(const loader *l, node *loop, long turns)
{
    const token *where = loop->where;
    const type *counts = unqualified(l->counter->type);
    node *now = make_read(where, l->counter), *count = make_integer(where, counts, turns);
    const int64_t step = (int64_t)loop->c->b->value.bits;
    variable *turn = add_variable(l->in, NULL, counts);
    node *later = make_binary(
        loop->c->op, now, make_binary(MULTIPLY, make_read(where, turn), make_integer(where, counts, step)));
    nodes made = {0}, loads = {0};
    node *body = loop->b;
    EACH(each, l->operands) {
        variable *kept = add_variable(l->in, NULL, array_of(unqualified((*each)->type), turns));
        node *own = make_element(make_place(where, kept), make_read(where, turn));
        APPEND(made, make_declaration(where, kept, NULL));
        APPEND(loads, make_assignment(own, NO_OPERATOR, replaced(*each, now, later)));
        body = replaced(body, *each, make_load(own));
    }
    APPEND(made, make_counted_loop(turn, count, make_block(where, loads), UNROLLED));
    APPEND(made, make_counted_loop(turn, count, make_block(where, NODES(body, loop->c)), UNROLLED));
    node *twin = NODE(LOOP, where, .a = has_turns_left(loop, turns), .b = make_block(where, made),
                      .text = "PITH_HINT_ONCE_");
    return make_if(make_intrinsic(where, "PITH_LOADS_AHEAD_", &int_type, (nodes){0}), twin, NULL);
}

static node *with_twin(node *at, void *context)
{
    loader *l = context;
    if (at->type)
        return at;
    if (at->kind != LOOP || contains(at->b, LOOP))
        return with_children(at, with_twin, l);
    const contents in = contents_of(at->b);
    if (is_unrolled(at) || !counts_to_bound(l->kernel, l->in, at) || at->is_impure ||
        in.operations > MOST_OPERATIONS)
        return at;
    l->counter = at->c->a->variable;
    l->unsteady = unsteady_in(in);
    EACH_OF(each, contents_of(l->in->body).addressed)
        add_once(&l->unsteady, *each);
    l->operands = (nodes){0};
    visit_nodes(at->b, find_operands, l);
    long bytes = 0, turns = MOST_TURNS;
    EACH(each, l->operands)
        bytes += size_of((*each)->type) < 4 ? 4 : size_of((*each)->type);
    while (turns * bytes > OPERAND_BYTES || turns * in.operations > ALL_OPERATIONS)
        turns /= 2;
    if (bytes == 0 || turns < FEWEST_TURNS)
        return at;
    remark(l->told, at->where, formatted("in a short range, this loop loads for %ld turns at a time", turns));
    return make_block(at->where, NODES(twin_of(l, at, turns), at));
}

void load_ahead(const kernel *of, function *in, remarks *told)
{
    in->body = with_twin(in->body, &(loader){of, in, .told = told});
}
