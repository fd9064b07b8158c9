/* Splits a preprocessor's output into tokens that remember where the user wrote them. */
#ifndef PITH_TOOLS_KERNELS_LEXER_H
#define PITH_TOOLS_KERNELS_LEXER_H

#include "base/support.h"

/* Brackets may nest this deep, which is about as deep as a GPU's compiler takes. */
enum { MAX_BRACKETS = 250 };

/* One per distinct spelling, so that tokens compare by pointer and passes can leave marks. */
typedef struct symbol {
    const char *text;
    struct symbol *next;
    struct file_name *in_file;          /* see parse/scope.c */
    unsigned needed_in;                 /* the last search of declarations that reached this name */
    const struct token *double_because; /* see print/doubles.h */
    bool is_function;                   /* set with that */
} symbol;

typedef enum { WORD, NUMBER, CHARACTER, STRING, PUNCTUATION, BOUNDARY } token_kind;

typedef struct token {
    token_kind kind;
    symbol *symbol;
    const char *file; /* as a line marker spells it: escaped as in a string, without the quotes */
    int line;
    int pack;                    /* what #pragma pack says here, or 0 */
    bool in_library;             /* one of Pith's own headers */
    bool in_system;              /* one of the system's */
    const char *pragmas;         /* those just before it, each on a line of its own; or NULL */
    const struct token *partner; /* of a bracket */
} token;

/* The tokens [first, end). A BOUNDARY stands before and after a file's, so a neighbour can always be read. */
typedef struct {
    const token *first, *end;
} span;

span tokenize(const char *preprocessed);

symbol *intern(const char *spelling);

static inline const char *text_of(const token *at)
{
    return at->symbol->text;
}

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

/* If `path` is one of Pith's own headers, its part from "pith/" on; else NULL. */
const char *own_header(const char *path);

/* Undoes a line marker's escapes. */
char *unescaped(const char *file);

#endif
