/* C's rules for the types of expressions, made explicit in the tree. */
#include "parse/parser.h"

node *constant_of(const token *where, const type *of, uint64_t bits)
{
    return NODE(CONSTANT, where, of, .value = {.bits = bits});
}

node *place_of(const token *where, variable *of)
{
    if (of->refusal && !parser.is_unevaluated)
        reject(where, "a kernel uses '%s' of line %d, but %s", text_of(of->name), of->name->line,
               of->refusal);
    if (of->is_table && !of->initial && !parser.is_unevaluated)
        reject(where, "%s",
               refusal_of(of->type) ? refusal_of(of->type) : "a constant's value cannot use the constant");
    return NODE(VARIABLE, where, of->type, new_region(of->is_table ? IN_TABLES : IN_VARIABLES, 0),
                .variable = of);
}

/* The variable that a place or a pointer is reached from, or NULL. */
static const variable *root_of(const node *part)
{
    while (part->kind != VARIABLE && part->a && part->kind != CHOICE)
        part = part->a;
    return part->kind == VARIABLE ? part->variable : NULL;
}

static _Noreturn void reject_operands(const token *where, const node *a, const node *b)
{
    const variable *root = a->type->kind == POINTER        ? root_of(a)
                           : b && b->type->kind == POINTER ? root_of(b)
                                                           : NULL;
    const char *refusal = refusal_of(a->type) ? refusal_of(a->type) : b ? refusal_of(b->type) : NULL;
    if (refusal)
        reject(where, "%s", refusal);
    if (is_own_struct(a->type, "pith_cf") || (b && is_own_struct(b->type, "pith_cf")))
        reject(where, "'%s' does not take complex numbers; use pith_add, pith_mul and their kin",
               text_of(where));
    reject(where, "invalid operands of '%s'%s", text_of(where),
           root && root->name ? formatted("; '%s' is a pointer to its values", text_of(root->name)) : "");
}

/* ---- Places ---- */

static node *temporary_for(node *operand)
{
    if (!parser.function)
        reject(operand->where, "a constant is needed here");
    return place_of(operand->where, declare_variable(NULL, with_new_regions(unqualified(operand->type))));
}

node *materialised(node *operand)
{
    node *kept = temporary_for(operand);
    const token *where = operand->where;
    return dereference(where,
                       sequence(assignment(where, NO_OPERATOR, kept, operand), address_of(where, kept)));
}

/* The same part of a copy of the struct that a call, say, has given. */
static node *as_place(node *part)
{
    if (part->place)
        return part;
    if (part->kind != FIELD && part->kind != ELEMENT)
        return materialised(part);
    node *whole = as_place(part->a);
    const field *own = part->kind == FIELD ? whole->type->record->fields.all +
                                                 (part->field - part->a->type->record->fields.all)
                                           : NULL;
    return NODE(part->kind, part->where, own ? own->type : whole->type->of, whole->place, whole, part->b,
                .field = own);
}

static node *take_address(const token *where, node *place, bool of_first_element)
{
    place = as_place(place);
    const type *target = of_first_element ? place->type->of : place->type;
    for (const node *part = place; (part->kind == FIELD || part->kind == ELEMENT) && !parser.is_unevaluated;
         part = part->a)
        if (part->kind == FIELD && part->field->alignment < natural_alignment(target))
            reject(where, "a GPU cannot use a pointer to a field of a packed struct; copy the field, or "
                          "index it in place");
    if (variable_of(place))
        variable_of(place)->address_taken = true;
    if (place->kind == DEREFERENCE && !of_first_element)
        return place->a;
    return NODE(ADDRESS, where, pointer_to(target, place->place), .a = place);
}

node *address_of(const token *where, node *place)
{
    return take_address(where, place, false);
}

node *value_of(node *operand)
{
    if (operand->type->kind == ARRAY)
        return take_address(operand->where, operand, true);
    if (!operand->place)
        return operand;
    const node *known = operand->kind == VARIABLE ? operand->variable->initial : NULL;
    if (known && known->kind == CONSTANT && is_number(known->type))
        return NODE(CONSTANT, operand->where, unqualified(operand->type), .value = known->value);
    if (size_of(operand->type) < 0)
        reject(operand->where, "%s",
               refusal_of(operand->type) ? refusal_of(operand->type) : "the size of this type is not known");
    return NODE(LOAD, operand->where, unqualified(operand->type), .a = operand);
}

node *dereference(const token *where, node *pointer)
{
    pointer = value_of(pointer);
    if (pointer->type->kind != POINTER)
        reject(where, "the operand of '%s' is not a pointer", text_of(where));
    return NODE(DEREFERENCE, where, pointer->type->of, pointer->type->region, .a = pointer);
}

