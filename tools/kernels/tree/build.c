#include "tree/build.h"

#include <math.h>

nodes list_of(node *const *items, size_t count)
{
    nodes made = {0};
    for (size_t k = 0; k < count; ++k)
        if (items[k])
            APPEND(made, items[k]);
    return made;
}

void append_all(nodes *to, nodes more)
{
    EACH(each, more)
        APPEND(*to, *each);
}

/* ---- Functions ---- */

function *derived_function(const function *from, const char *role, nodes statements)
{
    function *made =
        NEW(function, from->name, from->result, .role = role, .takes_context = from->takes_context);
    EACH(each, from->parameters)
        APPEND(made->parameters, *each);
    EACH(each, from->all)
        APPEND(made->all, *each);
    made->body = make_block(from->body->where, statements);
    return made;
}

variable *add_variable(function *to, const token *name, const type *of)
{
    variable *made = NEW(variable, name, of, .number = (int)to->all.count, .is_added = true);
    APPEND(to->all, made);
    return made;
}

variable *add_parameter_to(function *to, const type *of)
{
    variable *made = add_variable(to, NULL, of);
    APPEND(to->parameters, made);
    return made;
}

/* ---- Expressions ---- */

node *make_integer(const token *where, const type *of, int64_t value)
{
    return NODE(CONSTANT, where, of,
                .value = converted_scalar((scalar){.bits = (uint64_t)value}, &long_type, of));
}

node *make_place(const token *where, variable *of)
{
    return NODE(VARIABLE, where, of->type, new_region(IN_VARIABLES, 0), .variable = of);
}

node *make_load(node *place)
{
    return NODE(LOAD, place->where, unqualified(place->type), .a = place);
}

node *make_read(const token *where, variable *of)
{
    return make_load(make_place(where, of));
}

node *make_element(node *array, node *index)
{
    return NODE(ELEMENT, array->where, array->type->of, array->place, array, .b = index);
}

node *make_field(node *whole, const field *part)
{
    return NODE(FIELD, whole->where, part->type, whole->place, whole, .field = part);
}

node *make_dereference(node *pointer)
{
    return NODE(DEREFERENCE, pointer->where, pointer->type->of, pointer->type->region, .a = pointer);
}

node *make_cast(node *value, const type *to)
{
    if (are_compatible(value->type, to))
        return value;
    if (value->kind == CONSTANT && is_number(value->type) && is_number(to))
        return NODE(CONSTANT, value->where, to, .value = converted_scalar(value->value, value->type, to));
    return NODE(CONVERT, value->where, to, .a = value);
}

node *make_binary(operation op, node *a, node *b)
{
    return NODE(BINARY, a->where, op >= LESS ? &int_type : a->type, .a = a, .b = b, .op = op);
}

node *make_not(node *a)
{
    return NODE(UNARY, a->where, &int_type, .a = a, .op = NOT);
}

node *make_choice(node *test, node *a, node *b)
{
    return NODE(CHOICE, test->where, a->type, .a = test, .b = a, .c = b);
}

node *make_intrinsic(const token *where, const char *name, const type *result, nodes arguments)
{
    return NODE(INTRINSIC, where, result, .list = arguments, .text = name);
}

/* ---- Statements ---- */

node *make_assignment(node *place, operation op, node *value)
{
    return NODE(ASSIGN, place->where, unqualified(place->type), .a = place, .b = value, .op = op);
}

node *make_declaration(const token *where, variable *of, node *value)
{
    return NODE(DECLARE, where, .a = value, .variable = of);
}

node *make_block(const token *where, nodes statements)
{
    return NODE(BLOCK, where, .list = statements);
}

node *make_if(node *test, node *then, node *otherwise)
{
    return NODE(IF, test->where, .a = test, .b = then, .c = otherwise);
}

node *make_counted_loop(variable *counter, node *end, node *body, const char *hint)
{
    const token *where = body->where;
    node *loop =
        NODE(LOOP, where, .a = make_binary(LESS, make_read(where, counter), end), .b = body,
             .c = make_assignment(make_place(where, counter), ADD, make_integer(where, counter->type, 1)),
             .text = hint, .variable = counter);
    return make_block(where,
                      NODES(make_declaration(where, counter, make_integer(where, counter->type, 0)), loop));
}

/* ---- Rewriting ---- */

node *remade(const node *like, node *a, node *b, node *c)
{
    node *made = memcpy(allocate(1, sizeof *like), like, sizeof *like);
    made->a = a;
    made->b = b;
    made->c = c;
    made->depth = 0;
    made->is_impure &= like->kind == CALL || like->kind == INTRINSIC;
    if (like->place && a)
        made->place = like->kind == FIELD || like->kind == ELEMENT ? a->place : a->type->region;
    return finished(made);
}

node *with_children(node *like, node *(*change)(node *, void *context), void *context)
{
    node shell = *like, *a = like->a ? change(like->a, context) : NULL;
    bool differs = a != like->a;
    shell.list = (nodes){0};
    EACH(each, like->list) {
        node *item = *each ? change(*each, context) : NULL;
        differs |= item != *each;
        if (item || like->kind != BLOCK)
            APPEND(shell.list, item);
    }
    node *b = like->b ? change(like->b, context) : NULL, *c = like->c ? change(like->c, context) : NULL;
    return differs || b != like->b || c != like->c ? remade(&shell, a, b, c) : like;
}

typedef struct {
    const node *part;
    node *by;
} replacement;

static node *replace(node *at, void *context)
{
    const replacement *wanted = context;
    return is_same_tree(at, wanted->part) ? wanted->by : with_children(at, replace, context);
}

node *replaced(node *root, const node *part, node *by)
{
    return replace(root, &(replacement){part, by});
}

static bool is_same_scalar(scalar a, scalar b, const type *of)
{
    return of->kind == REAL ? a.real == b.real && !signbit(a.real) == !signbit(b.real) : a.bits == b.bits;
}

typedef struct {
    const variable *from;
    variable *to;
} renaming;

static node *rename_in(node *at, void *context)
{
    const renaming *r = context;
    node *made = with_children(at, rename_in, context);
    if (at->variable != r->from)
        return made;
    made = remade(made, made->a, made->b, made->c);
    made->variable = r->to;
    return made;
}

node *renamed(node *root, const variable *from, variable *to)
{
    return rename_in(root, &(renaming){from, to});
}

bool is_same_tree(const node *a, const node *b)
{
    if (!a || !b || a == b)
        return a == b;
    bool same = a->kind == b->kind && a->weight == b->weight && a->op == b->op &&
                a->variable == b->variable && a->function == b->function && a->list.count == b->list.count &&
                a->type && b->type && are_compatible(a->type, b->type) && a->kind != TEXT;
    if (same && a->kind == CONSTANT)
        return is_same_scalar(a->value, b->value, a->type);
    if (same && a->kind == FIELD)
        same = a->field->offset == b->field->offset && a->field->name == b->field->name;
    if (same && a->kind == INTRINSIC)
        same = strcmp(a->text, b->text) == 0;
    for (size_t k = 0; same && k < a->list.count; ++k)
        same = is_same_tree(a->list.all[k], b->list.all[k]);
    return same && is_same_tree(a->a, b->a) && is_same_tree(a->b, b->b) && is_same_tree(a->c, b->c);
}
