/* Sparse matrices in compressed rows (CSR), and their products with vectors.
 *
 * Row i holds entries offsets[i] to offsets[i + 1] - 1 of `columns` and `values`. A matrix has at most
 * 2^31 - 1 rows and columns, and any number of entries. One without values is a graph. A row may be unsorted
 * and may repeat a column; repeated entries count as their sum.
 *
 * Every routine runs on the queue's device, which must be able to use the matrix, and its result has the same
 * bits on every device. One that makes a matrix waits for the queue, and hands the caller one reference. A
 * matrix may have no rows, no columns or no entries. */
#ifndef PITH_SPARSE_H
#define PITH_SPARSE_H

#include <pith/vector.h>
#include <pith/view.h>

typedef struct pith_matrix pith_matrix;

/* ---- Making a matrix ---- */

/* A copy of CSR arrays in host memory, checked as by pith_matrix_wrap. `type` is PITH_F32, PITH_F64,
 * PITH_CF32 or PITH_CF64, or 0 for no values. `columns` and `values` may be NULL if there are no entries. */
PITH_API pith_status pith_matrix_create(pith_queue *queue, pith_index rows, pith_index cols,
                                        const int64_t *offsets, const int32_t *columns, pith_type type,
                                        const void *values, pith_matrix **matrix);

/* A matrix that shares the caller's contiguous views: rows + 1 PITH_I64 offsets, and a PITH_I32 column and a
 * value for each entry. `values` may be NULL. The offsets must start at 0, never fall, and end at the number
 * of entries, and each column must lie in [0, cols); the message names the first that does not. The matrix
 * keeps a reference to each view. While it lives, the caller may change the values, and nothing else. */
PITH_API pith_status pith_matrix_wrap(pith_queue *queue, pith_index rows, pith_index cols, pith_view *offsets,
                                      pith_view *columns, pith_view *values, pith_matrix **matrix);

/* The matrix with values[k] at (row_indices[k], column_indices[k]); the indices are PITH_I32, from 0, in any
 * order. `values` may be NULL. Rows come out sorted, repeats are summed in the order given, and zeros
 * stay. */
PITH_API pith_status pith_matrix_from_triplets(pith_queue *queue, pith_index rows, pith_index cols,
                                               pith_view *row_indices, pith_view *column_indices,
                                               pith_view *values, pith_matrix **matrix);

/* A copy, on the queue's device, of a matrix on any device. */
PITH_API pith_status pith_matrix_copy(pith_queue *queue, const pith_matrix *matrix, pith_matrix **copy);

typedef enum pith_generator {
    PITH_POISSON_2D = 1, /* the 5-point Laplacian on size^2 points: 4 on the diagonal, -1 beside it */
    PITH_POISSON_3D = 2, /* the 7-point one on size^3 points: 6 and -1 */
    PITH_RMAT = 3 /* a power-law graph of 2^size vertices; an entry counts its draws among 16 * 2^size */
} pith_generator;

/* Zero in a field is its default. */
typedef struct pith_generator_options {
    pith_type type; /* of the values; by default PITH_F64 */
    bool partial;   /* make only rows [first_row, end_row), with all their columns */
    pith_index first_row, end_row;
    uint64_t seed; /* for PITH_RMAT */
} pith_generator_options;

/* A model matrix with sorted rows. `options` may be NULL. */
PITH_API pith_status pith_matrix_generate(pith_queue *queue, pith_generator generator, pith_index size,
                                          const pith_generator_options *options, pith_matrix **matrix);

/* Drops one reference; the last one releases the matrix's views. NULL is ignored. */
PITH_API void pith_matrix_release(pith_matrix *matrix);

/* Adds one reference and returns `matrix`, which may be NULL. */
PITH_API pith_matrix *pith_matrix_retain(pith_matrix *matrix);

/* ---- Products ---- */