node *subscript(const token *where, node *a, node *b)
{
    if (a->type->kind == ARRAY && is_own_struct(a->type->of, "pith_axis_") && b->kind == CONSTANT &&
        b->value.bits >= (uint64_t)a->type->length)
        reject(where, "PITH_EXTENT counts the dimensions of a view with RANK(%ld) from 0 to %ld",
               a->type->length, a->type->length - 1);
    if (a->type->kind == ARRAY && a->kind != TEXT && is_integer(b->type))
        return NODE(ELEMENT, where, a->type->of, a->place, a, .b = unary(where, NO_OPERATOR, b));
    if (is_number(a->type) && is_number(b->type)) {
        const variable *root = a->kind == DEREFERENCE ? root_of(a) : NULL;
        const char *name = root && root->name ? text_of(root->name) : "a";
        reject(where,
               "a number cannot be subscripted; an element of a view is %s[i], or with RANK(2) PITH_AT(%s, "
               "i, j)",
               name, name);
    }
    return dereference(where, binary(where, ADD, a, b));
}

static node *find_member(node *of, const symbol *name)
{
    EACH(each, of->type->record->fields) {
        if (each->name && each->name->symbol != name)
            continue;
        node *part =
            NODE(FIELD, of->where, qualified_like(each->type, of->type), of->place, of, .field = each);
        if (each->name || (part = find_member(part, name)))
            return part;
    }
    return NULL;
}

node *member(node *of, const token *name)
{
    if (refusal_of(of->type))
        reject(name, "%s", refusal_of(of->type));
    node *found = of->type->kind == RECORD ? find_member(of, name->symbol) : NULL;
    if (!found && strstr(text_of(name), "_layout_"))
        reject_unknown(name, false);
    if (!found)
        reject(name, "what stands before '%s' has no such field", text_of(name));
    return found;
}

/* ---- Conversions ---- */

static bool is_null(const node *value)
{
    return value->kind == CONSTANT && value->type->kind != REAL && value->value.bits == 0;
}

static bool find_address(node *part, void *context)
{
    region **found = context;
    if (part->kind == CONVERT && part->a->type->kind == POINTER && part->a->kind != CONSTANT)
        *found = part->a->type->region;
    if (part->kind == VARIABLE && part->variable->held)
        *found = part->variable->held;
    return !*found;
}

/* What the address in an integer points into, if that can be seen. */
static region *address_in(node *integer)
{
    region *found = NULL;
    visit_nodes(integer, find_address, &found);
    return found;
}

void note_address(variable *holder, node *value)
{
    if (holder->type->kind == INTEGER && holder->type->bytes == 8 && address_in(value))
        holder->held = address_in(value);
}

node *cast(node *operand, const type *to)
{
    const token *where = operand->where;
    if (to->kind == VOID)
        return NODE(CONVERT, where, to, .a = operand->type->kind == VOID ? operand : value_of(operand));
    operand = value_of(operand);
    const type *from = operand->type;
    to = unqualified(to);
    if (to->kind == RECORD && are_compatible(from, to)) {
        flow(from, to, where);
        return operand;
    }
    if (is_null(operand) && to->kind == POINTER)
        return constant_of(where, to, 0);
    if (from->kind == POINTER && to->kind == BOOLEAN)
        return cast(truth_of(operand), to);
    if (to->kind == POINTER && from->kind == POINTER) {
        flow(from, to, where);
    } else if (to->kind == POINTER && is_integer(from)) {
        if (!address_in(operand))
            reject(where, "a GPU must know what this pointer points into; add an offset to a pointer, in "
                          "place of the cast");
        link_regions(address_in(operand), to->region, where);
    } else if (!(is_number(from) && is_number(to)) && !(from->kind == POINTER && is_integer(to))) {
        reject(where, "%s",
               refusal_of(from)        ? refusal_of(from)
               : refusal_of(to)        ? refusal_of(to)
               : from->kind == POINTER ? "a number is needed here, not a pointer; index it, as in x[i]"
                                       : "this value cannot be converted to the type that is needed");
    } else if (operand->kind == CONSTANT) {
        return NODE(CONSTANT, where, to, .value = converted_scalar(operand->value, from, to));
    } else if (are_compatible(from, to)) {
        return operand;
    }
    return NODE(CONVERT, where, to, .a = operand);
}

node *converted(node *operand, const type *to)
{
    operand = value_of(operand);
    if (to->kind == INTEGER && operand->type->kind == POINTER)
        reject(operand->where, "a number is needed here, not a pointer; index it, as in x[i]");
    if (to->kind == POINTER && is_number(operand->type) && !is_null(operand))
        reject(operand->where, "a pointer is needed here, not a number; take an address, as in &x[i]");
    return cast(operand, to);
}

