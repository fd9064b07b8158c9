/* A piece loads each variable that it shares with another from an array, and stores it at its end. Its own
 * statements then stay as they are, and an assignment under a mask becomes a blend. Only an array that is
 * long, or is indexed from outside the piece, is used where it lies. */
#include "transform/expand_variables.h"

#include "transform/variance.h"

enum { MOST_LOADED = 32, MOST_INITIALISED = 256 }; /* scalars of one variable */

typedef struct {
    variable *of;
    nodes scalars;    /* the places of its parts, if it is loaded */
    variables arrays; /* one for each of those, or one for the whole */
} expansion;

typedef struct {
    const kernel *kernel;
    const gang *shape;
    formed_gang *made;
    variables varying;
    node *rows, *lanes, *stride;
    variable *row, *lane; /* of the piece that is being written */
    LIST(expansion) expanded;
} expander;

/* False if there are more than `most`, or some cannot be told apart or moved. */
static bool find_scalars(node *place, size_t most, nodes *found)
{
    const type *of = place->type;
    bool fits = of->kind != RECORD || !of->record->is_union;
    if (!is_aggregate(of)) {
        APPEND(*found, place);
        return found->count <= most && (of->kind != POINTER || space_of(of->region) != IN_VARIABLES);
    }
    for (long k = 0; fits && k < (of->kind == ARRAY ? of->length : (long)of->record->fields.count); ++k)
        fits = find_scalars(of->kind == ARRAY ? make_element(place, make_integer(place->where, &int_type, k))
                                              : make_field(place, &of->record->fields.all[k]),
                            most, found);
    return fits;
}

static const type *with_lanes(const expander *e, const type *of)
{
    if (of->kind == ARRAY)
        return array_of(with_lanes(e, of->of), of->length);
    return array_of(array_of(of->kind == BOOLEAN ? &int_type : unqualified(of), e->shape->lanes),
                    e->shape->rows);
}

static const type *innermost(const type *of)
{
    return of->kind == ARRAY ? innermost(of->of) : of;
}

typedef struct {
    const variable *array;
    variables local;
    bool is_found;
} subscript_search;

static bool find_outer_subscript(node *at, void *context)
{
    subscript_search *s = context;
    if (at->kind == ELEMENT && variable_of(at) == s->array)
        EACH_OF(each, contents_of(at->b).mentioned)
            s->is_found |= !has(s->local, *each);
    return true;
}

static void expand(expander *e, pieces all, variable *of, nodes *declarations, obstacle *met)
{
    const token *where = of->name ? of->name : e->kernel->where;
    bool can_stay = of->type->kind == ARRAY &&
                    (innermost(of->type)->kind == REAL || innermost(of->type)->kind == INTEGER);
    subscript_search outer = {.array = of};
    EACH(each, all) {
        const contents in = contents_of_all(each->statements);
        can_stay &= !has(in.addressed, of);
        outer.local = in.declared;
        EACH(statement, each->statements)
            visit_nodes(*statement, find_outer_subscript, &outer);
    }
    expansion made = {.of = of};
    if ((can_stay && outer.is_found) || !find_scalars(make_place(where, of), MOST_LOADED, &made.scalars)) {
        made.scalars.count = 0;
        APPEND(made.arrays, add_variable(e->made->function, of->name, with_lanes(e, of->type)));
        if (!can_stay)
            *met = (obstacle){
                where, "this variable is large or a union, or a pointer to a variable outlives a loop"};
    }
    EACH(each, made.scalars)
        APPEND(made.arrays, add_variable(e->made->function, of->name, with_lanes(e, (*each)->type)));
    EACH(each, made.arrays) {
        (*each)->alignment = e->shape->on_gpu ? 0 : 64;
        e->made->private_bytes += size_of((*each)->type);
        APPEND(*declarations, make_declaration(where, *each, NULL));
    }
    APPEND(e->expanded, made);
}

static const expansion *expansion_of(const expander *e, const variable *of)
{
    EACH(each, e->expanded)
        if (each->of == of)
            return each;
    return NULL;
}

/* ---- One piece ---- */

static node *own_element(const expander *e, node *array)
{
    return make_element(make_element(array, make_read(array->where, e->row)),
                        make_read(array->where, e->lane));
}

static node *in_place(node *at, void *context)
{
    const expander *e = context;
    const expansion *kept =
        at->kind == VARIABLE || at->kind == ELEMENT ? expansion_of(e, variable_of(at)) : NULL;
    if (!kept || kept->scalars.count > 0)
        return with_children(at, in_place, context);
    if (at->kind == VARIABLE)
        return make_place(at->where, kept->arrays.all[0]);
    node *part = make_element(in_place(at->a, context), in_place(at->b, context));
    return at->type->kind == ARRAY ? part : own_element(e, part);
}

