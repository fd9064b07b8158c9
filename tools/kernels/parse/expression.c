/* The grammar of expressions. typing.c gives them their meaning. */
#include "parse/parser.h"

static node *read_cast(void);

node *read_unevaluated(node *(*read)(void))
{
    function unused = {.result = &void_type}, *outer = parser.function;
    const bool was_unevaluated = parser.is_unevaluated;
    parser.is_unevaluated = true;
    parser.function = outer ? &unused : NULL;
    node *found = read();
    parser.function = outer;
    parser.is_unevaluated = was_unevaluated;
    return found;
}

int64_t read_integer_constant(const char *what)
{
    const node *read = value_of(read_conditional());
    if (read->kind != CONSTANT || !is_integer(read->type))
        reject(read->where, "%s needs an integer constant", what);
    return (int64_t)read->value.bits;
}

static node *read_generic_selection(const token *where)
{
    const token *opening = expect("("), *chosen = NULL, *otherwise = NULL;
    const type *given = read_unevaluated(read_assignment)->type;
    given = given->kind == ARRAY ? pointer_to(given->of, NULL) : given;
    while (take(",")) {
        const type *tried = take("default") ? NULL : read_type_name();
        expect(":");
        otherwise = tried ? otherwise : parser.at;
        chosen = tried && are_compatible(tried, given) && !tried->is_const && !tried->is_volatile ? parser.at
                                                                                                  : chosen;
        parser.at = next_item(&(span){parser.at, opening->partner}).end;
    }
    expect(")");
    if (!chosen && !otherwise)
        reject(where, "this _Generic has no case for its operand's type");
    parser.at = chosen ? chosen : otherwise;
    node *read = read_assignment();
    parser.at = skip(opening);
    return read;
}

static long offset_within(const node *place)
{
    if (place->kind == FIELD)
        return offset_within(place->a) + place->field->offset;
    if (place->kind == ELEMENT && place->b->kind != CONSTANT)
        reject(place->where, "offsetof needs constant subscripts");
    return place->kind == ELEMENT
               ? offset_within(place->a) + (long)(place->b->value.bits % MAX_BYTES) * size_of(place->type)
               : 0;
}

static node *read_offsetof(const token *where)
{
    expect("(");
    node *place = place_of(where, NEW(variable, .type = read_type_name()));
    expect(",");
    for (place = member(place, expect_name()); !take(")");) {
        if (take(".")) {
            place = member(place, expect_name());
        } else {
            expect("[");
            place = subscript(where, place, read_expression());
            expect("]");
        }
    }
    return constant_of(where, &size_type, (uint64_t)offset_within(place));
}

static node *read_name(void)
{
    const token *name = parser.at++;
    const binding *meaning = look_up(name->symbol);
    if (meaning && meaning->variable)
        return place_of(name, meaning->variable);
    if (meaning && meaning->constant)
        return constant_of(name, meaning->constant->type, meaning->constant->value.bits);
    if (is(name, "_Generic"))
        return read_generic_selection(name);
    if (is(name, "__builtin_offsetof"))
        return read_offsetof(name);
    if (!meaning && is_one_of(name, "true false nullptr"))
        return constant_of(name, is(name, "nullptr") ? &int_type : &bool_type, is(name, "true"));
    if (meaning && meaning->type)
        reject(name, "expected an expression before the type '%s'", text_of(name));
    if (is(parser.at, "("))
        return read_call(name);
    if (meaning)
        reject(name, "kernels cannot use function pointers: call '%s' by its name", text_of(name));
    reject_unknown(name, false);
}

static node *read_primary(void)
{
    const token *first = parser.at;
    if (first->kind == NUMBER || first->kind == CHARACTER || first->kind == STRING)
        return read_literal();
    if (first->kind == WORD)
        return read_name();
    if (!take("("))
        reject(first, "expected an expression before '%s'", text_of(first));
    for (const token *at = first; is(first + 1, "{") && at < first->partner; ++at)
        if (is(at, "__assert_fail"))
            reject_unknown(at, true);
    if (is(first + 1, "{"))
        reject(first, "kernels cannot use statement expressions: write a helper");
    node *inner = read_expression();
    expect(")");
    return inner;
}

static node *read_postfixes(node *operand)
{
    for (const token *at = parser.at;; at = parser.at) {
        if (take("[")) {
            operand = subscript(at, operand, read_expression());
            expect("]");
        } else if (take(".")) {
            operand = member(operand, expect_name());
        } else if (take("->")) {
            operand = dereference(at, operand);
            operand = member(operand, expect_name());
        } else if (take("++") || take("--")) {
            operand = postfix_step(at, is(at, "++") ? ADD : SUBTRACT, operand);
        } else if (is(at, "(") && operand->kind == VARIABLE && operand->type->kind == POINTER) {
            reject(at, "an element of a view is %s[i], or with RANK(2) PITH_AT(%s, i, j)",
                   text_of(operand->where), text_of(operand->where));
        } else {
            return operand;
        }
    }
}

