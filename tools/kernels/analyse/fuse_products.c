#include "analyse/passes.h"
#include "tree/build.h"

static bool is_product(const node *at)
{
    return at->kind == BINARY && at->op == MULTIPLY && at->type->kind == REAL;
}

static node *negated_if(bool negates, node *real)
{
    return negates ? NODE(UNARY, real->where, real->type, .a = real, .op = NEGATE) : real;
}

/* a op b, or NULL if neither is a product. */
static node *fused(const node *sum, node *a, node *b)
{
    const bool is_first = is_product(a), subtracts = sum->op == SUBTRACT;
    const node *product = is_first ? a : b;
    if (!is_product(product) || !are_compatible(product->type, sum->type))
        return NULL;
    return make_intrinsic(sum->where, sum->type->bytes == 4 ? "pith_fmaf_" : "pith_fma_", sum->type,
                          NODES(negated_if(subtracts && !is_first, product->a), product->b,
                                negated_if(subtracts && is_first, is_first ? b : a)));
}

static bool note_assignment(node *at, void *found)
{
    *(bool *)found |= at->kind == ASSIGN || at->is_impure;
    return true;
}

/* Whether a place can be named twice. */
static bool is_repeatable(node *place)
{
    bool has_effects = false;
    visit_nodes(place, note_assignment, &has_effects);
    return !has_effects;
}

static node *fuse(node *at, void *context)
{
    if (at->kind == CALL && !at->function->name->in_library)
        at->function->body = fuse(at->function->body, context);
    node *made = with_children(at, fuse, context), *sum = NULL;
    if (!made->type || made->type->kind != REAL || (made->op != ADD && made->op != SUBTRACT))
        return made;
    if (made->kind == BINARY)
        sum = fused(made, made->a, made->b);
    if (made->kind == ASSIGN && is_repeatable(made->a) && (sum = fused(made, make_load(made->a), made->b)))
        sum = make_assignment(made->a, NO_OPERATOR, sum);
    return sum ? sum : made;
}

void fuse_products(kernel *of)
{
    of->body->body = fuse(of->body->body, NULL);
}
