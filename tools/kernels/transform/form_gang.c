/* Runs a gang of iterations in step. What is the same for all of them runs once. The rest falls into pieces,
 * each a loop over the lanes that a compiler can vectorise; expand_variables.c then writes those. Where
 * iterations part, a mask says which are active, and nothing runs under a mask that has none. */
#include "transform/expand_variables.h"
#include "transform/variance.h"

enum {
    CHEAP_BRANCHES = 12, /* operations of a test that every lane makes alike, which may as well all run */
    TURNS_AHEAD = 2,
    JAMMED_TURNS = 8,
};

typedef struct {
    const kernel *kernel;
    const gang *shape;
    const function *from;
    function *made;
    variables varying;
    pieces pieces;
    nodes *out;
    piece open; /* its statements run after all that `out` has so far */
    /* Awkward accesses run after it in turn, and wait for as long as no later statement could tell. */
    piece loads, stores;
    variable *any; /* of its mask */
    bool has_masked_loop;
} former;

static void place(former *f, node *at);

static bool is_varying(const former *f, node *at)
{
    return varies(f->kernel, at, f->varying);
}

static void emit(former *f, piece *done)
{
    if (done->statements.count == 0)
        return;
    done->block = make_block(done->statements.all[0]->where, (nodes){0});
    APPEND(*f->out, done->block);
    APPEND(f->pieces, *done);
    *done = (piece){.mask = done->mask, .active = done->active};
}

static void close_loads(former *f)
{
    emit(f, &f->open);
    f->loads = (piece){f->loads.statements, f->open.mask, .is_awkward = true};
    emit(f, &f->loads);
}

static void close_piece(former *f)
{
    close_loads(f);
    f->stores = (piece){f->stores.statements, f->open.mask, .is_awkward = true};
    emit(f, &f->stores);
}

/* Whether the statement may run before those. */
static bool may_overtake(const former *f, node *at, nodes earlier)
{
    const contents own = contents_of(at), other = contents_of_all(earlier);
    return earlier.count == 0 ||
           !(have_common(own.assigned, other.mentioned) || have_common(own.mentioned, other.assigned) ||
             have_common(own.mentioned, other.declared) ||
             (reads_changing(f->kernel, at) && (own.stores || other.stores)));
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
    if (at->kind == IF && ((f->shape->separates && !is_varying(f, at->a)) || is_intrinsic(at->a, RARELY)))
        return true;
    if (at->kind == LOOP && !is_unrolled(at))
        return is_ganged(f, at);
    EACH(each, at->list)
        if (wants_parts(f, *each))
            return true;
    return wants_parts(f, at->b) || wants_parts(f, at->c) ||
           (at->kind == IF && !f->shape->on_gpu &&
            (hides_loads(f, at) || (!is_varying(f, at->a) && contents_of(at).operations > CHEAP_BRANCHES)));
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
    nodes waiting = {0};
    append_all(&waiting, f->open.statements);
    append_all(&waiting, f->loads.statements);
    append_all(&waiting, f->stores.statements);
    if (have_common(contents_of(at).assigned, contents_of_all(waiting).mentioned))
        close_piece(f);
    APPEND(*f->out, at);
}

/* Whether only the row decides it. */
static bool is_of_row(const former *f, node *at)
{
    variables others = {0};
    EACH(each, f->varying)
        add_once(&others, *each == row_index(f->kernel) ? NULL : *each);
    return !varies(f->kernel, at, others);
}

static node *once_for_each_row(former *f, node *value)
{
    const token *where = value->where;
    node *row = make_read(where, row_index(f->kernel));
    variable *first = add_variable(f->made, NULL, &long_type),
             *turn = add_variable(f->made, NULL, &long_type),
             *kept = add_variable(f->made, NULL, array_of(unqualified(value->type), f->shape->rows));
    node *store = make_assignment(make_element(make_place(where, kept), make_read(where, turn)), NO_OPERATOR,
                                  replaced(value, row, make_binary(ADD, row, make_read(where, turn))));
    close_piece(f);
    append_all(f->out, NODES(make_declaration(where, first, row), make_declaration(where, kept, NULL),
                             make_counted_loop(turn, gang_parameter(f->made, GANG_ROWS), store, UNROLLED)));
    return make_load(
        make_element(make_place(where, kept), make_binary(SUBTRACT, row, make_read(where, first))));
}

