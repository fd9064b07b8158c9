#include "transform/passes.h"

/* Beyond these, a body is left as it is. Each jump nests what follows it one level deeper. */
enum { MOST_NODES = 12000, DEEPEST = 100, MOST_JUMPS = 40 };

/* What a variable of the function that is being copied has become: a place, or a value that never changes. */
typedef struct {
    node *place, *value;
} meaning;

typedef struct {
    const function *function;
    meaning *meanings;
    variable *result;
} frame;

typedef struct {
    function *made;
    frame *frame;
    nodes *out; /* takes what must run before the expression that is being copied */
    int jumps;
    obstacle *met;
} copier;

static node *copy(node *at, void *context);
static void copy_statement(copier *c, node *at);

static void give_up(const copier *c, const node *at, const char *why)
{
    if (!c->met->why)
        *c->met = (obstacle){at->where, why};
}

/* ---- Which calls go ---- */

static bool find_obstacle(node *at, void *context)
{
    obstacle *met = context;
    const type *of = at->kind == DECLARE ? at->variable->type : at->type;
    const char *why = at->kind == SWITCH                      ? "a switch"
                      : at->kind == GOTO || at->kind == LABEL ? "a label"
                      : of && of->is_volatile                 ? "something volatile"
                      : of && has_packed_field(of)            ? "a packed struct"
                      : of && at->kind == CONVERT && at->a->type->kind == POINTER && is_integer(of)
                          ? "an address that becomes a number"
                          : NULL;
    if (why && !met->why)
        *met = (obstacle){at->where, why};
    return !met->why;
}

static bool find_loop(node *at, void *context)
{
    *(bool *)context |= at->kind == LOOP;
    return true;
}

/* A helper that only works on reals hides nothing from the later passes, unless it has a far case. */
static bool is_inlined(const node *call)
{
    bool matters = call->kind == CALL && has_far_case(call->function->body);
    if (call->kind != CALL || (call->function->name->in_library && !matters))
        return false;
    obstacle met = {0};
    matters |= call->type->kind != REAL;
    visit_nodes(call->function->body, find_obstacle, &met);
    visit_program(call->function->body, find_loop, &matters);
    EACH(each, call->list)
        matters |= (*each)->type->kind != REAL;
    return matters && !met.why;
}

static bool find_effect(node *at, void *context)
{
    bool *found = context;
    *found |= at->kind == ASSIGN || at->kind == SEQUENCE || at->type->kind == VOID || is_inlined(at);
    return !*found;
}

static bool needs_statements(node *value)
{
    bool found = false;
    visit_nodes(value, find_effect, &found);
    return found;
}

/* ---- Variables ---- */

static variable *fresh(const copier *c, const token *name, const type *of, bool is_changed)
{
    variable *made = add_variable(c->made, name, of->kind == POINTER ? unqualified(of) : of);
    made->is_changed = is_changed;
    return made;
}

/* The place of a new variable that holds `value`. */
static node *set_aside(const copier *c, node *value)
{
    variable *kept = fresh(c, NULL, value->type, false);
    APPEND(*c->out, make_declaration(value->where, kept, value));
    return make_place(value->where, kept);
}

/* `initial` has been copied, and may be NULL. */
static void declare(const copier *c, const token *where, const variable *old, node *initial)
{
    meaning *own = &c->frame->meanings[old->number];
    const bool is_alias = initial && !old->is_changed && !old->address_taken;
    if (is_alias && initial->kind == LOAD && is_fixed_place(initial->a) &&
        !variable_of(initial->a)->is_changed && old->type->kind != ARRAY) {
        *own = (meaning){.place = initial->a};
    } else if (is_alias &&
               (initial->kind == CONSTANT || (initial->kind == ADDRESS && is_fixed_place(initial->a)))) {
        *own = (meaning){.value = initial};
    } else {
        variable *made = fresh(c, old->name, old->type, old->is_changed);
        made->alignment = old->alignment;
        *own = (meaning){.place = make_place(where, made)};
        APPEND(*c->out, make_declaration(where, made, initial));
    }
}