/* y = alpha A x + beta y, in BLAS's order of arguments. The vectors have the matrix's type, and y may overlap
 * neither x nor the matrix. If beta is 0, y is not read. The sum of a row depends on that row's entries and
 * their order alone. The first product with a matrix analyses its structure, and waits; later ones on the
 * same queue neither wait nor allocate. */
PITH_API pith_status pith_matrix_multiply(pith_queue *queue, pith_scalar alpha, const pith_matrix *matrix,
                                          pith_view *x, pith_scalar beta, pith_view *y);

/* The same with the transpose of A, not conjugated, and the bits that pith_matrix_transpose and
 * pith_matrix_multiply would give. Those two are faster if the values stay the same for many products. */
PITH_API pith_status pith_matrix_multiply_transposed(pith_queue *queue, pith_scalar alpha,
                                                     const pith_matrix *matrix, pith_view *x,
                                                     pith_scalar beta, pith_view *y);

/* The same for several vectors, which are the columns of views of rank 2, in any layout; row-major is the
 * fastest. Each row is summed in the order of its entries, so its last bits may differ from
 * pith_matrix_multiply's. */
PITH_API pith_status pith_matrix_multiply_many(pith_queue *queue, pith_scalar alpha,
                                               const pith_matrix *matrix, pith_view *x, pith_scalar beta,
                                               pith_view *y);

/* ---- Products and sums of matrices ----
 *
 * The operands have one type, or are all graphs. A result has sorted rows, and an entry wherever the
 * operands' entries give it a term, even if those cancel. Its terms are added in the order of the operands'
 * entries.
 *
 * A call named _values sets the values of an earlier result again, after those of its operands have changed,
 * and waits. It refuses operands that need an entry which the result lacks. After any failure the values
 * are undefined. */

/* A B */
PITH_API pith_status pith_matrix_product(pith_queue *queue, const pith_matrix *a, const pith_matrix *b,
                                         pith_matrix **product);
PITH_API pith_status pith_matrix_product_values(pith_queue *queue, const pith_matrix *a, const pith_matrix *b,
                                                pith_matrix *product);

/* alpha A + beta B */
PITH_API pith_status pith_matrix_sum(pith_queue *queue, pith_scalar alpha, const pith_matrix *a,
                                     pith_scalar beta, const pith_matrix *b, pith_matrix **sum);
PITH_API pith_status pith_matrix_sum_values(pith_queue *queue, pith_scalar alpha, const pith_matrix *a,
                                            pith_scalar beta, const pith_matrix *b, pith_matrix *sum);

/* R (A P). The second call needs A P too, so the first hands it over, unless `ap` is NULL. */
PITH_API pith_status pith_matrix_triple_product(pith_queue *queue, const pith_matrix *r, const pith_matrix *a,
                                                const pith_matrix *p, pith_matrix **ap, pith_matrix **rap);
PITH_API pith_status pith_matrix_triple_product_values(pith_queue *queue, const pith_matrix *r,
                                                       const pith_matrix *a, const pith_matrix *p,
                                                       pith_matrix *ap, pith_matrix *rap);

/* ---- Filling a matrix again ---- */

/* A graph that lists, for each entry of a matrix with sorted rows, the triplets that fall on it. The indices
 * are as for pith_matrix_from_triplets, and a triplet for which the matrix has no entry is refused. */
PITH_API pith_status pith_matrix_map_triplets(pith_queue *queue, const pith_matrix *matrix,
                                              pith_view *row_indices, pith_view *column_indices,
                                              pith_matrix **map);

/* Sets the matrix's values from those of the triplets, with the bits that pith_matrix_from_triplets would
 * give. It neither waits nor allocates. */
PITH_API pith_status pith_matrix_refill(pith_queue *queue, pith_matrix *matrix, const pith_matrix *map,
                                        pith_view *values);

/* ---- Triangular solves ---- */

typedef struct pith_triangle pith_triangle;

