/* What a piece of a flat body mentions. In a flat body, as inline_helpers.c makes it, an assignment is always
 * a statement, nothing jumps, and each variable is declared once. */
#ifndef PITH_TOOLS_KERNELS_TRANSFORM_CONTENTS_H
#define PITH_TOOLS_KERNELS_TRANSFORM_CONTENTS_H

#include "tree/build.h"
#include "tree/kernel.h"

typedef struct {
    variables mentioned, read, declared;
    variables assigned, addressed; /* in whole or in part; the second are among the first */
    nodes accesses;                /* the loads and assignments through a pointer, or of a table */
    nodes loops;
    parameter_set handed; /* what calls get pointers into, atomics among them */
    bool hands_pointers;  /* into anything */
    bool stores;          /* through a pointer */
    bool has_arrays;      /* private ones, also in what it calls */
    long operations;
} contents;

/* `root` may be NULL. */
contents contents_of(node *root);
contents contents_of_all(nodes statements);

/* What it assigns or declares, and so may differ from one of its runs to the next. */
variables unsteady_in(contents in);

bool has(variables among, const variable *wanted);
void add_once(variables *to, variable *added);
bool have_common(variables a, variables b);

/* Whether there is a node of that kind in it. */
bool contains(node *root, node_kind kind);

/* Whether it is the `if` with which sin and its kin take a far argument; and whether it holds or calls one.
 */
bool is_far_case(const node *at);
bool has_far_case(node *root);

/* Whether it is an `if`, `?:`, `&&` or `||`, which may skip its children `b` and `c`. */
bool may_skip(const node *at);

/* Of an operation or a compound assignment. */
bool divides_integers(const node *at);

/* Whether they may run where the body would not: they reach no memory, divide no integers and have no loop.
 */
bool is_harmless(nodes parts);

/* The parameters whose elements may change while the kernel runs. */
parameter_set changing_parameters(const kernel *of);

/* Whether its value may depend on those, or on a variable through a pointer. */
bool reads_changing(const kernel *of, node *value);

/* Whether the subscripts of a place are all constants, and no pointer leads to it. */
bool is_fixed_place(const node *place);

/* Whether FIXED parameters, constants and perhaps one more variable alone decide the value. */
bool is_decided_by_fixed(const kernel *of, node *value, const variable *more);

/* A copy that declares other variables. Each is among `alike` if its model is. */
node *with_own_variables(function *in, node *statement, variables *alike);

/* Such a copy of the loop's body, for that value of its counter. */
node *turn_of(function *in, const node *loop, node *counter, variables *alike);

/* The pointer that the body gets for a view. */
node *first_element(const parameter *view, const token *where);

/* The index of the range's last dimension, and of the one before it; NULL if there is none. */
variable *lane_index(const kernel *of);
variable *row_index(const kernel *of);

#endif
