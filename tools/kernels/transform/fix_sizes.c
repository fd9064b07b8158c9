/* A size is an integer argument that multiplies an index, divides, or bounds a loop. As a constant, it turns
 * addresses into offsets within instructions, divisions into products, and loops into straight code. */
#include "transform/passes.h"

enum { MOST_IN_REGISTERS = 128 }; /* bytes of a private array */

typedef struct {
    const kernel *kernel;
    function *in;
    plan *plan;
    variables followed;
    const variable *wanted;
} search;

/* Of a place for which is_fixed_place holds. */
static long offset_of(const node *place)
{
    return place->kind == VARIABLE ? 0
           : place->kind == FIELD  ? offset_of(place->a) + place->field->offset
                                   : offset_of(place->a) + (long)place->b->value.bits * size_of(place->type);
}

/* Where the launch has the integer that `at` reads. False if it is no VALUE, nor part of a layout. */
static bool locate(const kernel *of, const node *at, pith_size_ *found)
{
    if (at->kind != LOAD || at->type->kind != INTEGER || !is_fixed_place(at->a))
        return false;
    const variable *whole = variable_of(at->a);
    EACH(each, of->parameters) {
        for (int in_layout = 0; in_layout <= (each->rank > 0); ++in_layout) {
            const field *part = in_layout ? each->layout_field : each->field;
            const variable *holder = in_layout && !part ? each->layout : each->variable;
            const long offset = offset_of(at->a) - (part ? part->offset : 0);
            *found = (pith_size_){number_of(of, each), (int)offset, at->type->bytes, in_layout};
            if (holder == whole && (in_layout ? is_view(each) : each->role == PITH_ROLE_VALUE_) &&
                offset >= 0 && offset < size_of(part ? part->type : holder->type))
                return true;
        }
    }
    return false;
}

static int number_among(const plan *in, pith_size_ wanted)
{
    EACH(each, in->sizes)
        if (each->parameter == wanted.parameter && each->offset == wanted.offset &&
            each->bytes == wanted.bytes && each->in_layout == wanted.in_layout)
            return (int)(each - in->sizes.all);
    return -1;
}

static bool add_sizes(node *at, void *context);

static bool follow(node *at, void *context)
{
    search *s = context;
    const variable *wanted = s->wanted;
    if (at->kind == DECLARE && at->variable == wanted)
        visit_nodes(at->a, add_sizes, s);
    s->wanted = wanted;
    return !at->type;
}

static bool add_sizes(node *at, void *context)
{
    search *s = context;
    pith_size_ found;
    if (locate(s->kernel, at, &found) && number_among(s->plan, found) < 0 &&
        s->plan->sizes.count < PITH_MAX_SIZES_) {
        APPEND(s->plan->sizes, found);
        remark(&s->plan->told, s->kernel->where,
               formatted("%s'%s' becomes a constant in a large launch, unless it keeps changing",
                         found.in_layout ? "the layout of " : "",
                         s->kernel->parameters.all[found.parameter].name));
    }
    if (at->kind == VARIABLE && at->variable->is_added && !has(s->followed, at->variable)) {
        APPEND(s->followed, at->variable);
        s->wanted = at->variable;
        visit_nodes(s->in->body, follow, s);
    }
    return at->kind != DEREFERENCE && at->type->kind != REAL;
}

static bool find_products(node *at, void *context)
{
    if (at->kind == BINARY && at->op == MULTIPLY && at->b->kind != CONSTANT)
        visit_nodes(at, add_sizes, context);
    return true;
}

static bool find_uses(node *at, void *context)
{
    if (at->kind == DEREFERENCE)
        visit_nodes(at->a, find_products, context);
    if (at->kind == BINARY && (at->op == DIVIDE || at->op == REMAINDER))
        visit_nodes(at->b, add_sizes, context);
    if (at->kind == LOOP)
        visit_nodes(at->a, add_sizes, context);
    return !is_intrinsic(at, "PITH_FIXED_SIZE_");
}

/* Unrolled in full, such a loop would put all of a long array in registers, and leave room for few threads.
 */
static bool uses_array(node *loop)
{
    EACH_OF(each, contents_of(loop).mentioned)
        if ((*each)->type->kind == ARRAY && size_of((*each)->type) > MOST_IN_REGISTERS)
            return true;
    return false;
}

static node *fixed(node *at, void *context)
{
    const search *s = context;
    pith_size_ found;
    const int k = locate(s->kernel, at, &found) ? number_among(s->plan, found) : -1;
    if (k < 0) {
        node *made = with_children(at, fixed, context);
        if (at->kind == LOOP && made->a != at->a && !at->text && uses_array(at))
            made->text = "PITH_HINT_FEW_";
        return made;
    }
    return make_cast(make_intrinsic(at->where, "PITH_FIXED_SIZE_", &long_type,
                                    NODES(make_integer(at->where, &int_type, k), at)),
                     at->type);
}

void fix_sizes(const kernel *of, function *in, plan *into)
{
    search s = {of, in, .plan = into};
    visit_nodes(in->body, find_uses, &s);
    in->body = fixed(in->body, &s);
}
