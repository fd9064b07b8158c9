#include "transform/contents.h"

enum { CALL_OPERATIONS = 12 }; /* a function of <math.h> counts as this many */

bool has(variables among, const variable *wanted)
{
    EACH(each, among)
        if (*each == wanted)
            return true;
    return false;
}

void add_once(variables *to, variable *added)
{
    if (added && !has(*to, added))
        APPEND(*to, added);
}

bool have_common(variables a, variables b)
{
    EACH(each, a)
        if (has(b, *each))
            return true;
    return false;
}

static bool holds_array(const type *of)
{
    if (of->kind == RECORD)
        EACH(each, of->record->fields)
            if (holds_array(each->type))
                return true;
    return of->kind == ARRAY || (of->kind == RECORD && of->record->is_union);
}

static bool note_called(node *at, void *context)
{
    contents *found = context;
    if (at->kind == CALL)
        EACH(each, at->function->all)
            found->has_arrays |= holds_array((*each)->type) || (*each)->address_taken;
    if (is_far_case(at) || (at->kind == IF && is_intrinsic(at->a, "PITH_RARELY_")))
        return false;
    /* A compiler mostly hoists or folds these parts of subscripts. */
    if ((at->kind == BINARY && at->type == &size_type) || is_intrinsic(at, "PITH_FIXED_SIZE_"))
        return true;
    found->operations += at->kind == INTRINSIC ? CALL_OPERATIONS
                         : at->kind == BINARY && at->type->kind == REAL && at->op == DIVIDE
                             ? CALL_OPERATIONS / 2
                             : at->kind == BINARY || at->kind == CHOICE || (at->kind == ASSIGN && at->op);
    return true;
}

static bool note(node *at, void *context);

/* What is read on the way to a place that is not itself read. */
static void note_way_to(node *place, contents *found)
{
    for (; place->kind == FIELD || place->kind == ELEMENT; place = place->a)
        visit_nodes(place->b, note, found);
    add_once(&found->mentioned, place->variable);
    visit_nodes(place->a, note, found);
}

static bool note(node *at, void *context)
{
    contents *found = context;
    variable *whole =
        at->kind == LOAD || at->kind == ASSIGN || at->kind == ADDRESS ? variable_of(at->a) : NULL;
    if ((at->kind == LOAD || at->kind == ASSIGN) && (!whole || whole->is_table)) {
        APPEND(found->accesses, at);
        found->stores |= at->kind == ASSIGN;
    }
    if (at->kind == LOOP)
        APPEND(found->loops, at);
    if (at->kind == DECLARE || at->kind == VARIABLE)
        add_once(&found->mentioned, at->variable);
    if (at->kind == DECLARE || at->kind == VARIABLE)
        add_once(at->kind == DECLARE ? &found->declared : &found->read, at->variable);
    if (at->kind == DECLARE)
        found->has_arrays |= holds_array(at->variable->type);
    if (at->kind == ADDRESS && whole && whole->is_added) {
        add_once(&found->addressed, whole);
        add_once(&found->assigned, whole);
    }
    if (at->kind == CALL || at->kind == INTRINSIC)
        EACH(each, at->list) {
            const type *given = (*each)->type;
            found->hands_pointers |= has_pointers(given);
            found->handed |= given->kind == POINTER ? given->region->parameters
                             : has_pointers(given)  ? ~(parameter_set)0
                                                    : 0;
        }
    if (at->kind != ASSIGN || !whole)
        return true;
    add_once(&found->assigned, whole);
    note_way_to(at->a, found);
    visit_nodes(at->b, note, found);
    return false;
}

contents contents_of(node *root)
{
    contents found = {0};
    visit_nodes(root, note, &found);
    visit_program(root, note_called, &found);
    return found;
}

contents contents_of_all(nodes statements)
{
    return contents_of(&(node){BLOCK, .list = statements});
}

variables unsteady_in(contents in)
{
    variables all = {0};
    EACH(each, in.assigned)
        APPEND(all, *each);
    EACH(each, in.declared)
        add_once(&all, *each);
    return all;
}