static node *copy_variable(const copier *c, node *at)
{
    if (at->variable->is_table)
        return at;
    const meaning *own = &c->frame->meanings[at->variable->number];
    if (!own->place && !own->value) /* a temporary */
        declare(c, at->where, at->variable, NULL);
    node placed = *(own->place ? own->place : set_aside(c, own->value));
    placed.where = at->where;
    return remade(&placed, placed.a, placed.b, NULL);
}

/* ---- Expressions ---- */

static nodes copied_statements(copier *c, node *statement)
{
    nodes *outer = c->out, made = {0};
    c->out = &made;
    if (statement && statement->kind == BLOCK &&
        (statement->list.count != 2 || statement->list.all[1]->kind != LOOP))
        EACH(each, statement->list)
            copy_statement(c, *each);
    else if (statement)
        copy_statement(c, statement);
    c->out = outer;
    return made;
}

static node *inline_call(copier *c, node *call)
{
    const function *called = call->function;
    nodes arguments = {0};
    EACH(each, call->list)
        APPEND(arguments, copy(*each, c));
    frame *caller = c->frame, own = {called, allocate(called->all.count + 1, sizeof(meaning)), NULL};
    c->frame = &own;
    for (size_t k = 0; k < arguments.count; ++k)
        declare(c, call->where, called->parameters.all[k], arguments.all[k]);

    const nodes body = called->body->list;
    node *last = body.count > 0 ? body.all[body.count - 1] : NULL, *value = NULL;
    node *before = &(node){BLOCK, call->where, .list = {body.all, body.count - (last != NULL)}};
    if (last && last->kind == RETURN && called->result->kind != VOID && !contains(before, RETURN)) {
        EACH(each, before->list) /* in the scope of the result */
            copy_statement(c, *each);
        value = copy(last->a, c);
        value = value->kind == CONSTANT ? value : make_load(set_aside(c, value));
    } else {
        if (called->result->kind != VOID) {
            own.result = fresh(c, called->name, called->result, true);
            APPEND(*c->out, make_declaration(call->where, own.result, NULL));
            value = make_read(call->where, own.result);
        }
        APPEND(*c->out,
               make_block(call->where, structure_jumps(c->made, copied_statements(c, called->body), RETURN)));
    }
    c->frame = caller;
    return value;
}

/* A block that works out `value`, and stores it in `to` unless that is NULL. */
static node *stored_in(copier *c, variable *to, node *value)
{
    nodes *outer = c->out, made = {0};
    c->out = &made;
    if (to) {
        node *copied = copy(value, c);
        APPEND(made, make_assignment(make_place(value->where, to), NO_OPERATOR, copied));
    } else {
        copy_statement(c, value);
    }
    c->out = outer;
    return make_block(value->where, made);
}

/* Of ?:, && or ||, where an operand that may be skipped needs statements. */
static node *copy_branches(copier *c, node *at)
{
    node *test = copy(at->a, c), *first = at->b, *second = at->c;
    if (at->kind == BINARY) {
        node *decided = make_integer(at->where, &int_type, at->op == OR);
        node *other = make_cast(make_cast(at->b, &bool_type), &int_type);
        first = at->op == AND ? other : decided;
        second = at->op == AND ? decided : other;
    }
    variable *result = at->type->kind == VOID ? NULL : fresh(c, NULL, at->type, true);
    if (result)
        APPEND(*c->out, make_declaration(at->where, result, NULL));
    first = stored_in(c, result, first);
    second = stored_in(c, result, second);
    APPEND(*c->out, make_if(test, first, second));
    return result ? make_read(at->where, result) : NULL;
}

