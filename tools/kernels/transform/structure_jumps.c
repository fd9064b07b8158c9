#include "transform/passes.h"

typedef struct {
    node_kind kind;
    variable *taken;
} jumps;

static nodes structured(const jumps *of, nodes statements);

static bool always_jumps(const node *at, node_kind kind)
{
    if (at && at->kind == BLOCK)
        EACH(each, at->list)
            if (always_jumps(*each, kind))
                return true;
    return at &&
           (at->kind == kind || (at->kind == IF && always_jumps(at->b, kind) && always_jumps(at->c, kind)));
}

/* Of `first`, which may be NULL, and then `rest`. */
static node *structured_block(const jumps *of, const token *where, node *first, nodes rest)
{
    nodes all = first && first->kind == BLOCK ? list_of(first->list.all, first->list.count) : NODES(first);
    append_all(&all, rest);
    return make_block(where, structured(of, all));
}

/* Only a step of the loop's own counter may also be taken after the jump. */
static node *structured_loop(const jumps *of, const node *loop)
{
    node *goes_on = make_not(make_read(loop->where, of->taken));
    return remade(loop, loop->a ? make_binary(AND, goes_on, loop->a) : goes_on,
                  structured_block(of, loop->where, loop->b, NODES(loop->variable ? NULL : loop->c)),
                  loop->variable ? loop->c : NULL);
}

static nodes structured(const jumps *of, nodes statements)
{
    size_t count = 0;
    while (count < statements.count && !contains(statements.all[count], of->kind))
        ++count;
    nodes made = list_of(statements.all, count);
    if (count == statements.count)
        return made;
    node *at = statements.all[count];
    const token *where = at->where;
    const nodes rest = list_of(statements.all + count + 1, statements.count - count - 1), none = {0};
    if (always_jumps(at, of->kind) && at->kind != IF && at->kind != BLOCK) {
        APPEND(made,
               make_assignment(make_place(where, of->taken), NO_OPERATOR, make_integer(where, &int_type, 1)));
        return made;
    }
    const bool leaves[] = {at->kind == IF && always_jumps(at->b, of->kind),
                           at->kind == IF && always_jumps(at->c, of->kind)};
    APPEND(made,
           at->kind == LOOP ? structured_loop(of, at)
           : at->kind == BLOCK
               ? structured_block(of, where, at, none)
               : make_if(at->a, structured_block(of, where, at->b, leaves[1] && !leaves[0] ? rest : none),
                         structured_block(of, where, at->c, leaves[0] && !leaves[1] ? rest : none)));
    if (rest.count > 0 && !leaves[0] && !leaves[1] && !always_jumps(at, of->kind))
        APPEND(made,
               make_if(make_not(make_read(where, of->taken)), structured_block(of, where, NULL, rest), NULL));
    return made;
}

nodes structure_jumps(function *in, nodes statements, node_kind kind)
{
    if (!contains(&(node){BLOCK, .list = statements}, kind))
        return statements;
    const token *where = statements.all[0]->where;
    const jumps all = {kind, add_variable(in, NULL, &int_type)};
    nodes made = NODES(make_declaration(where, all.taken, make_integer(where, &int_type, 0)));
    append_all(&made, structured(&all, statements));
    return made;
}
