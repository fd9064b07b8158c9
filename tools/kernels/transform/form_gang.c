/* Runs a gang of iterations in step. What is the same for all of them runs once. The rest falls into pieces,
 * each a loop over the lanes that a compiler can vectorise; expand_variables.c then writes those. Where
 * iterations part, a mask says which are active, and nothing runs under a mask that has none. */
#include "transform/expand_variables.h"
#include "transform/variance.h"

typedef struct {
    const kernel *kernel;
    const gang *shape;
    function *made;
    variables varying;
    pieces pieces;
    nodes *out;
    piece open; /* its statements run after all that `out` has so far */
} former;

static void place(former *f, node *at);

static bool is_varying(const former *f, node *at)
{
    return varies(f->kernel, at, f->varying);
}

static void close_piece(former *f)
{
    if (f->open.statements.count == 0)
        return;
    f->open.block = make_block(f->open.statements.all[0]->where, (nodes){0});
    APPEND(*f->out, f->open.block);
    APPEND(f->pieces, f->open);
    f->open = (piece){.mask = f->open.mask};
}

/* ---- Which statements are taken apart ---- */

static bool is_ganged(const former *f, const node *loop)
{
    EACH(each, f->shape->loops)
        if (*each == loop)
            return true;
    return false;
}

/* A CPU vectorises no load of one element under a mask, and a test that every lane makes alike is better
 * outside. */
static bool hides_loads(const former *f, node *test)
{
    const nodes accesses = contents_of_all(NODES(test->b, test->c)).accesses;
    EACH(each, accesses)
        if (!is_varying(f, test->a) || !is_varying(f, *each))
            return true;
    return false;
}

static bool wants_parts(const former *f, node *at)
{
    if (!at || at->type || at->kind == DECLARE || !is_varying(f, at))
        return false;
    if (at->kind == LOOP && !is_unrolled(at))
        return is_ganged(f, at);
    EACH(each, at->list)
        if (wants_parts(f, *each))
            return true;
    return wants_parts(f, at->b) || wants_parts(f, at->c) ||
           (at->kind == IF && !f->shape->on_gpu && hides_loads(f, at));
}

/* In a piece, that would happen once for each lane. */
static bool assigns_for_all(const former *f, node *at)
{
    const contents in = contents_of(at);
    EACH(each, in.assigned)
        if (!has(f->varying, *each) && !has(in.declared, *each))
            return true;
    return false;
}

/* ---- Simple statements ---- */

static void run_once(former *f, node *at)
{
    if (have_common(contents_of(at).assigned, contents_of_all(f->open.statements).mentioned))
        close_piece(f);
    APPEND(*f->out, at);
}

/* Moves ahead the loads that every active lane makes alike. */
static node *hoisted(node *at, void *context)
{
    former *f = context;
    if (at->type && is_number(at->type) && !at->place && !is_varying(f, at) &&
        (contents_of(at).accesses.count > 0 || (at->kind == LOAD && !is_fixed_place(at->a)))) {
        variable *kept = add_variable(f->made, NULL, at->type);
        run_once(f, make_declaration(at->where, kept, at));
        return make_read(at->where, kept);
    }
    if (at->kind == IF || at->kind == CHOICE || (at->kind == BINARY && at->op >= AND))
        return remade(at, hoisted(at->a, f), at->b, at->c);
    return at->kind == BLOCK || at->kind == LOOP ? at : with_children(at, hoisted, f);
}

static void run_in_lanes(former *f, node *at)
{
    node *rest = f->shape->on_gpu ? at : hoisted(at, f);
    APPEND(f->open.statements, rest);
}

/* ---- Tests and loops ---- */

static node *placed_under(former *f, variable *mask, node *first, node *second)
{
    nodes *outer = f->out, made = {0};
    variable *around = f->open.mask;
    f->out = &made;
    f->open.mask = mask;
    place(f, first);
    place(f, second);
    close_piece(f);
    f->out = outer;
    f->open.mask = around;
    return make_block((first ? first : second)->where, made);
}

static node *as_mask(const former *f, node *test)
{
    return make_choice(test, make_integer(test->where, f->shape->mask, 1),
                       make_integer(test->where, f->shape->mask, 0));
}