node *truth_of(node *operand)
{
    operand = value_of(operand);
    return is_integer(operand->type)
               ? operand
               : binary(operand->where, UNEQUAL, operand, constant_of(operand->where, &int_type, 0));
}

/* ---- The order of evaluation, which C leaves open and devices would choose differently ---- */

static node *set_aside(node **operand, node *before)
{
    node *kept = temporary_for(*operand), *stored = assignment(kept->where, NO_OPERATOR, kept, *operand);
    *operand = value_of(kept);
    return before ? sequence(before, stored) : stored;
}

static bool is_settled(const node *operand)
{
    const variable *read = operand->kind == LOAD || operand->kind == ADDRESS ? operand->a->variable : NULL;
    return operand->kind == CONSTANT || operand->kind == TEXT ||
           (read && (read->type->is_const || !read->name || operand->kind == ADDRESS));
}

node *in_order(node *call)
{
    size_t unsettled = 0;
    bool matters = false;
    EACH(each, call->list) {
        unsettled += !is_settled(*each);
        matters |= (*each)->is_impure;
    }
    node *before = NULL;
    EACH(each, call->list)
        if (matters && !is_settled(*each) && --unsettled > 0)
            before = set_aside(each, before);
    return before ? sequence(before, finished(call)) : finished(call);
}

node *sequence(node *first, node *then)
{
    first = first->type->kind == VOID ? first : value_of(first);
    then = then->type->kind == VOID ? then : value_of(then);
    return NODE(SEQUENCE, first->where, then->type, .a = first, .b = then);
}

/* ---- Operators ---- */

static bool wraps(operation op, const type *in)
{
    return dialect.signed_wraps && in->kind == INTEGER && !in->is_unsigned &&
           (op == ADD || op == SUBTRACT || op == MULTIPLY || op == NEGATE);
}

node *unary(const token *where, operation op, node *operand)
{
    operand = op == NOT ? truth_of(operand) : value_of(operand);
    if (!is_number(operand->type) || (op == COMPLEMENT && !is_integer(operand->type)))
        reject_operands(where, operand, NULL);
    const type *in = promoted(operand->type), *result = op == NOT ? &int_type : in;
    operand = cast(operand, in);
    scalar folded;
    if (op && operand->kind == CONSTANT && operate(op, in, operand->value, operand->value, &folded))
        return NODE(CONSTANT, where, result, .value = folded);
    if (wraps(op, in))
        return cast(unary(where, op, cast(operand, integer_type(in->bytes, true))), in);
    return op ? NODE(UNARY, where, result, .a = operand, .op = op) : operand;
}

static node *logical(const token *where, operation op, node *a, node *b)
{
    a = truth_of(a);
    b = truth_of(b);
    if (a->kind != CONSTANT)
        return NODE(BINARY, where, &int_type, .a = a, .b = b, .op = op);
    return (a->value.bits != 0) == (op == OR) ? constant_of(where, &int_type, op == OR)
                                              : cast(cast(b, &bool_type), &int_type);
}

static node *on_pointers(const token *where, operation op, node *a, node *b)
{
    if (a->type->kind != POINTER && (op == ADD || op == EQUAL || op == UNEQUAL))
        return on_pointers(where, op, b, a);
    if (a->type->kind != POINTER || !(op == ADD || op == SUBTRACT || is_comparison(op)) ||
        !(is_integer(b->type) || b->type->kind == POINTER))
        reject_operands(where, a, b);
    if (!is_comparison(op) && size_of(a->type->of) < 0)
        reject(where, "arithmetic needs a pointer to a type of known size");
    if (!is_comparison(op) && is_integer(b->type))
        return NODE(BINARY, where, a->type, .a = a, .b = unary(where, NO_OPERATOR, b), .op = op);
    if (op == ADD || (is_integer(b->type) && !is_null(b)))
        reject_operands(where, a, b);
    if (b->kind != CONSTANT)
        share_space(a->type->region, b->type->region, where);
    b = b->kind == CONSTANT ? constant_of(where, a->type, 0)
                            : NODE(CONVERT, where, pointer_to(a->type->of, b->type->region), .a = b);
    return NODE(BINARY, where, op == SUBTRACT ? &long_type : &int_type, .a = a, .b = b, .op = op);
}

/* The type in which `op` works on two numbers. */
static const type *working_type(const token *where, operation op, const node *a, const node *b)
{
    const bool needs_integers = op == REMAINDER || (op >= SHIFT_LEFT && op <= BIT_OR);
    if (!is_number(a->type) || !is_number(b->type) ||
        (needs_integers && !(is_integer(a->type) && is_integer(b->type))))
        reject_operands(where, a, b);
    return op == SHIFT_LEFT || op == SHIFT_RIGHT ? promoted(a->type) : common_type(a->type, b->type);
}

