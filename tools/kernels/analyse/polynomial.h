/* Integers as polynomials in a launch's indices and arguments. NULL stands for one that is not known, and
 * every function here passes it on. */
#ifndef PITH_TOOLS_KERNELS_ANALYSE_POLYNOMIAL_H
#define PITH_TOOLS_KERNELS_ANALYSE_POLYNOMIAL_H

#include "tree/scalar.h"

typedef enum {
    INDEX,   /* of the range's dimension `position`, or the rank of a team */
    COUNTER, /* of a loop in the body */
    LEAGUE_SIZE,
    ARGUMENT,   /* the integer of `type` at byte `position` of a parameter */
    EXTENT,     /* of a parameter's dimension `position` */
    DERIVED,    /* a op b */
    EXPRESSION, /* number `position` in a pass's own list */
} atom_kind;

/* Equal atoms are one object. */
typedef struct atom {
    atom_kind kind;
    int parameter;
    long position;
    const type *type;
    operation op;
    const struct polynomial *a, *b;
    int number;
    bool varies; /* within a launch */
} atom;

enum { MAX_DEGREE = 4, MAX_TERMS = 16 };

typedef struct {
    int64_t factor;
    const atom *atoms[MAX_DEGREE + 1]; /* in the order of their numbers, and then NULL */
} term;

typedef struct polynomial {
    int count;
    term terms[MAX_TERMS];
    bool may_wrap; /* it has passed through an unsigned or a narrower type, so it is right only modulo 2^32 */
} polynomial;

void forget_atoms(void);

const polynomial *number(int64_t constant);
const polynomial *of_atom(atom wanted);
const polynomial *plus(const polynomial *a, const polynomial *b);
const polynomial *minus(const polynomial *a, const polynomial *b);
const polynomial *times(const polynomial *a, const polynomial *b);
const polynomial *wrapping(const polynomial *a);

bool is_constant(const polynomial *a, int64_t *constant);
bool is_same(const polynomial *a, const polynomial *b);
/* The same in every iteration of a launch. */
bool is_uniform(const polynomial *a);
/* A sum of indices and counters, each times something uniform, and of something uniform. */
bool is_affine(const polynomial *a);

/* What multiplies the atom in an affine polynomial. */
const polynomial *factor_of(const polynomial *a, const atom *of);
/* The terms that have no atom that varies; and those that have no atom at all. */
const polynomial *uniform_part(const polynomial *a);
int64_t constant_part(const polynomial *a);

typedef struct {
    const atom **all;
    size_t count;
} atoms;

/* Adds those of its atoms that vary, and that the list lacks. */
void add_varying(atoms *to, const polynomial *a);

/* Directly, or through a derived atom. */
bool depends_on(const polynomial *a, const atom *of);

static inline const atom *only_atom(const polynomial *a)
{
    return a->terms[0].atoms[0];
}

static inline const polynomial *index_of(int dimension)
{
    return of_atom((atom){INDEX, .position = dimension});
}

#endif