/* Moves ahead the loads that every active lane makes alike. */
static node *hoisted(node *at, void *context)
{
    former *f = context;
    if (at->type && may_skip(at) && is_number(at->type) && !f->open.mask && is_varying(f, at) &&
        is_of_row(f, at) && contents_of(at).accesses.count > 0)
        return once_for_each_row(f, at);
    if (at->type && is_number(at->type) && !at->place && !is_varying(f, at) &&
        (contents_of(at).accesses.count > 0 || (at->kind == LOAD && !is_fixed_place(at->a)))) {
        variable *kept = add_variable(f->made, NULL, at->type);
        run_once(f, make_declaration(at->where, kept, at));
        return make_read(at->where, kept);
    }
    if (may_skip(at))
        return remade(at, hoisted(at->a, f), at->b, at->c);
    return at->kind == BLOCK || at->kind == LOOP ? at : with_children(at, hoisted, f);
}

static void run_in_lanes(former *f, node *at)
{
    node *rest = f->shape->on_gpu ? at : hoisted(at, f);
    const contents in = contents_of(rest);
    bool is_apart = false;
    EACH(each, in.accesses)
        is_apart |= f->shape->separates && is_awkward(f->kernel, *each, f->varying);
    if (is_apart && rest->kind == ASSIGN && in.accesses.count == 1 && in.stores) {
        APPEND(f->stores.statements, rest);
        return;
    }
    if (!may_overtake(f, rest, f->stores.statements))
        close_piece(f);
    if (!is_apart && !may_overtake(f, rest, f->loads.statements))
        close_loads(f);
    APPEND(*(is_apart ? &f->loads.statements : &f->open.statements), rest);
}

/* ---- Tests and loops ---- */

static node *placed_under(former *f, tally lanes, node *first, node *second)
{
    nodes *outer = f->out, made = {0};
    const tally around = {f->open.mask, f->any};
    f->out = &made;
    f->open.mask = lanes.mask;
    f->any = lanes.any;
    place(f, first);
    place(f, second);
    close_piece(f);
    f->out = outer;
    f->open.mask = around.mask;
    f->any = around.any;
    return make_block(first->where, made);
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
    if (f->shape->separates) /* the tally goes with the declaration, so that may not wait */
        close_piece(f);
    node *declaration = make_declaration(test->where, made.mask, as_mask(f, test));
    declaration = f->shape->on_gpu ? declaration : hoisted(declaration, f);
    APPEND(f->open.statements, declaration);
    APPEND(*f->out, make_declaration(test->where, made.any, make_integer(test->where, f->shape->mask, 0)));
    APPEND(f->open.tallies, made);
    return made;
}

static void place_if(former *f, node *at)
{
    const token *where = at->where;
    if (!is_varying(f, at->a)) {
        close_piece(f);
        node *first = placed_under(f, (tally){f->open.mask, f->any}, at->b, NULL);
        node *second = at->c ? placed_under(f, (tally){f->open.mask, f->any}, at->c, NULL) : NULL;
        APPEND(*f->out, make_if(at->a, first, second));
        return;
    }
    const tally taken = open_mask(f, at->a),
                other = at->c ? open_mask(f, make_not(make_read(where, taken.mask))) : taken;
    close_piece(f);
    for (int k = 0; k <= (at->c != NULL); ++k) {
        const tally *lanes = k ? &other : &taken;
        node *branch = placed_under(f, *lanes, k ? at->c : at->b, NULL);
        APPEND(*f->out, make_if(make_read(where, lanes->any), branch, NULL));
    }
}

/* A processor's own prefetcher loses its way each time that the gang moves to another row. */
static nodes fetches_for(const former *f, node *loop)
{
    const contents in = contents_of(loop->b);
    const variable *counter = loop->c ? loop->c->a->variable : NULL;
    nodes made = {0};
    parameter_set fetched = 0;
    const variables changing = unsteady_in(in);
    for (size_t k = in.accesses.count; f->shape->walks_columns && counter && k-- > 0;) {
        node *place = in.accesses.all[k]->a, *now = make_load(loop->c->a);
        const token *where = place->where;
        if (place->kind != DEREFERENCE || space_of(place->place) != IN_VIEWS ||
            (fetched & place->place->parameters) ||
            pace_of(place, lane_index(f->kernel), f->varying) != UNIT ||
            pace_of(place, counter, changing) != STRIDED || !is_harmless(NODES(place->a)) ||
            have_common(contents_of(place).mentioned, changing) || has(f->varying, counter))
            continue;
        fetched |= place->place->parameters;
        node *later = make_binary(
            loop->c->op, now, make_integer(where, now->type, TURNS_AHEAD * (int64_t)loop->c->b->value.bits));
        APPEND(made,
               make_intrinsic(where, "PITH_FETCH_ROW_", &void_type,
                              NODES(gang_parameter(f->made, GANG_FETCHES), replaced(place->a, now, later),
                                    gang_parameter(f->made, GANG_LANES))));
    }
    return made;
}

/* A wide gang keeps its variables in memory. So it makes several turns of a light loop for each visit to
 * them, which also gives the prefetcher several rows to follow. */
