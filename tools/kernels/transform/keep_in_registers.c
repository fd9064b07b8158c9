/* A GPU keeps a private array in registers only if each of its subscripts is a constant. So a team's loops
 * that walk one are unrolled, wherever the device's compiler finds their bounds to be constants. */
#include "transform/passes.h"

enum { MOST_BYTES = 2048 }; /* twice a thread's registers, since a FIXED bound may leave much unused */

typedef struct {
    const variable *counter;
    bool is_found;
} search;

static bool find_subscript(node *at, void *context)
{
    search *s = context;
    const bool is_private =
        (at->kind == ELEMENT || at->kind == DEREFERENCE) && at->place && space_of(at->place) == IN_VARIABLES;
    s->is_found |= is_private && has(contents_of(at).mentioned, s->counter);
    bool passes_array = false, passes_counter = false;
    if (at->kind == CALL)
        EACH(each, at->list) {
            passes_array |= (*each)->type->kind == POINTER && space_of((*each)->type->region) == IN_VARIABLES;
            passes_counter |= has(contents_of(*each).mentioned, s->counter);
        }
    s->is_found |= passes_array && passes_counter;
    return !s->is_found;
}

static bool mark(node *at, void *context)
{
    const bool counts = at->kind == LOOP && !at->text && at->a && at->c && at->c->kind == ASSIGN &&
                        at->c->a->kind == VARIABLE && at->c->b->kind == CONSTANT;
    search walk = {counts && contents_of(at->a).accesses.count == 0 ? at->c->a->variable : NULL, false};
    if (walk.counter)
        visit_nodes(at->b, find_subscript, &walk);
    if (walk.is_found) {
        at->text = "PITH_UNROLL";
        remark(context, at->where,
               "this loop is unrolled if its bounds are constants, as it walks a private array");
    }
    return true;
}

void keep_in_registers(const kernel *of, remarks *told)
{
    if (of->private_bytes <= MOST_BYTES)
        visit_program(of->body->body, mark, told);
}
