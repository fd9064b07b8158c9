/* A file as a list of declarations, and which of them a kernel needs. This is not a C parser: it knows only
 * enough to find where a declaration ends and which names it introduces. */
#ifndef PITH_TOOLS_KERNELS_DECLARATIONS_H
#define PITH_TOOLS_KERNELS_DECLARATIONS_H

#include "lexer.h"

typedef struct {
    span tokens;
    const token **names; /* typedefs, tags, enumerators, variables, or one function */
    size_t name_count;
    const token *function; /* its name, if this is a function or a prototype */
    const token *body;     /* a function's opening brace */
    bool needed;
} declaration;

typedef struct {
    declaration *all;
    size_t count;
} declarations;

declarations split_declarations(span file);

/* Sets `needed` on exactly those declarations that the names in `roots` reach. A local name that hides a
 * declaration counts as a use of it. */
void mark_needed(declarations file, const span *roots, size_t root_count);

/* Whether `at` is a function's name in a call or a declaration, rather than a field. */
bool is_called(const token *at);

/* Whether `at` is the parenthesis that opens a compound literal's type. */
bool opens_literal(const token *at);

/* The opening brace of the body of the struct, union or enum whose keyword is `at`, or NULL. */
const token *type_body(const token *at);

#endif