static bool place_jammed(former *f, node *at)
{
    const contents inside = contents_of(at->b);
    if (!f->shape->walks_columns || f->open.mask || inside.stores || inside.loops.count > 0 ||
        inside.operations > CHEAP_BRANCHES || !counts_to_bound(f->kernel, f->from, at) ||
        is_varying(f, at->c) || wants_parts(f, at->b) || assigns_for_all(f, at->b))
        return false;
    const token *where = at->where;
    node *now = make_load(at->c->a);
    const int64_t step = (int64_t)at->c->b->value.bits;
    nodes turns = {0};
    for (int k = 0; k < JAMMED_TURNS; ++k)
        APPEND(turns,
               turn_of(f->made, at, make_binary(at->c->op, now, make_integer(where, now->type, k * step)),
                       &f->varying));
    node *body = placed_under(f, (tally){0}, make_block(where, turns), NULL);
    APPEND(*f->out, NODE(LOOP, where, .a = has_turns_left(at, JAMMED_TURNS), .b = body,
                         .c = make_assignment(at->c->a, at->c->op,
                                              make_integer(where, now->type, JAMMED_TURNS * step))));
    return true;
}

static void place_even_loop(former *f, node *at, tally lanes)
{
    close_piece(f);
    const bool is_jammed = place_jammed(f, at);
    node *own_step = is_varying(f, at->c) ? at->c : NULL;
    nodes turn = is_jammed ? (nodes){0} : fetches_for(f, at);
    APPEND(turn, placed_under(f, lanes, at->b, own_step));
    node *made = remade(at, at->a, make_block(at->where, turn), own_step ? NULL : at->c);
    made->text = !f->shape->on_gpu                                          ? NULL
                 : at->text || f->shape->rows == 1 || contains(at->b, LOOP) ? at->text
                                                                            : "PITH_HINT_FEW_";
    APPEND(*f->out, made);
}

/* The loop works on copies of the variables that outlive it, which only the active lanes take back. */
static void place_without_mask(former *f, node *at)
{
    const token *where = at->where;
    const contents in = contents_of(at);
    nodes after = {0};
    EACH(each, in.assigned) {
        if (!has(f->varying, *each) || has(in.declared, *each))
            continue;
        variable *copy = add_variable(f->made, (*each)->name, unqualified((*each)->type));
        APPEND(f->varying, copy);
        run_in_lanes(f, make_declaration(where, copy, make_read(where, *each)));
        APPEND(after, make_assignment(make_place(where, *each), NO_OPERATOR, make_read(where, copy)));
        at = replaced(at, make_place(where, *each), make_place(where, copy));
    }
    close_piece(f);
    f->open.active = f->any;
    place_even_loop(f, at, (tally){0});
    f->open.active = NULL;
    EACH(each, after)
        run_in_lanes(f, *each);
}

static void place_loop(former *f, node *at)
{
    const token *where = at->where;
    if (f->shape->on_gpu && f->any && can_lift_mask(f->kernel, at, f->varying)) {
        place_without_mask(f, at);
        return;
    }
    f->has_masked_loop |= f->open.mask || is_varying(f, at->a);
    if (!is_varying(f, at->a)) {
        place_even_loop(f, at, (tally){f->open.mask, f->any});
        return;
    }
    const tally running = open_mask(f, at->a);
    close_piece(f);
    nodes *outer = f->out, turn = {0};
    const tally around = {f->open.mask, f->any};
    f->out = &turn;
    f->open.mask = running.mask;
    f->any = running.any;
    place(f, at->b);
    place(f, at->c);
    run_in_lanes(f, make_assignment(make_place(where, running.mask), NO_OPERATOR, as_mask(f, at->a)));
    APPEND(turn, make_assignment(make_place(where, running.any), NO_OPERATOR,
                                 make_integer(where, f->shape->mask, 0)));
    APPEND(f->open.tallies, running);
    close_piece(f);
    f->out = outer;
    f->open.mask = around.mask;
    f->any = around.any;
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
    former f = {of, shape, in, derived_function(in, role, statements), .out = &statements};
    for (int k = 0; k < GANG_PARAMETERS; ++k)
        add_parameter_to(f.made, &long_type);
    EACH(each, shape->varying)
        APPEND(f.varying, *each);
    if (shape->is_one_piece)
        APPEND(f.open.statements, in->body);
    else
        place(&f, in->body);
    close_piece(&f);

    formed_gang made = {f.made,
                        .is_one_loop = f.pieces.count <= 1 &&
                                       !contains(make_block(of->where, statements), IF) &&
                                       shape->loops.count == 0,
                        .has_masked_loop = f.has_masked_loop};
    nodes all = list_of(before.all, before.count);
    append_all(&all, expand_variables(of, shape, f.pieces, f.varying, &made, met));
    append_all(&all, statements);
    f.made->body = make_block(in->body->where, all);
    made.function = met->why ? NULL : made.function;
    return made;
}