/* Declares a mask of the active lanes for which the test holds. `any` is not zero if there is one. */
static tally open_mask(former *f, node *test)
{
    const tally made = {add_variable(f->made, NULL, f->shape->mask),
                        add_variable(f->made, NULL, f->shape->mask)};
    APPEND(f->varying, made.mask);
    run_in_lanes(f, make_declaration(test->where, made.mask, as_mask(f, test)));
    APPEND(*f->out, make_declaration(test->where, made.any, make_integer(test->where, f->shape->mask, 0)));
    APPEND(f->open.tallies, made);
    return made;
}

static void place_if(former *f, node *at)
{
    const token *where = at->where;
    if (!is_varying(f, at->a)) {
        close_piece(f);
        node *first = placed_under(f, f->open.mask, at->b, NULL);
        node *second = at->c ? placed_under(f, f->open.mask, at->c, NULL) : NULL;
        APPEND(*f->out, make_if(at->a, first, second));
        return;
    }
    const tally taken = open_mask(f, at->a),
                other = at->c ? open_mask(f, make_not(make_read(where, taken.mask))) : taken;
    close_piece(f);
    for (int k = 0; k <= (at->c != NULL); ++k) {
        const tally *lanes = k ? &other : &taken;
        node *branch = placed_under(f, lanes->mask, k ? at->c : at->b, NULL);
        APPEND(*f->out, make_if(make_read(where, lanes->any), branch, NULL));
    }
}

static void place_loop(former *f, node *at)
{
    const token *where = at->where;
    if (!is_varying(f, at->a)) {
        close_piece(f);
        node *own_step = is_varying(f, at->c) ? at->c : NULL,
             *body = placed_under(f, f->open.mask, at->b, own_step);
        node *made = remade(at, at->a, body, own_step ? NULL : at->c);
        made->text = f->shape->on_gpu ? at->text : NULL;
        APPEND(*f->out, made);
        return;
    }
    const tally running = open_mask(f, at->a);
    close_piece(f);
    nodes *outer = f->out, turn = {0};
    variable *around = f->open.mask;
    f->out = &turn;
    f->open.mask = running.mask;
    place(f, at->b);
    place(f, at->c);
    run_in_lanes(f, make_assignment(make_place(where, running.mask), NO_OPERATOR, as_mask(f, at->a)));
    APPEND(turn, make_assignment(make_place(where, running.any), NO_OPERATOR,
                                 make_integer(where, f->shape->mask, 0)));
    APPEND(f->open.tallies, running);
    close_piece(f);
    f->out = outer;
    f->open.mask = around;
    APPEND(*outer, NODE(LOOP, where, .a = make_read(where, running.any), .b = make_block(where, turn)));
}

static void place(former *f, node *at)
{
    if (!at)
        return;
    const bool has_loop =
        at->kind == BLOCK && at->list.count > 0 && at->list.all[at->list.count - 1]->kind == LOOP;
    if (!is_varying(f, at))
        run_once(f, at);
    else if ((at->kind != BLOCK || has_loop) && !wants_parts(f, at) && !assigns_for_all(f, at))
        run_in_lanes(f, at);
    else if (at->kind == IF)
        place_if(f, at);
    else if (at->kind == LOOP)
        place_loop(f, at);
    else
        EACH(each, at->list)
            place(f, *each);
}

formed_gang form_gang(const kernel *of, const function *in, const gang *shape, nodes before, const char *role,
                      obstacle *met)
{
    nodes statements = {0};
    former f = {of, shape, derived_function(in, role, statements), .out = &statements};
    EACH(each, shape->varying)
        APPEND(f.varying, *each);
    if (shape->is_one_piece)
        APPEND(f.open.statements, in->body);
    else
        place(&f, in->body);
    close_piece(&f);

    formed_gang made = {f.made, .is_one_loop = f.pieces.count <= 1 &&
                                               !contains(make_block(of->where, statements), IF) &&
                                               shape->loops.count == 0};
    nodes all = list_of(before.all, before.count);
    append_all(&all, expand_variables(of, shape, f.pieces, f.varying, &made, met));
    append_all(&all, statements);
    f.made->body = make_block(in->body->where, all);
    made.function = met->why ? NULL : made.function;
    return made;
}