typedef struct {
    node_kind kind;
    bool is_found;
} search;

static bool find_kind(node *at, void *context)
{
    search *for_kind = context;
    for_kind->is_found |= at->kind == for_kind->kind;
    return !for_kind->is_found;
}

bool contains(node *root, node_kind kind)
{
    search for_kind = {kind, false};
    visit_nodes(root, find_kind, &for_kind);
    return for_kind.is_found;
}

bool is_far_case(const node *at)
{
    const node *test = at->kind == IF ? unconverted(at->a) : at;
    return at->kind == IF && test->kind == INTRINSIC && starts_with(test->text, "pith_is_far_");
}

static bool find_far_case(node *at, void *context)
{
    *(bool *)context |= is_far_case(at);
    return !*(bool *)context;
}

bool has_far_case(node *root)
{
    bool is_found = false;
    visit_program(root, find_far_case, &is_found);
    return is_found;
}

bool may_skip(const node *at)
{
    return at->kind == IF || at->kind == CHOICE || (at->kind == BINARY && at->op >= AND);
}

bool divides_integers(const node *at)
{
    return (at->kind == BINARY || at->kind == ASSIGN) && (at->op == DIVIDE || at->op == REMAINDER) &&
           is_integer(at->b->type);
}

static bool find_harm(node *at, void *context)
{
    *(bool *)context |=
        at->kind == DEREFERENCE || at->kind == LOOP || at->is_impure ||
        (at->kind == ELEMENT && at->b->kind != CONSTANT) ||
        (divides_integers(at) && (at->b->kind != CONSTANT || (int64_t)at->b->value.bits <= 0));
    return !*(bool *)context;
}

bool is_harmless(nodes parts)
{
    bool harms = false;
    EACH(each, parts)
        visit_program(*each, find_harm, &harms);
    return !harms;
}

parameter_set changing_parameters(const kernel *of)
{
    parameter_set changing = 0;
    EACH(each, of->parameters)
        if (each->aliased || each->role == PITH_ROLE_OUT_ || each->role == PITH_ROLE_INOUT_ ||
            each->role == PITH_ROLE_REDUCER_)
            changing |= set_of(of, each);
    return changing;
}

bool reads_changing(const kernel *of, node *value)
{
    const contents in = contents_of(value);
    EACH(each, in.accesses)
        if (((*each)->a->place->parameters & changing_parameters(of)) ||
            space_of((*each)->a->place) == IN_VARIABLES)
            return true;
    return in.hands_pointers || value->is_impure;
}

bool is_fixed_place(const node *place)
{
    while (place->kind == FIELD || (place->kind == ELEMENT && place->b->kind == CONSTANT))
        place = place->a;
    return place->kind == VARIABLE;
}

bool is_decided_by_fixed(const kernel *of, node *value, const variable *more)
{
    bool holds = true;
    EACH_OF(each, contents_of(value).mentioned) {
        bool is_fixed = *each == more;
        EACH(given, of->parameters)
            is_fixed |= given->variable == *each && given->role == PITH_ROLE_FIXED_;
        holds &= is_fixed;
    }
    return holds;
}

node *with_own_variables(function *in, node *statement, variables *alike)
{
    EACH_OF(each, contents_of(statement).declared) {
        variable *own = add_variable(in, (*each)->name, (*each)->type);
        own->alignment = (*each)->alignment;
        add_once(alike, has(*alike, *each) ? own : NULL);
        statement = renamed(statement, *each, own);
    }
    return statement;
}

node *turn_of(function *in, const node *loop, node *counter, variables *alike)
{
    return with_own_variables(in, replaced(loop->b, make_load(loop->c->a), counter), alike);
}

node *first_element(const parameter *view, const token *where)
{
    node *whole = make_place(where, view->variable);
    return make_load(view->field ? make_field(whole, view->field) : whole);
}

variable *lane_index(const kernel *of)
{
    return of->body->parameters.all[of->rank - 1];
}

variable *row_index(const kernel *of)
{
    return of->rank > 1 ? of->body->parameters.all[of->rank - 2] : NULL;
}
