/* What can be known of an expression's value without running the kernel. */
#ifndef PITH_TOOLS_KERNELS_ANALYSE_VALUE_H
#define PITH_TOOLS_KERNELS_ANALYSE_VALUE_H

#include "analyse/polynomial.h"
#include "tree/kernel.h"

/* A list of things that all hold. NULL is the empty one. */
typedef struct condition {
    const struct condition *earlier;
    const polynomial *at_least_zero;
    bool bounds_a_loop;
} condition;

/* A place among a parameter's elements. */
typedef struct {
    const parameter *of;      /* NULL if it is not known, or lies elsewhere */
    const polynomial *offset; /* in bytes; for PITH_AT, from the element that `axes` give */
    int rank;
    const polynomial *axes[PITH_MAX_RANK];
} location;

/* Zero knows nothing. */
typedef struct value {
    const polynomial *number; /* of an integer; zero for a null pointer */
    const location *address;
    const struct value *target; /* of a pointer to a constant */
    const struct value *parts;  /* of a struct or a short array, by field or element */
    long part_count;

    /* A truth value is true exactly where `when[true]` holds, if that is `known`; and likewise false. */
    const condition *when[2];
    bool known[2];

    parameter_set reducers; /* whose running values went into it */
} value;

/* Of a VALUE or FIXED parameter, and of the layout of a view with a rank. */
value argument_value(const type *of, int parameter_number, long offset);
value layout_value(const kernel *in, const parameter *view);

value part_of(value whole, long k);
/* What is true of both. */
value either(value a, value b);

value converted_value(value x, const type *from, const type *to);
/* For the operator of `at`, apart from && and ||. */
value unary_value(const node *at, value a);
value binary_value(operation op, const type *in, value a, value b);
/* The same value with `when` filled in. */
value as_truth(value x);
/* `b` was worked out where `a` did not decide the result. */
value logical_value(operation op, value a, value b);

/* `a` with `b` after it. */
const condition *both(const condition *a, const condition *b);

const location *moved(const location *from, const polynomial *bytes);

#endif