static node *copy_assignment(copier *c, node *at, bool is_used)
{
    node *value = copy(at->b, c), *place = copy(at->a, c);
    if (is_used && !is_fixed_place(place))
        give_up(c, at, "an assignment to an element within an expression");
    node *old = is_used && at->is_postfix ? set_aside(c, make_load(place)) : NULL;
    node *made = remade(at, place, value, NULL);
    made->is_postfix = false;
    APPEND(*c->out, made);
    return is_used ? make_load(old ? old : set_aside(c, make_load(place))) : NULL;
}

/* What a pointer to a variable leads to is a part of that variable. */
static node *dereferenced(const node *at, node *pointer)
{
    const bool is_sum = pointer->kind == BINARY && pointer->op == ADD;
    const node *base = is_sum ? pointer->a : pointer;
    const bool decays = base->kind == ADDRESS && is_decay(base);
    if (decays && base->a->kind != ELEMENT && base->a->kind != TEXT)
        return make_element(base->a, is_sum ? pointer->b : make_integer(at->where, &int_type, 0));
    if (base->kind == ADDRESS && !decays &&
        (!is_sum || (pointer->b->kind == CONSTANT && pointer->b->value.bits == 0)))
        return base->a;
    return remade(at, pointer, NULL, NULL);
}

static node *copy_element_of_view(copier *c, node *at)
{
    node *pointer = copy(at->a, c), *layout = copy(at->b, c), *offset = NULL;
    node *whole = layout->kind == LOAD ? layout->a : set_aside(c, layout);
    node *axes = make_field(whole, whole->type->record->fields.all);
    for (size_t d = 0; d < at->list.count; ++d) {
        node *axis = make_element(axes, make_integer(at->where, &int_type, (int64_t)d));
        node *stride = make_load(make_field(axis, &axis->type->record->fields.all[1]));
        node *along = make_binary(MULTIPLY, copy(at->list.all[d], c), stride);
        offset = offset ? make_binary(ADD, offset, along) : along;
    }
    return make_dereference(make_binary(ADD, pointer, offset));
}

/* A field or an element of what is loaded is loaded by itself. */
static node *copy_part(copier *c, node *at)
{
    node *whole = copy(at->a, c), *index = at->b ? copy(at->b, c) : NULL;
    node *holder = whole->kind == LOAD ? whole->a : whole;
    node *part = index ? make_element(holder, index)
                       : make_field(holder, holder->type->record->fields.all +
                                                (at->field - at->a->type->record->fields.all));
    part->type = qualified_like(part->type, at->type);
    return whole->kind == LOAD ? make_load(part) : part;
}

static bool only_qualifies(const node *conversion)
{
    const type *from = conversion->a->type, *to = conversion->type;
    return from->kind == POINTER && to->kind == POINTER && conversion->a->kind != CONSTANT &&
           are_compatible(from->of, to->of) && from->of->may_alias == to->of->may_alias &&
           from->of->alignment == to->of->alignment;
}

static node *copy(node *at, void *context)
{
    copier *c = context;
    switch (at->kind) {
    case VARIABLE:
        return copy_variable(c, at);
    case LOAD:
        if (at->a->kind == VARIABLE && !at->a->variable->is_table &&
            c->frame->meanings[at->a->variable->number].value)
            return c->frame->meanings[at->a->variable->number].value;
        return make_load(copy(at->a, c));
    case DEREFERENCE:
        return dereferenced(at, copy(at->a, c));
    case FIELD:
    case ELEMENT:
        return copy_part(c, at);
    case AT:
        return copy_element_of_view(c, at);
    case SEQUENCE:
        copy_statement(c, at->a);
        return copy(at->b, c);
    case ASSIGN:
        return copy_assignment(c, at, true);
    default:
        break;
    }
    if (may_skip(at) && (needs_statements(at->b) || needs_statements(at->c)))
        return copy_branches(c, at);
    if (at->kind == CONVERT && only_qualifies(at))
        return copy(at->a, c);
    return is_inlined(at) ? inline_call(c, at) : with_children(at, copy, c);
}

