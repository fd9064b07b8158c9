/* C's operators on numbers that are known while building. */
#ifndef PITH_TOOLS_KERNELS_TREE_SCALAR_H
#define PITH_TOOLS_KERNELS_TREE_SCALAR_H

#include "tree/type.h"

/* clang-format off */
typedef enum {
    NO_OPERATOR,
    MULTIPLY, DIVIDE, REMAINDER, ADD, SUBTRACT, SHIFT_LEFT, SHIFT_RIGHT, BIT_AND, BIT_XOR, BIT_OR,
    LESS, GREATER, AT_MOST, AT_LEAST, EQUAL, UNEQUAL, AND, OR,
    NEGATE, COMPLEMENT, NOT, OPERATORS
} operation;
/* clang-format on */

/* A higher precedence binds more tightly. */
extern const struct operator_form {
    const char *spelling;
    int precedence;
} operators[OPERATORS];

enum { UNARY_PRECEDENCE = 14 };

static inline bool is_comparison(operation op)
{
    return op >= LESS && op <= UNEQUAL;
}

/* Its type says which field counts. An integer is extended to 64 bits by its sign, if it has one. */
typedef struct {
    uint64_t bits;
    long double real;
} scalar;

bool is_nonzero(scalar x, const type *of);

scalar converted_scalar(scalar x, const type *from, const type *to);

/* The operands have type `in`, apart from a shift's count; `b` is ignored for a unary operator. False if C
 * gives the result no value. */
bool operate(operation op, const type *in, scalar a, scalar b, scalar *result);

#endif
