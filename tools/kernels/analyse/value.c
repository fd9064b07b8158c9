#include "analyse/value.h"

enum { MAX_PARTS = 64 };

value argument_value(const type *of, int parameter_number, long offset)
{
    if (is_integer(of)) {
        const polynomial *read = of_atom((atom){ARGUMENT, parameter_number, offset, .type = of});
        return (value){.number = of->is_unsigned && of->bytes == 8 ? wrapping(read) : read};
    }
    const long count = of->kind == ARRAY                             ? of->length
                       : of->kind == RECORD && !of->record->is_union ? (long)of->record->fields.count
                                                                     : 0;
    if (count == 0 || count > MAX_PARTS)
        return (value){0};
    value *parts = allocate((size_t)count, sizeof *parts);
    for (long k = 0; k < count; ++k) {
        const field *each = of->kind == RECORD ? &of->record->fields.all[k] : NULL;
        parts[k] = argument_value(each ? each->type : of->of, parameter_number,
                                  offset + (each ? each->offset : k * size_of(of->of)));
    }
    return (value){.parts = parts, .part_count = count};
}

value layout_value(const kernel *in, const parameter *view)
{
    value *axes = allocate((size_t)view->rank, sizeof *axes);
    for (int d = 0; d < view->rank; ++d)
        axes[d] = (value){
            .parts = NEW(value, .number = of_atom((atom){EXTENT, number_of(in, view), .position = d})),
            .part_count = 1};
    return (value){.parts = NEW(value, .parts = axes, .part_count = view->rank), .part_count = 1};
}

value part_of(value whole, long k)
{
    return k >= 0 && k < whole.part_count ? whole.parts[k] : (value){.reducers = whole.reducers};
}

value either(value a, value b)
{
    const bool same_number =
        a.number == b.number || (is_same(a.number, b.number) && a.number->may_wrap == b.number->may_wrap);
    value common = {same_number ? a.number : NULL,          a.address == b.address ? a.address : NULL,
                    a.target == b.target ? a.target : NULL, a.parts,
                    a.parts == b.parts ? a.part_count : 0,  .reducers = a.reducers | b.reducers};
    if (!common.address && a.address && b.address && a.address->of == b.address->of)
        common.address = NEW(location, .of = a.address->of);
    for (int truth = 0; truth < 2; ++truth) {
        common.when[truth] = a.when[truth];
        common.known[truth] = a.known[truth] && b.known[truth] && a.when[truth] == b.when[truth];
    }
    return common;
}

const location *moved(const location *from, const polynomial *bytes)
{
    if (!from)
        return NULL;
    location *to = memcpy(allocate(1, sizeof *from), from, sizeof *from);
    to->offset = plus(from->offset, bytes);
    return to;
}

/* ---- Conditions ---- */

const condition *both(const condition *a, const condition *b)
{
    return b ? NEW(condition, both(a, b->earlier), b->at_least_zero, b->bounds_a_loop) : a;
}

static const condition *holding(const condition *earlier, const polynomial *at_least_zero)
{
    return NEW(condition, earlier, .at_least_zero = at_least_zero);
}

static bool is_exact(const polynomial *a)
{
    return a && !a->may_wrap;
}

static value compared(operation op, const polynomial *a, const polynomial *b)
{
    const polynomial *difference = op == LESS || op == AT_MOST ? minus(b, a) : minus(a, b);
    const polynomial *margin = op == LESS || op == GREATER ? minus(difference, number(1)) : difference;
    const polynomial *opposite = minus(number(-1), margin);
    int64_t constant;
    if (!is_exact(opposite))
        return (value){0};
    if (is_constant(margin, &constant))
        return (value){.number = number(op == EQUAL     ? constant == 0
                                        : op == UNEQUAL ? constant != 0
                                                        : constant >= 0)};
    if (op != EQUAL && op != UNEQUAL)
        return (value){.when = {holding(NULL, opposite), holding(NULL, margin)}, .known = {true, true}};

    const polynomial *differs =
        is_uniform(margin) ? of_atom((atom){DERIVED, .op = UNEQUAL, .a = margin, .b = number(0)}) : NULL;
    value result = {0};
    result.when[op == EQUAL] = holding(holding(NULL, margin), minus(number(0), margin));
    result.known[op == EQUAL] = true;
    result.when[op != EQUAL] = holding(NULL, minus(differs, number(1)));
    result.known[op != EQUAL] = differs != NULL;
    return result;
}

