#include "transform/variance.h"

#include <stdlib.h>

enum { SHORT_STRIDE = 8 }; /* in elements */

bool varies(const kernel *of, node *at, variables varying)
{
    return at && (have_common(contents_of(at).mentioned, varying) || reads_changing(of, at));
}

typedef struct {
    const kernel *kernel;
    variables varying;
} search;

static void add_all(variables *to, variables more, variables except)
{
    EACH(each, more)
        if (!has(except, *each))
            add_once(to, *each);
}

/* What only some iterations assign varies, unless it also ends where they part. A loop's own counter goes on
 * alike for all that are still in the loop. */
static bool spread(node *at, void *context)
{
    search *s = context;
    if (at->kind == DECLARE && varies(s->kernel, at->a, s->varying))
        add_once(&s->varying, at->variable);
    if (at->kind == ASSIGN && varies(s->kernel, at, s->varying))
        add_once(&s->varying, variable_of(at->a));
    if ((at->kind == IF || at->kind == LOOP) && varies(s->kernel, at->a, s->varying)) {
        const contents inside = contents_of_all(NODES(at->b, at->variable ? NULL : at->c));
        add_all(&s->varying, inside.assigned, inside.declared);
    }
    return !at->type;
}

variables find_varying(const kernel *of, node *body, variables indices)
{
    search s = {.kernel = of};
    add_all(&s.varying, indices, (variables){0});
    add_all(&s.varying, contents_of(body).addressed, (variables){0});
    for (size_t before = SIZE_MAX; before != s.varying.count;) {
        before = s.varying.count;
        visit_nodes(body, spread, &s);
    }
    return s.varying;
}

/* ---- Paces ---- */

typedef struct {
    pace kind; /* STILL, STRIDED, SCATTERED, or UNIT for any constant */
    int64_t amount;
} slope;

typedef struct {
    const variable *moved;
    variables changing;
} motion;

static slope added(slope a, slope b)
{
    return (slope){a.kind > b.kind ? a.kind : b.kind, (int64_t)((uint64_t)a.amount + (uint64_t)b.amount)};
}

static slope scaled(slope a, uint64_t by)
{
    return (slope){a.kind, (int64_t)((uint64_t)a.amount * by)};
}

static slope slope_of(const motion *m, const node *at);

static slope slope_of_product(const motion *m, const node *at)
{
    const slope a = slope_of(m, at->a), b = slope_of(m, at->b);
    if (at->b->kind == CONSTANT)
        return scaled(a, at->b->value.bits);
    if (at->a->kind == CONSTANT)
        return scaled(b, at->a->value.bits);
    if (a.kind == STILL && b.kind == STILL)
        return a;
    return (slope){.kind = (a.kind != STILL && b.kind != STILL) || added(a, b).kind == SCATTERED ? SCATTERED
                                                                                                 : STRIDED};
}

/* Of a value; or of a place's address, in bytes. */
static slope slope_of(const motion *m, const node *at)
{
    if (at->kind == LOAD && at->a->variable == m->moved)
        return (slope){UNIT, 1};
    if (at->kind == VARIABLE)
        return (slope){.kind = has(m->changing, at->variable) ? SCATTERED : STILL};
    if (at->kind == DEREFERENCE || at->kind == FIELD || at->kind == ADDRESS ||
        (at->kind == CONVERT && at->type->bytes >= at->a->type->bytes && at->type->kind == at->a->type->kind))
        return slope_of(m, at->a);
    if (at->kind == ELEMENT)
        return added(slope_of(m, at->a), scaled(slope_of(m, at->b), (uint64_t)size_of(at->type)));
    if (at->kind == BINARY && (at->op == ADD || at->op == SUBTRACT)) {
        const uint64_t unit = at->type->kind == POINTER ? (uint64_t)size_of(at->type->of) : 1;
        return added(slope_of(m, at->a), scaled(slope_of(m, at->b), at->op == ADD ? unit : -unit));
    }
    if (at->kind == BINARY && at->op == MULTIPLY)
        return slope_of_product(m, at);
    return (slope){.kind = have_common(contents_of((node *)at).mentioned, m->changing) ? SCATTERED : STILL};
}

static slope slope_along(const node *place, const variable *moved, variables changing)
{
    motion m = {.moved = moved};
    EACH(each, changing) /* one index does not move with another */
        add_once(&m.changing,
                 (*each)->is_added || *each == moved || (*each)->type->kind == POINTER ? *each : NULL);
    return slope_of(&m, place);
}

long bytes_between(const node *place, const variable *moved, variables changing)
{
    return slope_along(place, moved, changing).amount;
}

pace pace_of(const node *place, const variable *moved, variables changing)
{
    const slope found = slope_along(place, moved, changing);
    const int64_t bytes = size_of(place->type);
    if (found.kind != UNIT)
        return found.kind;
    return found.amount == 0                                                               ? STILL
           : found.amount == bytes || found.amount == -bytes                               ? UNIT
           : found.amount <= SHORT_STRIDE * bytes && found.amount >= -SHORT_STRIDE * bytes ? SHORT
                                                                                           : STRIDED;
}

bool counts_to_bound(const kernel *of, const function *in, node *loop)
{
    if (!loop->c || !loop->a || loop->a->kind != BINARY)
        return false;
    const node *test = loop->a, *read = test->a->kind == CONVERT ? test->a->a : test->a;
    const variable *counter = loop->c->a->variable;
    const variables bound = contents_of(test->b).mentioned, addressed = contents_of(in->body).addressed;
    return (loop->c->op == ADD ? test->op == LESS || test->op == AT_MOST
                               : test->op == GREATER || test->op == AT_LEAST) &&
           read->kind == LOAD && read->a->variable == counter && is_integer(test->a->type) &&
           !test->a->type->is_unsigned && !counter->type->is_unsigned && counter->type->bytes >= 4 &&
           test->a->type->bytes >= counter->type->bytes &&
           are_compatible(unqualified(counter->type), loop->c->b->type) &&
           !has(contents_of(loop->b).assigned, counter) && !has(addressed, counter) &&
           !reads_changing(of, test->b) && !have_common(bound, contents_of(loop).assigned) &&
           !have_common(bound, addressed);
}

node *has_turns_left(const node *loop, long turns)
{
    node *rest = make_integer(loop->where, &long_type, (turns - 1) * (int64_t)loop->c->b->value.bits);
    return make_binary(loop->a->op,
                       make_binary(loop->c->op, make_cast(make_load(loop->c->a), &long_type), rest),
                       make_cast(loop->a->b, &long_type));
}

long constant_turns(const node *block)
{
    const node *loop = block->kind == BLOCK && block->list.count == 2 ? block->list.all[1] : NULL;
    if (!loop || loop->kind != LOOP || !loop->variable || !loop->a || !loop->c || loop->a->kind != BINARY)
        return -1;
    const node *start = block->list.all[0], *test = loop->a, *read = unconverted(test->a);
    if (start->variable != loop->variable || !start->a || start->a->kind != CONSTANT || test->op < LESS ||
        test->op > AT_LEAST || read->kind != LOAD || read->a->variable != loop->variable ||
        test->b->kind != CONSTANT || test->b->type->kind == REAL ||
        has(contents_of(loop->b).assigned, loop->variable))
        return -1;
    const long length =
        labs((long)(int32_t)test->b->value.bits - (int32_t)start->a->value.bits) + (test->op >= AT_MOST);
    return (length + (long)loop->c->b->value.bits - 1) / (long)loop->c->b->value.bits;
}