/* ---- Loops ---- */

static bool is_constant_step(const node *step)
{
    return step && step->kind == ASSIGN && (step->op == ADD || step->op == SUBTRACT) &&
           step->a->kind == VARIABLE && step->type->kind == INTEGER && step->b->kind == CONSTANT &&
           step->b->value.bits - 1 < 1024;
}

/* `declared` are the variables that end with the loop. */
static void copy_loop(copier *c, node *at, variables declared)
{
    const token *where = at->where;
    node *leave = NODE(BREAK, .where = where), *check = at->a ? make_if(make_not(at->a), leave, NULL) : NULL;
    const bool tests_within = at->is_postfix || needs_statements(at->a);
    node *test = at->a && !tests_within ? copy(at->a, c) : NULL;
    nodes body = copied_statements(c, tests_within && !at->is_postfix ? check : NULL);
    append_all(&body, structure_jumps(c->made, copied_statements(c, at->b), CONTINUE));
    const nodes steps = copied_statements(c, at->is_postfix ? check : at->c);
    node *step = steps.count == 1 && is_constant_step(steps.all[0]) ? steps.all[0] : NULL;
    if (!step)
        append_all(&body, steps);
    node *loop = NODE(LOOP, where, .a = test, .b = make_block(where, body), .c = step, .text = at->text,
                      .variable = step && has(declared, step->a->variable) ? step->a->variable : NULL);
    append_all(c->out, structure_jumps(c->made, NODES(loop), BREAK));
}

/* The variable that `for (k = ...; ...)` sets, or NULL. */
static variable *restarted_by(const node *block)
{
    node *first = block->kind == BLOCK && block->list.count == 2 ? block->list.all[0] : NULL;
    const bool restarts = first && block->list.all[1]->kind == LOOP && first->kind == ASSIGN && !first->op &&
                          first->a->kind == VARIABLE && !first->a->variable->address_taken &&
                          !has(contents_of(first->b).mentioned, first->a->variable);
    return restarts ? first->a->variable : NULL;
}

typedef struct {
    const variable *counter;
    int loops;
    bool is_shared;
} counter_uses;

static bool find_sharing(node *at, void *context)
{
    counter_uses *uses = context;
    uses->is_shared |= at->kind == VARIABLE && at->variable == uses->counter && uses->loops == 0;
    if (restarted_by(at) != uses->counter)
        return true;
    uses->is_shared |= uses->loops++ > 0;
    visit_nodes(at->list.all[1], find_sharing, uses);
    --uses->loops;
    return false;
}

/* A counter that is declared further out, but serves only loops that set it first, becomes each loop's own.
 */
static void copy_block(copier *c, node *at)
{
    nodes *outer = c->out, made = {0};
    c->out = &made;
    counter_uses uses = {.counter = restarted_by(at)};
    if (uses.counter)
        visit_nodes(c->frame->function->body, find_sharing, &uses);
    EACH(each, at->list) {
        if (each == at->list.all && uses.counter && !uses.is_shared)
            declare(c, (*each)->where, uses.counter, copy((*each)->b, c));
        else if (*each && (*each)->kind == LOOP && each + 1 == at->list.all + at->list.count)
            copy_loop(c, *each, contents_of_all(made).declared);
        else
            copy_statement(c, *each);
    }
    c->out = outer;
    APPEND(*outer, make_block(at->where, made));
}

/* ---- Statements ---- */

static void copy_discarded(copier *c, node *at)
{
    if (at->kind == ASSIGN) {
        copy_assignment(c, at, false);
    } else if (at->kind == SEQUENCE || at->kind == CONVERT) {
        copy_statement(c, at->a);
        copy_statement(c, at->b);
    } else {
        node *left = copy(at, c);
        if (left && (left->is_impure || left->type->kind == VOID))
            APPEND(*c->out, left);
    }
}