static node *read_compound_literal(const token *where, const type *of)
{
    node *value = read_initialiser(&of);
    if (of->kind != ARRAY)
        return read_postfixes(value);
    record *wrapper = NEW(record, .tag = NULL); /* since C assigns a struct, but no array */
    wrapper->origin = wrapper;
    const token *name = NEW(token, WORD, intern("elements"), where->file, .line = where->line);
    add_field(wrapper, (field){name, of, .alignment = natural_alignment(of)});
    complete_record(wrapper, 1);
    node *whole = NEW(node, AGGREGATE, where, .type = NEW(type, RECORD, .record = wrapper));
    APPEND(whole->list, value);
    return read_postfixes(member(materialised(finished(whole)), name));
}

static node *read_measure(const token *where)
{
    const type *of = NULL;
    const node *measured = NULL;
    if (is(parser.at, "(") && begins_type(parser.at + 1) && !is(skip(parser.at), "{")) {
        ++parser.at;
        of = read_type_name();
        expect(")");
    } else {
        measured = read_unevaluated(read_cast);
        of = measured->type;
    }
    if (refusal_of(of) || size_of(of) < 0)
        reject(where, "%s", refusal_of(of) ? refusal_of(of) : "the size of this type is not known");
    const int alignment = measured && measured->kind == FIELD ? measured->field->alignment : alignment_of(of);
    return constant_of(where, &size_type, (uint64_t)(is(where, "sizeof") ? size_of(of) : alignment));
}

static node *read_prefixed(void)
{
    const token *at = parser.at++;
    if (is(at, "(") && begins_type(parser.at)) {
        const type *to = read_type_name();
        expect(")");
        return is(parser.at, "{") ? read_compound_literal(at, to) : cast(read_cast(), to);
    }
    if (is_one_of(at, "sizeof _Alignof alignof __alignof __alignof__"))
        return read_measure(at);
    if (is_one_of(at, "++ --"))
        return assignment(at, is(at, "++") ? ADD : SUBTRACT, read_cast(), constant_of(at, &int_type, 1));
    if (is_one_of(at, "+ - ~ !"))
        return unary(at,
                     is(at, "+")   ? NO_OPERATOR
                     : is(at, "-") ? NEGATE
                     : is(at, "~") ? COMPLEMENT
                                   : NOT,
                     read_cast());
    if (is(at, "*"))
        return dereference(at, read_cast());
    if (is(at, "&"))
        return address_of(at, read_cast());
    if (is(at, "__extension__"))
        return read_cast();
    parser.at = at;
    return read_postfixes(read_primary());
}

static node *read_cast(void)
{
    if (parser.at->kind == BOUNDARY)
        expect_name();
    descend();
    node *read = read_prefixed();
    ascend();
    return read;
}

/* The operator that `at` spells, with `ending` after it. */
static operation operator_at(const token *at, operation last, const char *ending)
{
    for (operation op = MULTIPLY; at->kind == PUNCTUATION && op <= last; ++op)
        if (starts_with(text_of(at), operators[op].spelling) &&
            strcmp(text_of(at) + strlen(operators[op].spelling), ending) == 0)
            return op;
    return NO_OPERATOR;
}

static node *read_binary(int lowest)
{
    node *left = read_cast();
    for (operation op; (op = operator_at(parser.at, OR, "")) && operators[op].precedence >= lowest;) {
        const token *where = parser.at++;
        left = binary(where, op, left, read_binary(operators[op].precedence + 1));
    }
    return left;
}

node *read_conditional(void)
{
    node *test = read_binary(0);
    const token *where = parser.at;
    if (!take("?"))
        return test;
    descend();
    node *first = read_expression();
    expect(":");
    node *made = choice(where, test, first, read_conditional());
    ascend();
    return made;
}

node *read_assignment(void)
{
    node *left = read_conditional();
    const token *where = parser.at;
    const operation op = operator_at(where, BIT_OR, "=");
    if (!op && !is(where, "="))
        return left;
    ++parser.at;
    descend();
    node *made = assignment(where, op, left, read_assignment());
    ascend();
    return made;
}

node *read_expression(void)
{
    node *read = read_assignment();
    while (take(","))
        read = sequence(read, read_assignment());
    return read;
}