/* Which entries count. The last two take the diagonal to be ones. */
typedef enum pith_triangle_kind {
    PITH_LOWER = 1,
    PITH_UPPER = 2,
    PITH_UNIT_LOWER = 3,
    PITH_UNIT_UPPER = 4
} pith_triangle_kind;

/* Finds which rows of a square matrix's triangle can be solved together, and waits. It keeps a reference to
 * the matrix, whose values may change between solves. */
PITH_API pith_status pith_triangle_create(pith_queue *queue, pith_matrix *matrix, pith_triangle_kind kind,
                                          pith_triangle **triangle);

/* Solves T x = b by substitution, without waiting. x may be b. A zero on the diagonal gives infinities or
 * NaN. */
PITH_API pith_status pith_triangle_solve(pith_queue *queue, const pith_triangle *triangle, pith_view *b,
                                         pith_view *x);

/* NULL is ignored. */
PITH_API void pith_triangle_destroy(pith_triangle *triangle);

/* ---- Rearranging ---- */

/* The transpose, not conjugated, with sorted rows. Repeats stay, in their order. */
PITH_API pith_status pith_matrix_transpose(pith_queue *queue, const pith_matrix *matrix,
                                           pith_matrix **transpose);

/* Sorts each row by column, in place and with its values; repeats keep their order. It waits. Nothing else
 * may use the matrix meanwhile, and no other matrix may share its columns or values. */
PITH_API pith_status pith_matrix_sort_rows(pith_queue *queue, pith_matrix *matrix);

/* A copy with sorted rows, in which repeats are summed in their order. Zeros stay. */
PITH_API pith_status pith_matrix_merge_duplicates(pith_queue *queue, const pith_matrix *matrix,
                                                  pith_matrix **merged);

/* new[p[i], p[j]] = old[i, j], and the inverse, new[i, j] = old[p[i], p[j]], with sorted rows. The matrix is
 * square, and `permutation` is PITH_I32 and holds each row's index once. */
PITH_API pith_status pith_matrix_permute(pith_queue *queue, const pith_matrix *matrix, pith_view *permutation,
                                         pith_matrix **permuted);
PITH_API pith_status pith_matrix_unpermute(pith_queue *queue, const pith_matrix *matrix,
                                           pith_view *permutation, pith_matrix **permuted);

/* ---- Inspecting ---- */

typedef struct pith_matrix_info {
    pith_device *device;
    pith_index rows, cols, entries;
    pith_type type;     /* 0 if there are no values */
    pith_view *offsets; /* PITH_I64; read only */
    pith_view *columns; /* PITH_I32; read only */
    pith_view *values;  /* or NULL; the caller may change them between calls */
} pith_matrix_info;

/* Owned by the matrix, as its views are; NULL for a NULL matrix. Later releases may add fields. */
PITH_API const pith_matrix_info *pith_matrix_describe(const pith_matrix *matrix);

/* diagonal[i] = A[i, i], or 0 where nothing is stored, for each i below both rows and cols. The view
 * has that length and the matrix's type. It does not wait. */
PITH_API pith_status pith_matrix_diagonal(pith_queue *queue, const pith_matrix *matrix, pith_view *diagonal);

typedef struct pith_matrix_structure {
    pith_index shortest_row, longest_row, empty_rows; /* all 0 if there are no rows */
    pith_index lower_bandwidth, upper_bandwidth;      /* the largest i - j and j - i of an entry, or 0 */
    bool sorted;                                      /* no row's columns fall */
    bool symmetric_pattern;                           /* square, with an entry (j, i) for each (i, j) */

    /* That, and A[j, i] is exactly A[i, j], -A[i, j] or its conjugate. A graph's entries count as 1. */
    bool symmetric, skew_symmetric, hermitian;
} pith_matrix_structure;

/* Waits. Finding the symmetries of a square matrix takes a transpose's time and memory. */
PITH_API pith_status pith_matrix_get_structure(pith_queue *queue, const pith_matrix *matrix,
                                               pith_matrix_structure *structure);

#endif
