/* Making trees that are already typed, for the passes that transform a kernel. Nodes never change once they
 * are in a tree, so trees may share them. */
#ifndef PITH_TOOLS_KERNELS_TREE_BUILD_H
#define PITH_TOOLS_KERNELS_TREE_BUILD_H

#include "tree/node.h"

#define NODES(...) list_of((node *[]){__VA_ARGS__}, sizeof((node *[]){__VA_ARGS__}) / sizeof(void *))

/* Without those that are NULL. */
nodes list_of(node *const *items, size_t count);
void append_all(nodes *to, nodes more);

/* Another function with the same parameters. `role` tells the two apart in the printed text. */
function *derived_function(const function *from, const char *role, nodes statements);
/* `name` may be NULL. */
variable *add_variable(function *to, const token *name, const type *of);
variable *add_parameter_to(function *to, const type *of);

node *make_integer(const token *where, const type *of, int64_t value);
node *make_place(const token *where, variable *of);
node *make_load(node *place);
node *make_read(const token *where, variable *of);
node *make_element(node *array, node *index);
node *make_field(node *whole, const field *part);
node *make_dereference(node *pointer);
node *make_cast(node *value, const type *to);
node *make_binary(operation op, node *a, node *b);
node *make_not(node *a);
node *make_choice(node *test, node *a, node *b);
node *make_intrinsic(const token *where, const char *name, const type *result, nodes arguments);

node *make_assignment(node *place, operation op, node *value);
/* `value` may be NULL. */
node *make_declaration(const token *where, variable *of, node *value);
node *make_block(const token *where, nodes statements);
/* `otherwise` may be NULL. */
node *make_if(node *test, node *then, node *otherwise);
/* for (counter = 0; counter < end; ++counter) body. `hint` is a macro that stands before it, or NULL. */
node *make_counted_loop(variable *counter, node *end, node *body, const char *hint);

/* A copy of `like` whose children are what `change` makes of its own; `like` itself if none differs. */
node *with_children(node *like, node *(*change)(node *, void *context), void *context);
/* A copy of `like` with these children. */
node *remade(const node *like, node *a, node *b, node *c);

/* With `by` for each part that is the same tree as `part`. */
node *replaced(node *root, const node *part, node *by);

/* With another variable in place of one, in its declaration too. */
node *renamed(node *root, const variable *from, variable *to);

bool is_same_tree(const node *a, const node *b);

#endif
