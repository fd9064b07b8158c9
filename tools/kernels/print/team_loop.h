/* What collectives.c and ordered.c share in printing one loop of a team. */
#ifndef PITH_TOOLS_KERNELS_PRINT_TEAM_LOOP_H
#define PITH_TOOLS_KERNELS_PRINT_TEAM_LOOP_H

#include "print/printer.h"

/* The names in one loop's text. Pith's own need no number, since an inner loop's hide them only within it. */
typedef struct {
    printer *p;
    FILE *out;
    const node *body;
    const char *index, *value, *type, *mode;
    const collective *shared;
} team_loop;

/* The body as a block, after `before`. */
static inline void put_turn(const team_loop *l, const char *before)
{
    fprintf(l->out, " { %s", before);
    put_statement(l->p, l->out, l->body);
    fputs(" }", l->out);
}

/* For the piece of `length` turns from pith_next. */
void put_fetches(const team_loop *l, const char *index_type, int length);

void put_ordered_reduction(const team_loop *l, const char *index_type);
void put_ordered_scan(const team_loop *l, const char *last);

#endif
