#include "transform/passes.h"

#include <math.h>

enum { MOST_GATHERED = 8 };

typedef struct {
    const kernel *kernel;
    nodes updates;           /* the atomics that may go to a copy */
    parameter_set otherwise; /* what is reached in any other way */
} survey;

static bool is_update(const node *at)
{
    const parameter_set views = is_atomic(at) ? at->list.all[0]->type->region->parameters : 0;
    return views && !(views & (views - 1)) &&
           is_among(at->text + strlen("pith_atomic_"), "add min max and or xor");
}

static void note_uses(survey *seen, node *value)
{
    const contents in = contents_of(value);
    seen->otherwise |= in.handed;
    EACH(each, in.accesses)
        seen->otherwise |= (*each)->a->place->parameters;
}

static void survey_statement(survey *seen, node *at)
{
    if (!at)
        return;
    if (is_update(at)) {
        APPEND(seen->updates, at);
        EACH(each, at->list)
            note_uses(seen, *each);
    } else if (at->type || at->kind == DECLARE) {
        note_uses(seen, at);
    } else {
        note_uses(seen, at->a);
        survey_statement(seen, at->b);
        survey_statement(seen, at->c);
        EACH(each, at->list)
            survey_statement(seen, *each);
    }
}

/* Joined to any value, it leaves that as it is. */
static node *identity_of(const char *kind, const node *update)
{
    const type *of = update->type;
    const uint64_t sign = (uint64_t)!of->is_unsigned << (8 * of->bytes - 1);
    if (of->kind == REAL)
        return NODE(CONSTANT, update->where, of, .value.real = is_among(kind, "add") ? -0.0 : NAN);
    return make_integer(update->where, of,
                        (int64_t)(is_among(kind, "min")   ? ~sign
                                  : is_among(kind, "max") ? sign
                                                          : -(uint64_t)is_among(kind, "and")));
}

void find_gatherings(const kernel *of, const function *flat, plan *into)
{
    survey seen = {.kernel = of};
    survey_statement(&seen, flat->body);
    EACH(view, of->parameters) {
        const node *first = NULL;
        bool is_alike = !view->aliased && !view->is_exposed && !(seen.otherwise & set_of(of, view));
        EACH(each, seen.updates) {
            if ((*each)->list.all[0]->type->region->parameters != set_of(of, view))
                continue;
            first = first ? first : *each;
            is_alike &= strcmp(first->text, (*each)->text) == 0 && are_compatible(first->type, (*each)->type);
        }
        if (!first)
            continue;
        if (!is_alike || alignment_of(view->type) < first->type->bytes ||
            into->gathered.count == MOST_GATHERED) {
            remark(&into->told, first->where,
                   formatted("the atomics on '%s' stay atomic, since the kernel also uses it in another way",
                             view->name));
            continue;
        }
        const char *kind = first->text + strlen("pith_atomic_");
        APPEND(into->gathered, {number_of(of, view), kind, identity_of(kind, first)});
        remark(&into->told, first->where,
               formatted("the atomics on '%s' go to copies of it, where it is small beside the range",
                         view->name));
    }
}

/* ---- Rewriting ---- */

typedef struct {
    const kernel *kernel;
    const plan *plan;
    function *in;
    variables copies; /* on a GPU */
} rewriting;

static node *plain_update(const rewriting *r, node *at, const char *kind)
{
    variable *kept = add_variable(r->in, NULL, at->list.all[0]->type);
    const bool is_simple = !at->list.all[0]->is_impure;
    node *element = make_dereference(is_simple ? at->list.all[0] : make_read(at->where, kept));
    node *joined = make_intrinsic(at->where, formatted("PITH_GATHER_%s_", kind), at->type,
                                  NODES(make_load(element), at->list.all[1]));
    node *update = make_assignment(element, NO_OPERATOR, joined);
    return is_simple
               ? update
               : make_block(at->where, NODES(make_declaration(at->where, kept, at->list.all[0]), update));
}

static node *update_in_copy(const rewriting *r, node *at, size_t k)
{
    const token *where = at->where;
    const parameter *view = &r->kernel->parameters.all[r->plan->gathered.all[k].parameter];
    node *first = first_element(view, where), *pointer = at->list.all[0];
    node *offset =
        make_binary(SUBTRACT, pointer, make_cast(first, pointer_to(pointer->type->of, first->type->region)));
    offset->type = &long_type;
    if (pointer->kind == BINARY && pointer->op == ADD && is_same_tree(pointer->a, first))
        offset = pointer->b;
    node in_copy = *at;
    in_copy.list = NODES(make_binary(ADD, make_read(where, r->copies.all[k]), offset), at->list.all[1]);
    return make_if(make_intrinsic(where, "PITH_GATHERS_", &int_type, (nodes){0}),
                   remade(&in_copy, NULL, NULL, NULL), at);
}

static node *rewrite(node *at, void *context)
{
    const rewriting *r = context;
    for (size_t k = 0; is_update(at) && k < r->plan->gathered.count; ++k)
        if (at->list.all[0]->type->region->parameters == (parameter_set)1
                                                             << r->plan->gathered.all[k].parameter)
            return r->copies.count ? update_in_copy(r, at, k)
                                   : plain_update(r, at, r->plan->gathered.all[k].operation);
    return at->type ? at : with_children(at, rewrite, context);
}

void gather_atomics(const kernel *of, const plan *with, function *in, bool on_gpu)
{
    rewriting r = {of, with, .in = in};
    for (size_t k = 0; on_gpu && k < with->gathered.count; ++k)
        APPEND(r.copies, add_parameter_to(in, pointer_to(with->gathered.all[k].identity->type,
                                                         new_region(IN_SCRATCH, 0))));
    in->body = rewrite(in->body, &r);
}
