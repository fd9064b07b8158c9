#include "tree/scalar.h"

const struct operator_form operators[OPERATORS] = {{"", 0},
                                                   {"*", 13},
                                                   {"/", 13},
                                                   {"%", 13},
                                                   {"+", 12},
                                                   {"-", 12},
                                                   {"<<", 11},
                                                   {">>", 11},
                                                   {"&", 8},
                                                   {"^", 7},
                                                   {"|", 6},
                                                   {"<", 10},
                                                   {">", 10},
                                                   {"<=", 10},
                                                   {">=", 10},
                                                   {"==", 9},
                                                   {"!=", 9},
                                                   {"&&", 5},
                                                   {"||", 4},
                                                   {"-", UNARY_PRECEDENCE},
                                                   {"~", UNARY_PRECEDENCE},
                                                   {"!", UNARY_PRECEDENCE}};

bool is_nonzero(scalar x, const type *of)
{
    return of->kind == REAL ? x.real != 0 : x.bits != 0;
}

static scalar wrapped(uint64_t bits, const type *to)
{
    const int unused = 64 - 8 * to->bytes;
    bits <<= unused;
    return (scalar){.bits = to->is_unsigned ? bits >> unused : (uint64_t)((int64_t)bits >> unused)};
}

/* A long double holds every integer exactly, so this rounds once. */
static scalar rounded(long double real, const type *to)
{
    return (scalar){.real = to->bytes == 4 ? (float)real : to->bytes == 8 ? (double)real : real};
}

static long double as_real(scalar x, const type *of)
{
    return of->kind == REAL ? x.real : of->is_unsigned ? (long double)x.bits : (long double)(int64_t)x.bits;
}

scalar converted_scalar(scalar x, const type *from, const type *to)
{
    if (to->kind == BOOLEAN)
        return (scalar){.bits = is_nonzero(x, from)};
    if (to->kind == REAL)
        return rounded(as_real(x, from), to);
    if (from->kind == REAL) /* C gives no value outside the type's range */
        x.bits = x.real >= 0 && x.real < 0x1p64L    ? (uint64_t)x.real
                 : x.real < 0 && x.real >= -0x1p63L ? (uint64_t)(int64_t)x.real
                                                    : 0;
    return wrapped(x.bits, to);
}

static bool compare(operation op, long double a, long double b)
{
    return op == LESS       ? a < b
           : op == GREATER  ? a > b
           : op == AT_MOST  ? a <= b
           : op == AT_LEAST ? a >= b
                            : (a == b) == (op == EQUAL);
}

#define REAL_RESULT(op, a, b)       \
    ((op) == ADD        ? (a) + (b) \
     : (op) == SUBTRACT ? (a) - (b) \
     : (op) == MULTIPLY ? (a) * (b) \
     : (op) == DIVIDE   ? (a) / (b) \
                        : -(a))

static bool operate_on_integers(operation op, const type *in, uint64_t a, uint64_t b, uint64_t *result)
{
    const int64_t x = (int64_t)a, y = (int64_t)b;
    if ((op == DIVIDE || op == REMAINDER) && (b == 0 || (!in->is_unsigned && x == INT64_MIN && y == -1)))
        return false;
    if ((op == SHIFT_LEFT || op == SHIFT_RIGHT) && b >= 8 * (uint64_t)in->bytes)
        return false;
    /* clang-format off */
    switch (op) {
    case MULTIPLY:    *result = a * b; break;
    case DIVIDE:      *result = in->is_unsigned ? a / b : (uint64_t)(x / y); break;
    case REMAINDER:   *result = in->is_unsigned ? a % b : (uint64_t)(x % y); break;
    case ADD:         *result = a + b; break;
    case SUBTRACT:    *result = a - b; break;
    case SHIFT_LEFT:  *result = a << b; break;
    case SHIFT_RIGHT: *result = in->is_unsigned ? a >> b : (uint64_t)(x >> b); break;
    case BIT_AND:     *result = a & b; break;
    case BIT_XOR:     *result = a ^ b; break;
    case BIT_OR:      *result = a | b; break;
    case NEGATE:      *result = -a; break;
    default:          *result = ~a; break;
    }
    /* clang-format on */
    return true;
}

bool operate(operation op, const type *in, scalar a, scalar b, scalar *result)
{
    uint64_t bits;
    if (op == NOT)
        *result = (scalar){.bits = !is_nonzero(a, in)};
    else if (is_comparison(op))
        *result = (scalar){.bits = compare(op, as_real(a, in), as_real(b, in))};
    else if (in->kind == REAL && in->bytes > 8)
        *result = (scalar){.real = REAL_RESULT(op, a.real, b.real)};
    else if (in->kind == REAL) /* a double has bits enough to round a float's result rightly */
        *result = rounded(REAL_RESULT(op, (double)a.real, (double)b.real), in);
    else if (operate_on_integers(op, in, a.bits, b.bits, &bits))
        *result = wrapped(bits, in);
    else
        return false;
    return true;
}
