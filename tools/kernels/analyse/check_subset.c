#include "analyse/passes.h"

enum { MAX_TABLE_BYTES = 64 << 10 }; /* the constant memory that OpenCL promises */

typedef struct {
    const kernel *kernel;
    variables tables;
    long table_bytes;
} survey;

static bool check_node(node *at, void *context)
{
    survey *seen = context;
    if (at->type && refusal_of(at->type))
        reject(at->where, "%s", refusal_of(at->type));
    if (at->kind == ASSIGN && space_of(at->a->place) == IN_TABLES)
        reject(at->where, "this writes to a constant table");
    if (at->kind != VARIABLE || !at->variable->is_table)
        return true;
    EACH(each, seen->tables)
        if (*each == at->variable)
            return true;
    APPEND(seen->tables, at->variable);
    if ((seen->table_bytes += size_of(at->variable->type)) > MAX_TABLE_BYTES)
        reject(at->where, "with '%s', the tables of '%s' pass 64 KiB; pass it as a view",
               text_of(at->variable->name), seen->kernel->name);
    return true;
}

/* The body is `for (int i = ...`, which hides the kernel's own i. */
static void check_kept_loop(const kernel *of)
{
    const node *body = of->body->body, *first = body->list.count > 0 ? body->list.all[0] : NULL;
    const token *index = of->body->parameters.all[0]->name;
    if (first && is(first->where, "for") && first->list.all[0]->kind == DECLARE &&
        first->list.all[0]->variable->name->symbol == index->symbol)
        reject(
            first->where,
            "this loop hides the kernel's index '%s'; the body is one iteration, and the launch is the loop",
            text_of(index));
}

static void check_total(const kernel *of, pith_role_ role, long most, const char *what)
{
    long used = 0;
    EACH(each, of->parameters) {
        const int alignment = alignment_of(each->type);
        if (alignment > PITH_MAX_ALIGNMENT_)
            reject(each->where, "the type of '%s' asks for an alignment above %d", each->name,
                   PITH_MAX_ALIGNMENT_);
        if (each->role == role)
            used = (used + alignment - 1) / alignment * alignment +
                   size_of(each->type) * (each->elements ? each->elements : 1);
        if (used > most)
            reject(each->where, "with '%s', the %s of '%s' pass %ld KiB; use a view", each->name, what,
                   of->name, most >> 10);
    }
}

void check_subset(kernel *of)
{
    survey seen = {.kernel = of};
    check_kept_loop(of);
    check_total(of, PITH_ROLE_VALUE_, PITH_MAX_VALUE_BYTES_, "VALUE parameters");
    check_total(of, PITH_ROLE_REDUCER_, PITH_MAX_REDUCER_BYTES_, "reducers");
    visit_program(of->body->body, check_node, &seen);
    EACH(each, of->parameters) {
        if (each->reducer.join) {
            visit_program(each->reducer.identity->body, check_node, &seen);
            visit_program(each->reducer.join->body, check_node, &seen);
        }
    }
}