static void copy_jump(copier *c, node *at)
{
    if (at->a)
        APPEND(*c->out, stored_in(c, c->frame->result, at->a));
    if (++c->jumps > MOST_JUMPS)
        give_up(c, at, "so many jumps");
    else
        APPEND(*c->out, NODE(at->kind, .where = at->where));
}

static void copy_statement(copier *c, node *at)
{
    if (!at)
        return;
    node *first, *second;
    switch (at->kind) {
    case BLOCK:
        copy_block(c, at);
        break;
    case DECLARE:
        if (has(contents_of(at->a).mentioned, at->variable))
            give_up(c, at, "a variable in its own initial value");
        declare(c, at->where, at->variable, at->a ? copy(at->a, c) : NULL);
        break;
    case IF:
        first = copy(at->a, c);
        second = make_block(at->where, copied_statements(c, at->b));
        second = make_if(first, second, at->c ? make_block(at->where, copied_statements(c, at->c)) : NULL);
        APPEND(*c->out, second);
        break;
    case LOOP:
        copy_loop(c, at, (variables){0});
        break;
    case BREAK:
    case CONTINUE:
    case RETURN:
        copy_jump(c, at);
        break;
    default:
        copy_discarded(c, at);
    }
}

/* Returns a pointer to a private copy of a short array. A CPU keeps the lanes of each element together. */
static node *copy_elements(copier *c, const parameter *given, nodes *after)
{
    const token *where = given->where;
    node *own =
        make_place(where, add_variable(c->made, NULL, array_of(unqualified(given->type), given->elements)));
    APPEND(*c->out, make_declaration(where, own->variable, NULL));
    for (long k = 0; k < given->elements; ++k) {
        node *element = make_element(own, make_integer(where, &int_type, k));
        node *home = make_dereference(make_binary(ADD, make_read(where, given->variable),
                                                  make_integer(where, &long_type, k * PITH_CHUNK_LANES_)));
        APPEND(*c->out, make_assignment(element, NO_OPERATOR, make_load(home)));
        APPEND(*after, make_assignment(home, NO_OPERATOR, make_load(element)));
    }
    own->variable->is_changed = true;
    return NODE(ADDRESS, where, pointer_to(own->type->of, own->place), .a = own);
}

/* A reducer of one value, or of a few, is worked on in a variable. */
function *inline_helpers(const kernel *of, bool on_gpu, obstacle *met)
{
    const function *body = of->body;
    const token *where = of->where;
    if (body->body->weight > MOST_NODES || body->body->depth > DEEPEST)
        *met = (obstacle){where, "so long a body"};
    visit_nodes(body->body, find_obstacle, met);
    if (met->why)
        return NULL;

    nodes statements = {0}, after = {0};
    frame own = {body, allocate(body->all.count + 1, sizeof(meaning)), NULL};
    copier c = {derived_function(body, "flat", statements), &own, &statements, .met = met};
    EACH(each, body->parameters)
        own.meanings[(*each)->number].place = make_place(where, *each);
    EACH(each, of->parameters) {
        if (!on_gpu && has_lanes_by_element(each))
            own.meanings[each->variable->number] = (meaning){.value = copy_elements(&c, each, &after)};
        if (each->role != PITH_ROLE_REDUCER_ || each->elements || each->variable->address_taken)
            continue;
        node *home = make_dereference(make_read(where, each->variable)),
             *value = set_aside(&c, make_load(home));
        value->variable->is_changed = true;
        own.meanings[each->variable->number] =
            (meaning){.value = NODE(ADDRESS, where, pointer_to(value->type, value->place), .a = value)};
        APPEND(after, make_assignment(home, NO_OPERATOR, make_load(value)));
    }
    append_all(&statements, structure_jumps(c.made, copied_statements(&c, body->body), RETURN));
    append_all(&statements, after);
    c.made->body = make_block(body->body->where, statements);
    return met->why ? NULL : c.made;
}
