/* A file as a list of declarations. This finds only where each ends and which names it introduces, so it
 * takes any header; the parser then reads just those that a kernel reaches. */
#ifndef PITH_TOOLS_KERNELS_DECLARATIONS_H
#define PITH_TOOLS_KERNELS_DECLARATIONS_H

#include "base/lexer.h"

typedef struct {
    span tokens;
    const token **names; /* typedefs, tags, enumerators, variables, or one function */
    size_t name_count;
    const token *function; /* its name, if this is a function or a prototype */
    const token *body;     /* a function's opening brace */
    bool needed;           /* by mark_needed */
    bool parsed;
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

#endif
