/* Runs a tree while building, on views of made-up numbers. A team has one member of one lane. */
#ifndef PITH_TOOLS_KERNELS_ANALYSE_INTERPRETER_H
#define PITH_TOOLS_KERNELS_ANALYSE_INTERPRETER_H

#include "tree/kernel.h"

#include <setjmp.h>

typedef struct {
    char *bytes; /* NULL for a view */
    long size;
    const variable *of;
} object;

typedef struct machine {
    /* Set by the caller. */
    uint64_t (*draw)(struct machine *, uint64_t address); /* the number that a view holds there */
    /* Hears each term of a custom reduction in a team. */
    void (*term)(struct machine *, const reducer *, const token *where, const char *bytes);
    long steps;       /* that are left */
    jmp_buf given_up; /* jumped to after the last step, and for what it cannot do or C leaves undefined */

    LIST(object) objects;
    const char *result;
} machine;

/* A value is its bytes. A pointer is an object's number above an offset. */
char *bytes_of(const type *of, scalar x);
scalar scalar_at(const type *of, const char *bytes);

/* A pointer to the start of a new object. */
char *new_object(machine *m, char *bytes, long size);

/* What a view holds at that address. */
char *drawn(machine *m, const type *of, uint64_t address);

const char *run(machine *m, const function *called, const char *const *arguments);

#endif
