/* Splits a preprocessor's output into tokens that remember where the user wrote them. */
#ifndef PITH_TOOLS_KERNELS_LEXER_H
#define PITH_TOOLS_KERNELS_LEXER_H

#include <stdbool.h>
#include <stdio.h>

/* One per distinct spelling, so that tokens compare by pointer and passes can leave marks. */
typedef struct {
    const char *text;
    unsigned needed_in; /* the last search of declarations that reached this name */
    bool renamed;       /* the user's own name, which a device's compiler may have a use for */
    const struct token *double_because; /* see doubles.h */
    bool is_function;                   /* set with that */
} symbol;

typedef enum { WORD, NUMBER, STRING, PUNCTUATION, PRAGMA, BOUNDARY } token_kind;

typedef struct token {
    token_kind kind;
    symbol *symbol;
    const char *file; /* as a line marker spells it: escaped as in a string, without the quotes */
    int line;
    bool in_dialect;
    const struct token *partner; /* of a bracket */
} token;

/* The tokens [first, end). A BOUNDARY stands before and after a file's, so a neighbour can always be read. */
typedef struct {
    const token *first, *end;
} span;

span tokenize(const char *preprocessed);

symbol *intern(const char *spelling);

bool is(const token *at, const char *spelling);

/* `spellings` are separated by single spaces. */
bool is_one_of(const token *at, const char *spellings);

/* The token after `at`, or after its partner if it opens a bracket. */
const token *skip(const token *at);

/* The part of `list` before its first comma outside brackets; `list` moves past that comma. */
span next_item(span *list);

/* What lies between an opening bracket and its partner. */
span inside(const token *opening);

/* The tokens with a space between each two. */
char *spell(span tokens);

/* Prints a compiler's kind of error message, and exits. */
_Noreturn void reject(const token *at, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Whether any tokenized text came from this file, by whatever name. */
bool was_read(const char *path);

/* A Makefile rule that makes `target` depend on each file that any tokenized text came from. */
char *dependency_rule(const char *target);

/* If `path` is in that folder of Pith's own headers, such as "/pith/kernel/", its part from there on; else
 * NULL. */
const char *own_header(const char *path, const char *folder);

#endif