/* The variable exists already, outside the mask. */
static node *initialised(const expander *e, const node *declaration, obstacle *met)
{
    const token *where = declaration->where;
    node *own = make_place(where, declaration->variable);
    if (!declaration->a || own->type->kind != ARRAY)
        return declaration->a ? make_assignment(own, NO_OPERATOR, declaration->a) : NULL;
    node *first = make_place(where, add_variable(e->made->function, NULL, own->type));
    nodes scalars = {0}, made = NODES(make_declaration(where, first->variable, declaration->a));
    if (!find_scalars(own, MOST_INITIALISED, &scalars))
        *met = (obstacle){where, "this array has too many initial values"};
    EACH(each, scalars)
        APPEND(made, make_assignment(*each, NO_OPERATOR, make_load(replaced(*each, own, first))));
    return make_block(where, made);
}

static void load_and_store(const expander *e, const contents *in, variable *of, nodes *loads, nodes *stores)
{
    const expansion *kept = expansion_of(e, of);
    if (!kept || kept->scalars.count == 0)
        return;
    const token *where = kept->scalars.all[0]->where;
    APPEND(*loads, make_declaration(where, of, NULL));
    for (size_t k = 0; k < kept->scalars.count; ++k) {
        node *part = kept->scalars.all[k], *home = own_element(e, make_place(where, kept->arrays.all[k]));
        node *zero = NODE(CONSTANT, where, unqualified(part->type), .value = {0});
        APPEND(*loads,
               make_assignment(part, NO_OPERATOR,
                               has(in->declared, of) ? zero
                                                     : make_cast(make_load(home), unqualified(part->type))));
        if (has(in->declared, of) || has(in->assigned, of))
            APPEND(*stores, make_assignment(home, NO_OPERATOR, make_cast(make_load(part), home->type)));
    }
}

/* Gives the lane its own value of a parameter: `step` further on for each lane or row. */
static node *stepped(const expander *e, node *body, variable *given, node *count, node *step)
{
    const token *where = body->where;
    if (!given || !has(contents_of(body).mentioned, given))
        return body;
    variable *own = add_variable(e->made->function, given->name, unqualified(given->type));
    node *value = make_binary(ADD, make_read(where, given), make_binary(MULTIPLY, count, step));
    return make_block(where, NODES(make_declaration(where, own, value),
                                   replaced(body, make_place(where, given), make_place(where, own))));
}

/* The number of this lane or row, or of the one for which it stands in. */
static node *position(const piece *of, variable *count, const char *stand_in)
{
    const token *where = of->block->where;
    node *own = make_read(where, count);
    return of->active ? make_intrinsic(where, stand_in, &long_type, NODES(make_read(where, of->active), own))
                      : own;
}

/* A CPU vectorises a piece more surely if every lane runs it, and the idle ones then take back their values.
 */
static bool can_blend(const expander *e, const piece *of, const contents *in)
{
    bool holds = of->mask && !e->shape->on_gpu && is_harmless(of->statements) && in->addressed.count == 0;
    EACH(each, in->mentioned)
        holds &= !expansion_of(e, *each) || expansion_of(e, *each)->scalars.count > 0;
    return holds;
}

static nodes blended(const expander *e, const piece *of, const contents *in, node *work)
{
    const token *where = work->where;
    variable *is_active = add_variable(e->made->function, NULL, of->mask->type);
    nodes made = NODES(make_declaration(where, is_active, make_read(where, of->mask)), work);
    EACH(each, in->mentioned) {
        const expansion *kept = expansion_of(e, *each);
        const bool is_new = has(in->declared, *each);
        for (size_t k = 0; kept && (is_new || has(in->assigned, *each)) && k < kept->scalars.count; ++k) {
            node *part = kept->scalars.all[k];
            const type *plain = unqualified(part->type);
            node *old =
                is_new ? NODE(CONSTANT, where, plain, .value = {0})
                       : make_cast(make_load(own_element(e, make_place(where, kept->arrays.all[k]))), plain);
            APPEND(made, make_assignment(part, NO_OPERATOR,
                                         make_choice(make_read(where, is_active), make_load(part), old)));
        }
    }
    return made;
}

static node *tallied(const expander *e, const tally *of, const token *where)
{
    node *own = make_read(where, of->mask);
    if (e->shape->on_gpu)
        own = make_intrinsic(where, "PITH_TALLY_", own->type,
                             NODES(own, make_read(where, e->row), make_read(where, e->lane)));
    return make_assignment(make_place(where, of->any), BIT_OR, own);
}

static bool find_guarded(node *at, void *context)
{
    if (may_skip(at))
        *(bool *)context |= contents_of_all(NODES(at->b, at->c)).accesses.count > 0;
    return true;
}

/* Iterations never race, but a compiler is told so only where it cannot get that wrong: gcc reorders the
 * interleaved accesses of one iteration and shares private arrays, and clang loads what a test has ruled out.
 */