static node *right_operand(operation op, node *b, const type *in)
{
    b = cast(b, op == SHIFT_LEFT || op == SHIFT_RIGHT ? promoted(b->type) : in);
    return wraps(op, in) ? cast(b, integer_type(in->bytes, true)) : b;
}

node *binary(const token *where, operation op, node *a, node *b)
{
    if (op == AND || op == OR)
        return logical(where, op, a, b);
    a = value_of(a);
    b = value_of(b);
    if ((a->is_impure || b->is_impure) && !is_settled(a) && !is_settled(b)) {
        node *before = set_aside(&a, NULL);
        return sequence(before, binary(where, op, a, b));
    }
    if (a->type->kind == POINTER || b->type->kind == POINTER)
        return on_pointers(where, op, a, b);
    const type *in = working_type(where, op, a, b), *result = is_comparison(op) ? &int_type : in;
    a = cast(a, in);
    b = right_operand(op, b, in);
    scalar folded;
    if (a->kind == CONSTANT && b->kind == CONSTANT && operate(op, in, a->value, b->value, &folded))
        return NODE(CONSTANT, where, result, .value = folded);
    if (wraps(op, in))
        return cast(NODE(BINARY, where, b->type, .a = cast(a, b->type), .b = b, .op = op), in);
    return NODE(BINARY, where, result, .a = a, .b = b, .op = op);
}

node *choice(const token *where, node *test, node *a, node *b)
{
    test = truth_of(test);
    const bool is_void = a->type->kind == VOID || b->type->kind == VOID;
    a = is_void ? cast(a, &void_type) : value_of(a);
    b = is_void ? cast(b, &void_type) : value_of(b);
    const bool second_decides =
        b->type->kind == POINTER && !is_null(b) && (is_null(a) || b->type->of->kind == VOID);
    const type *both = is_number(a->type) && is_number(b->type)
                           ? common_type(a->type, b->type)
                           : with_new_regions(second_decides || is_integer(a->type) ? b->type : a->type);
    if (test->kind == CONSTANT)
        return cast(test->value.bits ? a : b, both);
    a = is_void ? a : converted(a, both);
    return NODE(CHOICE, where, both, .a = test, .b = a, .c = is_void ? b : converted(b, both));
}

/* ---- Assignment ---- */

void require_writable(node *place)
{
    const variable *root = root_of(place);
    const char *name = root && root->name ? text_of(root->name) : "this";
    if (!place->place || place->type->kind == ARRAY || size_of(place->type) < 0)
        reject(place->where, "%s",
               refusal_of(place->type) ? refusal_of(place->type) : "this cannot be assigned to");
    if (place->type->is_const && root && root->advice &&
        (place->kind == VARIABLE) == (root->type->kind == POINTER) && !strstr(root->advice, "reducer"))
        reject(place->where, "'%s' is a constant pointer; change a local copy", name);
    if (place->type->is_const)
        reject(place->where, "%s",
               root && root->advice ? root->advice : formatted("'%s' is read-only here", name));
    if (parser.function && !variable_of(place))
        parser.function->is_impure = true;
}

node *assignment(const token *where, operation op, node *place, node *operand)
{
    if (!place->place && (place->kind == AGGREGATE || place->kind == FIELD))
        place = as_place(place);
    require_writable(place);
    operand = value_of(operand);
    const type *of = unqualified(place->type);
    node *before = NULL;
    if ((operand->is_impure || place->is_impure) && !is_settled(operand) && (op || place->kind != VARIABLE))
        before = set_aside(&operand, NULL);
    if (place->kind == VARIABLE)
        note_address(place->variable, operand);

    if (!op)
        operand = converted(operand, of);
    else if (of->kind == POINTER && (op == ADD || op == SUBTRACT) && is_integer(operand->type) &&
             size_of(of->of) > 0)
        operand = unary(where, NO_OPERATOR, operand);
    else
        operand = right_operand(op, operand, working_type(where, op, place, operand));
    node *made = NODE(ASSIGN, where, of, .a = place, .b = operand, .op = op);
    return before ? sequence(before, made) : made;
}

node *postfix_step(const token *where, operation op, node *place)
{
    node *one = constant_of(where, &int_type, 1), *made = assignment(where, op, place, one);
    if (made->type->kind != BOOLEAN && !wraps(op, made->type)) {
        made->is_postfix = true;
        return made;
    }
    /* C++ has no ++ for a bool, and none that wraps. */
    node *pointer = address_of(where, place), *before = set_aside(&pointer, NULL);
    node *old = value_of(dereference(where, pointer));
    before = set_aside(&old, before);
    return sequence(sequence(before, assignment(where, op, dereference(where, pointer), one)), old);
}
