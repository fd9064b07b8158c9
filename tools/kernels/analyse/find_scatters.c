#include "analyse/passes.h"
#include "tree/build.h"

typedef struct {
    const kernel *kernel;
    parameter_set scattered;
    function *in;
    bool is_discarded; /* the value of the node at hand */
} lowering;

static void refuse(const lowering *l, const node *at, parameter_set views, const char *why)
{
    const char *name = l->kernel->parameters.all[__builtin_ctzl(views & l->scattered)].name;
    reject(at->where, "'%s' is SCATTER, so a statement may only add to it, as in %s[k] += term; %s", name,
           name, why);
}

static node *scatter(const lowering *l, node *update)
{
    node *place = update->a;
    const parameter_set views = place->place->parameters;
    if (update->op != ADD && update->op != SUBTRACT)
        refuse(l, update, views, "set its elements in an earlier kernel");
    if (!l->is_discarded)
        refuse(l, update, views, "the sum is known only when the launch ends");
    if (views & ~l->scattered)
        refuse(l, update, views, "this pointer may also point into a view of another mode");
    EACH(each, l->kernel->parameters)
        if ((views & set_of(l->kernel, each)) &&
            (update->type->kind != REAL || update->type->bytes != each->scattered_bytes))
            refuse(l, update, views, "do so through a pointer to its own kind of real");
    node *added = make_cast(update->b, update->type);
    if (update->op == SUBTRACT)
        added = NODE(UNARY, added->where, added->type, .a = added, .op = NEGATE);
    node *address = place->kind == DEREFERENCE
                        ? place->a
                        : NODE(ADDRESS, place->where, pointer_to(place->type, place->place), .a = place);
    l->in->takes_context = true;
    return NODE(INTRINSIC, update->where, &void_type, .list = NODES(address, added), .is_impure = true,
                .text = formatted("pith_atomic_scatter_f%d_", 8 * update->type->bytes));
}

static parameter_set views_reached_by(const node *at)
{
    if (at->kind == LOAD || at->kind == ASSIGN)
        return at->a->place ? at->a->place->parameters : 0;
    if (at->collective && at->collective->place && at->collective->place->place)
        return at->collective->place->place->parameters;
    if (is_intrinsic(at, "PITH_COPY_BYTES_"))
        return at->list.all[0]->type->region->parameters | at->list.all[1]->type->region->parameters;
    return is_atomic(at) && !strstr(at->text, "scatter") ? at->list.all[0]->type->region->parameters : 0;
}

static void lower_function(lowering l, function *in);

typedef struct {
    const lowering *outer;
    const node *parent;
} descent;

static node *lower(const lowering *l, node *at);

static node *lower_child(node *at, void *context)
{
    const descent *d = context;
    const node *parent = d->parent;
    lowering l = *d->outer;
    l.is_discarded = parent->kind == SEQUENCE ? at == parent->a || l.is_discarded
                     : parent->kind == CHOICE
                         ? at != parent->a && l.is_discarded && parent->type->kind == VOID
                     : parent->type ? parent->kind == CONVERT && parent->type->kind == VOID
                                    : parent->kind == BLOCK || at == parent->b || at == parent->c;
    return lower(&l, at);
}

static node *lower(const lowering *l, node *at)
{
    node *made = with_children(at, lower_child, &(descent){l, at});
    if (made != at && made->kind == SEQUENCE)
        made->type = made->b->type;
    if (made->kind == CALL) {
        lower_function(*l, made->function);
        l->in->takes_context |= made->function->takes_context;
    }
    const parameter_set views = views_reached_by(made);
    if ((views & l->scattered) && made->kind != ASSIGN)
        refuse(l, made, views, "read it in a later kernel");
    return views & l->scattered ? scatter(l, made) : made;
}

/* Only a helper that takes a pointer can reach a view, and it has a tree for each call. */
static void lower_function(lowering l, function *in)
{
    bool takes_pointers = false;
    EACH(each, in->parameters)
        takes_pointers |= has_pointers((*each)->type);
    l.in = in;
    if (takes_pointers)
        in->body = lower(&l, in->body);
}

void find_scatters(kernel *of)
{
    lowering l = {of, .scattered = scattered_views(of)};
    if (l.scattered)
        lower_function(l, of->body);
}
