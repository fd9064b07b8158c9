/* The preconditioners that are made from a matrix. */
#ifndef PITH_SOLVER_PRECONDITION_PRECONDITION_H
#define PITH_SOLVER_PRECONDITION_PRECONDITION_H

#include <pith/solver.h>

typedef struct pith_relaxation {
    pith_view *diagonal;

    /* Only for Gauss-Seidel. */
    pith_matrix *by_color; /* the matrix, with rows and columns in the order of their colours */
    pith_view *order, *swept;
    int64_t *color_start;
    pith_index colors;
} pith_relaxation;

/* Starts from a zeroed struct, to be released whatever the status. Refuses a zero on the diagonal, and names
 * its row counting from `first_row`. */
pith_status pith_relaxation_create(pith_queue *queue, const pith_matrix *matrix, pith_preconditioner kind,
                                   pith_index first_row, pith_relaxation *m);
void pith_relaxation_release(pith_relaxation *m);

/* z = M^-1 r */
pith_status pith_relaxation_apply(pith_queue *queue, const pith_relaxation *m, pith_view *r, pith_view *z);

#endif