static const char *independence(const expander *e, const piece *of, node *body)
{
    const contents in = contents_of(body);
    const parameter_set changing = changing_parameters(e->kernel);
    bool holds = !in.has_arrays && !in.hands_pointers && in.addressed.count == 0 && !body->is_impure,
         differ = false;
    variables varying = e->varying;
    EACH(each, in.loops)
        holds &= is_unrolled(*each);
    EACH(each, e->kernel->on_cpu.gathered)
        holds = false;
    EACH(each, in.accesses) {
        const parameter_set views = (*each)->a->place->parameters & changing;
        if (!views || (space_of((*each)->a->place) == IN_VARIABLES && (*each)->a->kind == DEREFERENCE &&
                       (*each)->a->a->kind == LOAD))
            continue;
        holds &= pace_of((*each)->a, lane_index(e->kernel), varying) == UNIT &&
                 (*each)->a->kind == DEREFERENCE && is_number((*each)->type);
        EACH(other, in.accesses)
            differ |= (*each)->kind == ASSIGN && (views & (*other)->a->place->parameters) &&
                      !is_same_tree((*each)->a, (*other)->a);
    }
    bool is_guarded = of->mask != NULL;
    visit_nodes(body, find_guarded, &is_guarded);
    if (!holds || !differ || e->shape->is_one_piece)
        return "";
    e->made->spares_tests = true;
    return is_guarded ? "PITH_HINT_INDEPENDENT_ " : "PITH_HINT_INDEPENDENT_UNGUARDED_ ";
}

static void write_piece(expander *e, const piece *of, obstacle *met)
{
    const token *where = of->block->where;
    function *in = e->made->function;
    e->row = add_variable(in, NULL, &long_type);
    e->lane = add_variable(in, NULL, &long_type);
    contents used = contents_of_all(of->statements);
    nodes own = {0}, made = {0}, stores = {0};
    EACH(each, of->statements)
        append_all(&own, NODES((*each)->kind == DECLARE && expansion_of(e, (*each)->variable)
                                   ? initialised(e, *each, met)
                                   : *each));
    const char *hint = e->shape->on_gpu ? "PITH_UNROLL" : independence(e, of, make_block(where, own));

    add_once(&used.mentioned, of->mask);
    EACH(each, used.mentioned)
        load_and_store(e, &used, *each, &made, &stores);
    node *work = make_block(where, own);
    append_all(&made, can_blend(e, of, &used)
                          ? blended(e, of, &used, work)
                          : NODES(of->mask ? make_if(make_read(where, of->mask), work, NULL) : work));
    EACH(each, of->tallies)
        APPEND(made, tallied(e, each, where));
    append_all(&made, stores);
    if (of->is_awkward)
        APPEND(made, make_intrinsic(where, "PITH_STAY_SCALAR_", &void_type, (nodes){0}));

    node *body = in_place(make_block(where, made), e), *one = make_integer(where, &long_type, 1);
    body = stepped(e, body, lane_index(e->kernel), position(of, e->lane, "PITH_ACTIVE_LANE_"), e->stride);
    body = stepped(e, body, row_index(e->kernel), position(of, e->row, "PITH_ACTIVE_ROW_"), one);
    EACH(each, e->kernel->parameters)
        if (each->role == PITH_ROLE_REDUCER_)
            body = stepped(e, body, each->variable, make_read(where, e->lane),
                           make_integer(where, &long_type,
                                        each->elements && !has_lanes_by_element(each) ? each->elements : 1));
    if (e->shape->rows > 1 || e->shape->on_gpu)
        body = make_counted_loop(e->row, e->rows, body, e->shape->on_gpu ? hint : UNROLLED);
    else
        body = make_block(where,
                          NODES(make_declaration(where, e->row, make_integer(where, &long_type, 0)), body));
    if (!e->shape->on_gpu)
        hint = formatted("%s%s", hint,
                         strcmp(in->role, "full_gang") == 0
                             ? (e->shape->is_narrow ? "PITH_HINT_NARROW_" : "PITH_HINT_FULL_")
                         : e->shape->stays_scalar ? "PITH_HINT_SCALAR_"
                         : e->shape->has_full     ? "PITH_HINT_REST_"
                                                  : "");
    of->block->list = NODES(make_counted_loop(e->lane, e->lanes, body, *hint ? hint : NULL));
}

node *gang_parameter(const function *of, int which)
{
    return make_read(of->body->where,
                     of->parameters.all[of->parameters.count - GANG_PARAMETERS + (size_t)which]);
}

nodes expand_variables(const kernel *of, const gang *shape, pieces all, variables varying, formed_gang *made,
                       obstacle *met)
{
    expander e = {of, shape, made, .varying = varying};
    e.rows = gang_parameter(made->function, GANG_ROWS);
    e.lanes = gang_parameter(made->function, GANG_LANES);
    e.stride = gang_parameter(made->function, GANG_STRIDE);
    variables seen = {0}, shared = {0};
    EACH(each, all) {
        EACH_OF(mentioned, contents_of_all(each->statements).mentioned)
            add_once(has(seen, *mentioned) ? &shared : &seen, *mentioned);
        EACH(counted, each->tallies)
            add_once(&shared, counted->mask);
    }
    nodes declarations = {0};
    EACH(each, shared)
        if ((*each)->is_added && has(varying, *each))
            expand(&e, all, *each, &declarations, met);
    for (size_t k = 0; k < all.count && !met->why; ++k)
        write_piece(&e, &all.all[k], met);
    return declarations;
}