value as_truth(value x)
{
    value truth = x.number ? compared(UNEQUAL, x.number, number(0)) : x;
    truth.reducers = x.reducers;
    return truth;
}

value logical_value(operation op, value a, value b)
{
    const bool needs_both = op == AND; /* the result that takes both operands */
    int64_t constant;
    value result = {.known[0] = false};
    if (is_constant(a.number, &constant)) {
        result = (constant != 0) == needs_both ? b : a;
    } else if (is_constant(b.number, &constant)) {
        result = (constant != 0) == needs_both ? a : b;
    } else {
        result.known[needs_both] = a.known[needs_both] && b.known[needs_both];
        result.when[needs_both] = both(a.when[needs_both], b.when[needs_both]);
    }
    result.reducers = a.reducers | b.reducers;
    return result;
}

/* ---- Operators ---- */

value converted_value(value x, const type *from, const type *to)
{
    int64_t constant;
    if (to->kind == BOOLEAN && from->kind != BOOLEAN)
        return from->kind != REAL ? as_truth(x) : (value){.reducers = x.reducers};
    if (to->kind == POINTER && from->kind == POINTER)
        return (value){.number = x.number,
                       .address = x.address,
                       .target = are_compatible(from->of, to->of) ? x.target : NULL,
                       .reducers = x.reducers};
    if (!is_integer(to) || !is_integer(from))
        return (value){.reducers = x.reducers};
    const bool keeps_every_value = from->is_unsigned == to->is_unsigned
                                       ? to->bytes >= from->bytes
                                       : from->is_unsigned && to->bytes > from->bytes;
    if (is_exact(x.number) && is_constant(x.number, &constant)) {
        constant = (int64_t)converted_scalar((scalar){.bits = (uint64_t)constant}, from, to).bits;
        x.number = to->is_unsigned && constant < 0 ? wrapping(number(constant)) : number(constant);
    } else if (!keeps_every_value) {
        x.number = to->bytes >= 4 ? wrapping(x.number) : NULL;
    }
    return x;
}

value unary_value(const node *at, value a)
{
    if (at->op != NOT) {
        const value negated = binary_value(SUBTRACT, at->type, (value){.number = number(0)}, a);
        return at->op == NEGATE ? negated
                                : binary_value(SUBTRACT, at->type, negated, (value){.number = number(1)});
    }
    a = as_truth(a);
    return (value){minus(number(1), a.number), .when = {a.when[1], a.when[0]},
                   .known = {a.known[1], a.known[0]}, .reducers = a.reducers};
}

static const polynomial *arithmetic(operation op, const type *in, const polynomial *a, const polynomial *b)
{
    int64_t x, y;
    scalar folded;
    const bool by_constant = is_constant(b, &y) && is_exact(b);
    if (op == BIT_AND && ((by_constant && y == 0) || (is_exact(a) && a->count == 0)))
        return number(0);
    if (by_constant && is_constant(a, &x) && is_exact(a))
        return operate(op, in, (scalar){.bits = (uint64_t)x}, (scalar){.bits = (uint64_t)y}, &folded) &&
                       !(in->is_unsigned && (int64_t)folded.bits < 0)
                   ? number((int64_t)folded.bits)
                   : NULL;
    if (op == SHIFT_LEFT && by_constant && y >= 0 && y < 31)
        return arithmetic(MULTIPLY, in, a, number((int64_t)1 << y));
    if (op == ADD || op == SUBTRACT || op == MULTIPLY) {
        const polynomial *result = (op == ADD ? plus : op == SUBTRACT ? minus : times)(a, b);
        return in->is_unsigned ? wrapping(result) : result;
    }
    const bool divides =
        ((op == DIVIDE || op == REMAINDER) && y > 0) || (op == SHIFT_RIGHT && y >= 0 && y < 31);
    if (!divides || !by_constant || !a || (is_uniform(a) && !is_exact(a)))
        return NULL;
    return of_atom((atom){DERIVED, .op = op, .a = a, .b = b});
}

value binary_value(operation op, const type *in, value a, value b)
{
    value result = {0};
    if (in->kind == POINTER && !is_comparison(op) && !b.address)
        result.address =
            moved(a.address, times(b.number, number(op == ADD ? size_of(in->of) : -size_of(in->of))));
    else if (is_integer(in) || (in->kind == POINTER && is_comparison(op)))
        result = is_comparison(op) ? compared(op, a.number, b.number)
                                   : (value){.number = arithmetic(op, in, a.number, b.number)};
    result.reducers = a.reducers | b.reducers;
    return result;
}
