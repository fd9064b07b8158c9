/* C's types, with the layout of a 64-bit host. An enum is its integer type, and a typedef is what it names.
 */
#ifndef PITH_TOOLS_KERNELS_TREE_TYPE_H
#define PITH_TOOLS_KERNELS_TREE_TYPE_H

#include "tree/region.h"

#include <pith/types.h>

typedef enum { VOID, BOOLEAN, INTEGER, REAL, POINTER, ARRAY, RECORD, FUNCTION, FOREIGN } type_kind;

enum { MAX_BYTES = 1 << 30 }; /* of one object, and of all of a kernel's variables */

typedef struct type {
    type_kind kind;
    int bytes;     /* of a number */
    int alignment; /* if an attribute sets it */
    bool is_unsigned;
    bool is_twin; /* char or long long, which _Generic tells from signed char and long */
    bool is_const, is_volatile, is_restrict, may_alias;
    const struct type *of; /* what it points to, holds or returns */
    long length;           /* of an array; -1 until an initialiser gives it */
    region *region;        /* what a pointer points into */
    struct record *record;
    const char *refusal; /* of a FOREIGN type: why a kernel cannot use it, and what to do */
} type;

typedef struct {
    const token *name; /* NULL for an anonymous struct or union */
    const type *type;
    long offset;
    int alignment;
} field;

/* A struct or union. */
typedef struct record {
    const token *tag; /* or NULL */
    bool is_union, is_complete, has_pointers;
    const char *refusal;
    long bytes;
    int alignment, depth;
    LIST(field) fields;
    struct record *origin;  /* the declared record; see with_new_regions */
    struct record *same_as; /* for flow */
} record;

extern const type void_type, bool_type, int_type, long_type, size_type, float_type, double_type,
    long_double_type;

const type *integer_type(int bytes, bool is_unsigned);
const type *pointer_to(const type *target, region *into);
const type *array_of(const type *element, long length);
const type *foreign_type(const char *refusal);
const type *unqualified(const type *of);
/* With const and volatile added, if `from` has them. */
const type *qualified_like(const type *of, const type *from);

static inline bool is_integer(const type *of)
{
    return of->kind == BOOLEAN || of->kind == INTEGER;
}

static inline bool is_number(const type *of)
{
    return is_integer(of) || of->kind == REAL;
}

static inline bool is_aggregate(const type *of)
{
    return of->kind == ARRAY || of->kind == RECORD;
}

/* Whether it is the struct of Pith's with this tag, or with one that begins so. */
bool is_own_struct(const type *of, const char *tag);

/* 0 unless it is a number, or one of Pith's complex ones. */
pith_type scalar_code(const type *of);

bool has_pointers(const type *of);
bool has_bool(const type *of);
bool has_reals(const type *of);

/* Whether some field within is aligned less than its type is. */
bool has_packed_field(const type *of);
/* How deep pointers, arrays and structs nest in it. */
int depth_of(const type *of);

/* -1 if it is incomplete, and at most MAX_BYTES + 1. */
long size_of(const type *of);
int alignment_of(const type *of);
/* What it would have without an attribute on a typedef. */
int natural_alignment(const type *of);

/* Appends a field to an incomplete record, at the next multiple of its alignment. */
void add_field(record *to, field added);
void complete_record(record *of, int alignment);

/* C's integer promotions, and its usual arithmetic conversions. */
const type *promoted(const type *of);
const type *common_type(const type *a, const type *b);

/* The outermost qualifiers do not count. */
bool are_compatible(const type *a, const type *b);

/* Why a kernel cannot use it, or NULL. */
const char *refusal_of(const type *of);

/* A copy whose pointers point nowhere yet. Each mention of a type's name gets one, so that one struct or
 * typedef can serve views, scratch and local variables. */
const type *with_new_regions(const type *of);

/* Records that a value of type `from` is stored in a place of type `to`, or converted to it. */
void flow(const type *from, const type *to, const token *where);

#endif
