/* A gang makes a test that is alike for all its lanes between two of their loops, and keeps in arrays what
 * passes from one loop to the next. That costs a light body more than its own work. So such a test goes
 * first, with a copy of the whole body for each outcome, which is then one loop. */
#include "transform/passes.h"
#include "transform/variance.h"

enum { MOST_TESTS = 2, MOST_OPERATIONS = 48 };

typedef struct {
    const kernel *kernel;
    variables varying, unsteady;
    nodes tests;
} test_search;

/* Whatever could overflow or reach memory may rely on a test around it. */
static bool find_risk(node *at, void *context)
{
    const bool is_safe = at->kind == VARIABLE || at->kind == FIELD || at->kind == CONSTANT ||
                         at->kind == LOAD || (at->kind == CONVERT && at->a->type->kind != REAL) ||
                         ((at->kind == UNARY || at->kind == BINARY) && at->op >= BIT_AND && at->op != NEGATE);
    *(bool *)context |= !is_safe || at->is_impure;
    return is_safe;
}

static bool is_plain_test(node *test)
{
    bool has_risk = false;
    visit_nodes(test, find_risk, &has_risk);
    return !has_risk;
}

static bool find_test(node *at, void *context)
{
    test_search *s = context;
    bool is_wanted = at->kind == IF && is_plain_test(at->a) && !varies(s->kernel, at->a, s->varying) &&
                     !have_common(contents_of(at->a).mentioned, s->unsteady) &&
                     contents_of(at).accesses.count > 0;
    EACH(each, s->tests)
        is_wanted = is_wanted && !is_same_tree(*each, at->a);
    if (is_wanted)
        APPEND(s->tests, at->a);
    return !at->type;
}

typedef struct {
    const node *test;
    bool holds;
} outcome;

static node *decided(node *at, void *context)
{
    const outcome *known = context;
    if (at->type)
        return at;
    if (at->kind != IF || !is_same_tree(at->a, known->test))
        return with_children(at, decided, context);
    node *taken = known->holds ? at->b : at->c;
    return taken ? decided(taken, context) : make_block(at->where, (nodes){0});
}

void unswitch(const kernel *of, function *in, gang *shape, remarks *told)
{
    const contents all = contents_of(in->body);
    if (shape->is_one_piece || shape->separates || all.loops.count > 0 || all.operations > MOST_OPERATIONS ||
        has_far_case(in->body))
        return;
    test_search found = {of, shape->varying, .unsteady = unsteady_in(all)};
    visit_nodes(in->body, find_test, &found);
    if (found.tests.count > MOST_TESTS)
        return;
    EACH(test, found.tests) {
        node *first = decided(in->body, &(outcome){*test, true}),
             *second = with_own_variables(in, decided(in->body, &(outcome){*test, false}), &shape->varying);
        in->body = make_block(in->body->where, NODES(make_if(*test, first, second)));
        remark(told, (*test)->where, "this test is made before the body, which has a copy for each outcome");
    }
}
