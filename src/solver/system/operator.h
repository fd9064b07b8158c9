/* What a solver knows of A. */
#ifndef PITH_SOLVER_SYSTEM_OPERATOR_H
#define PITH_SOLVER_SYSTEM_OPERATOR_H

#include <pith/solver.h>

typedef struct pith_solver_operator {
    pith_operator base; /* its type, the size of this process's vectors, and y = A x */

    /* What preconditioners are made from; NULL if A's entries are unknown. The first fills a vector. The
     * second hands over a reference to the square matrix of this process's own rows and columns. */
    pith_status (*diagonal)(const pith_operator *a, pith_queue *queue, pith_view *diagonal);
    pith_status (*block)(const pith_operator *a, pith_queue *queue, pith_matrix **block);

    /* Only for a matrix that several processes share, whose values never change: the same with all its
     * columns. */
    pith_status (*rows)(const pith_operator *a, pith_queue *queue, pith_matrix **rows);

    void (*release)(const pith_operator *a); /* optional */
    bool is_matrix; /* those entries are the operator's own, and it may be applied at any time */
} pith_solver_operator;

/* Checks the caller's operator, and keeps a reference to its approximation, which supplies the entries. */
pith_status pith_solver_operator_from(const pith_operator *given, pith_solver_operator *a);

/* The pith_apply_function of a matrix. */
pith_status pith_multiply_by(void *matrix, pith_queue *queue, pith_view *x, pith_view *y);

static inline void pith_solver_operator_drop(pith_solver_operator *a)
{
    if (a->release)
        a->release(&a->base);
}

static inline void pith_solver_drop(pith_solver **solver)
{
    pith_solver_destroy(*solver);
}

#endif
