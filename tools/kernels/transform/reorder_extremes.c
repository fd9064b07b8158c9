/* The least of some reals is the same in any order, unless it is a zero, which has two signs, or no number at
 * all. So a loop that does nothing else keeps partial results that a CPU can vectorise, and in those two
 * cases runs again as written. */
#include "transform/passes.h"
#include "transform/variance.h"

enum { PARTS = 32 };

typedef struct {
    const kernel *kernel;
    function *in;
    variables varying;
    remarks *told;
} search;

/* The term of `best = pith_min(best, term)`, or of a test that does the same; else NULL. Sets the comparison
 * by which the term wins. */
static node *term_of(node *statement, node **best, operation *wins)
{
    while (statement->kind == BLOCK && statement->list.count == 1)
        statement = statement->list.all[0];
    node *test = statement->kind == IF && !statement->c ? statement->a : NULL,
         *store = test ? statement->b : statement;
    while (store->kind == BLOCK && store->list.count == 1)
        store = store->list.all[0];
    if (store->kind != ASSIGN || store->op || store->a->kind != VARIABLE || store->type->kind != REAL)
        return NULL;
    node *value = store->b;
    *best = make_load(store->a);
    if (!test && value->kind == CHOICE && is_same_tree(value->c, *best)) {
        test = value->a;
        value = value->b;
    }
    if (test) {
        const bool is_left =
            test->kind == BINARY && is_same_tree(test->a, value) && is_same_tree(test->b, *best);
        const bool is_right =
            test->kind == BINARY && is_same_tree(test->b, value) && is_same_tree(test->a, *best);
        *wins = (test->op == LESS) == is_left ? LESS : GREATER;
        return (is_left || is_right) && (test->op == LESS || test->op == GREATER) ? value : NULL;
    }
    const char *name = value->kind == INTRINSIC ? value->text
                       : value->kind == CALL && value->function->name->in_library
                           ? text_of(value->function->name)
                           : "";
    *wins = strstr(name, "min") ? LESS : GREATER;
    if (!is_among(name, "pith_min_f32_ pith_min_f64_ pith_max_f32_ pith_max_f64_ pith_fmin_ pith_fminf_ "
                        "pith_fmax_ pith_fmaxf_"))
        return NULL;
    return is_same_tree(value->list.all[0], *best)   ? value->list.all[1]
           : is_same_tree(value->list.all[1], *best) ? value->list.all[0]
                                                     : NULL;
}

static node *keep_better(node *best, node *candidate, operation wins, function *in)
{
    variable *next = add_variable(in, NULL, candidate->type);
    node *read = make_read(candidate->where, next);
    return make_block(
        candidate->where,
        NODES(make_declaration(candidate->where, next, candidate),
              make_assignment(best, NO_OPERATOR,
                              make_choice(make_binary(wins, read, make_load(best)), read, make_load(best)))));
}

static node *for_each_part(const search *s, variable **part, const token *where)
{
    return make_read(where, *part = add_variable(s->in, NULL, &long_type));
}

