#include "analyse/passes.h"

static void note_store(const node *place)
{
    if (variable_of(place))
        variable_of(place)->is_changed = true;
    else
        leader_of(place->place)->is_written = true;
}

static void note_escape(const node *pointer)
{
    if (pointer->type->kind == POINTER)
        leader_of(pointer->type->region)->is_written = true;
}

static bool find_stores(node *at, void *context)
{
    (void)context;
    if (at->kind == ASSIGN)
        note_store(at->a);
    if (at->collective && at->collective->place)
        note_store(at->collective->place);
    if (at->kind == CONVERT && at->type->kind != POINTER)
        note_escape(at->a);
    if (at->kind == INTRINSIC)
        EACH(each, at->list)
            note_escape(*each);
    return true;
}

static bool follow_addresses(node *at, void *context)
{
    (void)context;
    if (at->kind == ADDRESS && variable_of(at->a))
        variable_of(at->a)->is_changed |= leader_of(at->type->region)->is_written;
    return true;
}

void find_changes(kernel *of)
{
    visit_program(of->body->body, find_stores, NULL);
    visit_program(of->body->body, follow_addresses, NULL);
}
