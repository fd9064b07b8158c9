/* What products learn about a matrix's structure, and keep for the next one. None of it depends on the
 * values, which the user may change. */
#ifndef PITH_SPARSE_PRODUCT_ANALYSIS_H
#define PITH_SPARSE_PRODUCT_ANALYSIS_H

#include "sparse/matrix.h"
#include "sparse/product/packing.h"

typedef struct pith_product_plan {
    pith_view *tasks, *pieces, *splits; /* see task.h */
    pith_packing packing;
} pith_product_plan;

typedef struct pith_analysis {
    pith_product_plan plan; /* zero until it is needed */
    pith_matrix *transpose; /* likewise; its values are the positions of this matrix's */
    atomic_bool oversized;  /* see pith_workspace_begin_kept */
} pith_analysis;

/* Gives the matrix's analysis with its plan, or with its transpose. Only the first such call waits, and any
 * queue may then use what it made. Threads may call it together. */
pith_status pith_analyze(pith_queue *queue, const pith_matrix *matrix, bool transposed,
                         pith_analysis **analysis);

#endif