/* Takes whole rounds of terms ahead of the loop, which then starts after them. */
static node *in_parts(const search *s, const node *loop, nodes before, node *best, node *candidate,
                      operation wins)
{
    const token *where = loop->where;
    node *counter = loop->c->a,
         *parts = make_place(where, add_variable(s->in, NULL, array_of(best->type, PARTS)));
    node *count = make_integer(where, &long_type, PARTS), *first = make_cast(make_load(counter), &long_type);
    node *next = make_place(where, add_variable(s->in, NULL, &long_type)),
         *found = make_place(where, add_variable(s->in, NULL, best->type));
    variable *part;
    nodes made =
        NODES(make_declaration(where, parts->variable, NULL), make_declaration(where, next->variable, first),
              make_declaration(where, found->variable, best));
    node *each = make_element(parts, for_each_part(s, &part, where));
    APPEND(made, make_counted_loop(part, count, make_assignment(each, NO_OPERATOR, best), ALONG_ITSELF));

    node *index = for_each_part(s, &part, where), *position = make_binary(ADD, make_load(next), index);
    append_all(&before, NODES(keep_better(make_element(parts, index), candidate, wins, s->in)));
    node *round = replaced(make_block(where, before), first, position);
    round = replaced(round, make_load(counter), make_cast(position, counter->type));
    node *has_round =
        make_binary(LESS, make_binary(ADD, make_load(next), make_integer(where, &long_type, PARTS - 1)),
                    make_cast(loop->a->b, &long_type));
    APPEND(made, NODE(LOOP, where, .a = has_round, .b = make_counted_loop(part, count, round, ALONG_ITSELF),
                      .c = make_assignment(next, ADD, count)));

    each = make_load(make_element(parts, for_each_part(s, &part, where)));
    APPEND(made, make_counted_loop(part, count, keep_better(found, each, wins, s->in), ALONG_ITSELF));
    node *zero = NODE(CONSTANT, where, best->type, .value.real = 0);
    node *is_plain = make_binary(OR, make_binary(LESS, make_load(found), zero),
                                 make_binary(GREATER, make_load(found), zero));
    APPEND(made, make_if(is_plain,
                         make_block(where, NODES(make_assignment(best->a, NO_OPERATOR, make_load(found)),
                                                 make_assignment(counter, NO_OPERATOR,
                                                                 make_cast(make_load(next), counter->type)))),
                         NULL));
    return make_block(where, made);
}

static bool is_countable(const search *s, const node *loop, const contents *inside)
{
    const node *test = loop->a;
    bool is_own_row = false;
    bool holds = loop->variable && loop->c && loop->c->op == ADD && loop->c->b->value.bits == 1 &&
                 !is_unrolled(loop) && !loop->c->type->is_unsigned && loop->c->type->bytes >= 4 && test &&
                 test->kind == BINARY && test->op == LESS && test->a->type->kind == INTEGER &&
                 !test->a->type->is_unsigned &&
                 is_same_tree(make_cast(make_load(loop->c->a), test->a->type), test->a) &&
                 inside->assigned.count == 1 && !inside->stores && !inside->hands_pointers &&
                 !loop->is_impure && inside->loops.count == 0 &&
                 !have_common(contents_of(test->b).mentioned, contents_of((node *)loop).assigned);
    EACH(each, inside->accesses) {
        holds = holds && pace_of((*each)->a, loop->variable, inside->declared) <= UNIT;
        is_own_row |= pace_of((*each)->a, lane_index(s->kernel), s->varying) >= STRIDED;
    }
    return holds && is_own_row;
}

static node *reordered(node *at, void *context)
{
    const search *s = context;
    if (at->kind != LOOP)
        return at->type ? at : with_children(at, reordered, context);
    nodes body = at->b->kind == BLOCK ? list_of(at->b->list.all, at->b->list.count) : NODES(at->b);
    const contents inside = contents_of(at->b);
    node *best = NULL;
    operation wins = LESS;
    node *candidate =
        body.count > 0 && is_countable(s, at, &inside) ? term_of(body.all[--body.count], &best, &wins) : NULL;
    if (!candidate || has(contents_of(candidate).mentioned, best->a->variable) ||
        has(contents_of_all(body).mentioned, best->a->variable))
        return with_children(at, reordered, context);
    remark(s->told, at->where, "this loop's extreme is sought in vectors");
    node *rest = remade(at, at->a, at->b, at->c);
    rest->text = ALONG_ITSELF;
    return make_block(at->where, NODES(in_parts(s, at, body, best, candidate, wins), rest));
}

bool reorder_extremes(const kernel *of, function *in, remarks *told)
{
    const node *before = in->body;
    variable *lane = lane_index(of);
    in->body =
        reordered(in->body, &(search){of, in, find_varying(of, in->body, (variables){&lane, 1}), told});
    return in->body != before;
}
