/* One access that has no vector instruction keeps a whole loop scalar. So in a body that mostly computes,
 * such accesses become statements of their own, which form_gang.c puts in loops of their own. */
#include "transform/passes.h"
#include "transform/variance.h"

#include <stdlib.h>

enum { OPERATIONS_PER_ACCESS = 3 }; /* that repay a value's way through an array */

typedef struct {
    const kernel *kernel;
    function *in;
    variables varying;
    nodes *out;
} separator;

bool is_awkward(const kernel *of, const node *access, variables varying)
{
    const node *place = access->a;
    if (space_of(place->place) != IN_VIEWS || !is_number(place->type))
        return false;
    const pace across = pace_of(place, lane_index(of), varying);
    const long elements = labs(bytes_between(place, lane_index(of), varying)) / size_of(place->type);
    return across == SHORT       ? elements > 4 || (elements == 3 && size_of(place->type) < 4)
           : across == SCATTERED ? access->kind == ASSIGN || size_of(place->type) < 8
                                 : across == STRIDED;
}

static node *set_aside(separator *s, node *value)
{
    variable *kept = add_variable(s->in, NULL, unqualified(value->type));
    add_once(&s->varying, kept);
    APPEND(*s->out, make_declaration(value->where, kept, value));
    return make_read(value->where, kept);
}

/* What is worked out before an awkward access is then done in vectors. */
static node *with_simple_place(separator *s, node *place)
{
    const node *sum = place->kind == DEREFERENCE ? place->a : NULL;
    if (!sum || sum->kind != BINARY || sum->op != ADD ||
        pace_of(place, lane_index(s->kernel), s->varying) != SCATTERED ||
        contents_of(sum->b).operations < OPERATIONS_PER_ACCESS)
        return place;
    return remade(place, make_binary(ADD, sum->a, set_aside(s, sum->b)), NULL, NULL);
}

static node *without_awkward_loads(node *at, void *context)
{
    separator *s = context;
    if (may_skip(at))
        return remade(at, without_awkward_loads(at->a, s), at->b, at->c);
    at = with_children(at, without_awkward_loads, s);
    return at->kind == LOAD && is_awkward(s->kernel, at, s->varying)
               ? set_aside(s, make_load(with_simple_place(s, at->a)))
               : at;
}

static void separate(separator *s, node *at);

static node *separated(separator *s, node *at)
{
    nodes *outer = s->out, made = {0};
    s->out = &made;
    separate(s, at);
    s->out = outer;
    return make_block(at->where, made);
}

static void separate_turns(separator *s, const node *start, const node *loop, long turns)
{
    const int64_t step = (loop->c->op == ADD ? 1 : -1) * (int64_t)loop->c->b->value.bits;
    for (long k = 0; k < turns; ++k) {
        node *counter = make_integer(loop->where, unqualified(loop->variable->type),
                                     (int64_t)start->a->value.bits + k * step);
        separate(s, turn_of(s->in, loop, counter, &s->varying));
    }
}

static bool has_awkward(const separator *s, node *at)
{
    EACH_OF(each, contents_of(at).accesses)
        if (is_awkward(s->kernel, *each, s->varying))
            return true;
    return false;
}

static void separate(separator *s, node *at)
{
    if (at->kind == BLOCK && constant_turns(at) < 0) {
        EACH(each, at->list)
            separate(s, *each);
    } else if (at->kind == BLOCK && has_awkward(s, at) && contents_of(at).addressed.count == 0) {
        separate_turns(s, at->list.all[0], at->list.all[1], constant_turns(at));
    } else if (at->kind == IF && !varies(s->kernel, at->a, s->varying)) {
        node *first = separated(s, at->b);
        APPEND(*s->out, remade(at, at->a, first, at->c ? separated(s, at->c) : NULL));
    } else if (at->kind == DECLARE && at->a && !at->is_impure) {
        APPEND(*s->out, remade(at, without_awkward_loads(at->a, s), NULL, NULL));
    } else if (at->kind == ASSIGN && at->b->kind == INTRINSIC && starts_with(at->b->text, "PITH_GATHER_")) {
        /* Other lanes may update this element too, so its load stays with its store. */
        node *place = with_simple_place(s, at->a), update = *at->b,
             *operand = without_awkward_loads(at->b->list.all[1], s);
        update.list = NODES(make_load(place), operand->kind == CONSTANT ? operand : set_aside(s, operand));
        APPEND(*s->out, remade(at, place, remade(&update, NULL, NULL, NULL), NULL));
    } else if (at->kind == ASSIGN && !at->is_impure) {
        node *value = without_awkward_loads(at->b, s);
        const bool is_apart = is_awkward(s->kernel, at, s->varying) && value->kind != CONSTANT;
        APPEND(*s->out, remade(at, at->a, is_apart ? set_aside(s, value) : value, NULL));
    } else {
        APPEND(*s->out, at);
    }
}

bool separate_accesses(const kernel *of, function *in, plan *into)
{
    variables indices = {0};
    APPEND(indices, lane_index(of));
    separator s = {of, in, find_varying(of, in->body, indices), NULL};
    const contents all = contents_of(in->body);
    long awkward = 0, operations = all.operations;
    EACH(each, all.accesses) {
        awkward += is_awkward(of, *each, s.varying);
        if (pace_of((*each)->a, lane_index(of), s.varying) != SCATTERED)
            operations -= contents_of((*each)->a).operations;
    }
    EACH(each, all.loops)
        if (!is_unrolled(*each))
            return false;
    into->stays_scalar = awkward > 0 && operations < OPERATIONS_PER_ACCESS * awkward;
    if (awkward == 0 || into->stays_scalar || in->body->is_impure)
        return false;
    in->body = separated(&s, in->body);
    remark(&into->told, of->where,
           "accesses that no vector instruction can make run apart from the arithmetic");
    return true;
}
