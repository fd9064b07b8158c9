/* Vectors, matrices and solvers whose rows are divided among the ranks of a communicator. Link Pith::mpi.
 *
 * Every rank makes each call, in the same order, unless it is marked local. A call returns the same status
 * and message on all ranks, wherever the failure was. The exceptions are a NULL partition, halo or matrix and
 * a bad communicator, which leave a rank no way to tell the others.
 *
 * A halo exchange, a product and a launch without reducers involve no other ranks than neighbours. So, like
 * work queued on a GPU, they return PITH_OK, and report a failure at their partition's next reduction, solve
 * or pith_mpi_fence.
 *
 * The caller starts and ends MPI, after which only releases are allowed. MPI is called from the calling
 * thread alone. A partition, and all that is made on it, serves one thread and one queue at a time. */
#ifndef PITH_MPI_H
#define PITH_MPI_H

/* MPI 3 dropped the C++ bindings, and those that implementations keep need another library. */
#if defined(__cplusplus) && !defined(OMPI_SKIP_MPICXX)
#define OMPI_SKIP_MPICXX 1
#endif
#if defined(__cplusplus) && !defined(MPICH_SKIP_MPICXX)
#define MPICH_SKIP_MPICXX 1
#endif

#include <mpi.h>
#include <pith/pith.h>

/* Opens a device as pith_device_open_with does. If the name has no ":N", the ranks of a node take its devices
 * in turn. Unless `options` or OMP_NUM_THREADS says otherwise, ranks that share cores or a CPU quota divide
 * them. */
PITH_API pith_status pith_mpi_device_open(MPI_Comm comm, const char *name, const pith_device_options *options,
                                          pith_device **device);

/* Takes the status of a local call to Pith. If any rank's is a failure, all get the status and message of the
 * lowest such rank. */
PITH_API pith_status pith_mpi_agree(MPI_Comm comm, pith_status status);

/* ---- Partitions ----
 *
 * Each rank owns a run of rows, which may be empty, in the order of the ranks. */

typedef struct pith_mpi_partition pith_mpi_partition;

/* The default partition of `rows` rows: nearly equal shares of whole chunks, so that reductions have the bits
 * that they have on one device. It talks on its own copy of `comm`. */
PITH_API pith_status pith_mpi_partition_create(MPI_Comm comm, pith_index rows,
                                               pith_mpi_partition **partition);

/* The same, but each rank says how many rows it owns. */
PITH_API pith_status pith_mpi_partition_from_counts(MPI_Comm comm, pith_index own_rows,
                                                    pith_mpi_partition **partition);

/* Drop and add one reference. NULL is ignored. */
PITH_API void pith_mpi_partition_release(pith_mpi_partition *partition);
PITH_API pith_mpi_partition *pith_mpi_partition_retain(pith_mpi_partition *partition);

typedef struct pith_mpi_partition_info {
    int rank, ranks;
    pith_index rows;          /* of all ranks */
    pith_index first, count;  /* this rank's */
    const pith_index *starts; /* rank r owns rows [starts[r], starts[r + 1]) */
    bool reproducible;        /* it cuts no chunk; otherwise a reduction's bits depend on the partition */
} pith_mpi_partition_info;

/* Local. Owned by the partition; NULL for a NULL partition. Later releases may add fields. */
PITH_API const pith_mpi_partition_info *pith_mpi_partition_describe(const pith_mpi_partition *partition);

/* Waits for the queue on every rank, and reports any failure that has not been reported. */
PITH_API pith_status pith_mpi_fence(pith_queue *queue, pith_mpi_partition *partition);

/* ---- Vectors ----
 *
 * A rank holds its own rows in an ordinary view, so the updates of <pith/vector.h> apply. */

/* This rank's part of a vector of zeros. */
PITH_API pith_status pith_mpi_vector_create(pith_device *device, const char *label, pith_type type,
                                            pith_mpi_partition *partition, pith_view **vector);

/* As pith_vector_dot and pith_vector_norm, of whole vectors. Every rank gets the result. */
PITH_API pith_status pith_mpi_vector_dot(pith_queue *queue, pith_mpi_partition *partition,
                                         pith_scalar *result, pith_view *x, pith_view *y);
PITH_API pith_status pith_mpi_vector_norm(pith_queue *queue, pith_mpi_partition *partition, double *result,
                                          pith_view *x);

/* Local. The policy for this rank's rows, numbered from 0, valid while the partition is. A PITH_REDUCE kernel
 * that is launched with it reduces over all ranks: each gets the result, and even `name_into` waits. */
PITH_API pith_policy pith_mpi_range(pith_mpi_partition *partition);

/* ---- Halos: copies of other ranks' rows ---- */

typedef struct pith_mpi_halo pith_mpi_halo;

/* Plans to fetch the `count` global rows in the host array `wanted`, of vectors of any one type. They may
 * repeat and may be this rank's own; other ranks' rows in ascending order are the fastest. The halo keeps a
 * reference to the partition. */
PITH_API pith_status pith_mpi_halo_create(pith_queue *queue, pith_mpi_partition *partition, pith_type type,
                                          pith_index count, const pith_index *wanted, pith_mpi_halo **halo);

/* Starts to set ghosts[k] to row wanted[k] of the vector whose part here is x. Both are contiguous views of
 * rank 1, and may not overlap. Work queued before the end overlaps the exchange; it may change x, but must
 * leave `ghosts` alone. */
PITH_API pith_status pith_mpi_halo_begin(pith_queue *queue, pith_mpi_halo *halo, pith_view *x,
                                         pith_view *ghosts);

/* Waits for the neighbours. Later work on the queue that began the exchange sees the ghosts. */
PITH_API pith_status pith_mpi_halo_end(pith_mpi_halo *halo);

/* Drops the reference to the partition. NULL is ignored. */
PITH_API void pith_mpi_halo_destroy(pith_mpi_halo *halo);

/* What one exchange costs this rank. */
typedef struct pith_mpi_halo_info {
    int sends, receives; /* messages */
    pith_index sent_bytes, received_bytes;
    bool staged; /* they pass through pinned memory, because MPI cannot use the device's */
} pith_mpi_halo_info;

/* Local. Owned by the halo; NULL for a NULL halo. Later releases may add fields. */
PITH_API const pith_mpi_halo_info *pith_mpi_halo_describe(const pith_mpi_halo *halo);

/* ---- Scattered sums ----
 *
 * Both are local, and give a policy that is valid while the partition or halo is. Every rank launches the
 * kernel with it, over its own share of the terms, and waits for the others. Each sum then has the bits that
 * it would have if one device had run all the shares. */

/* Each rank has a whole copy of every SCATTER view, and gets the terms of all ranks added to it. */
PITH_API pith_policy pith_mpi_replicated(pith_policy policy, pith_mpi_partition *partition);

/* Every SCATTER view is contiguous, and holds this rank's rows followed by the halo's ghosts. A term for a
 * ghost is added to the row that it stands for, on that row's rank, and the ghost keeps its value. */
PITH_API pith_policy pith_mpi_assembled(pith_policy policy, pith_mpi_halo *halo);

/* ---- Matrices ----
 *
 * A routine that makes one waits, and hands the caller one reference. A matrix keeps its partitions alive. */

typedef struct pith_mpi_matrix pith_mpi_matrix;

/* A copy of each rank's own rows: CSR arrays in host memory, whose offsets start at 0 and whose columns are
 * global. In y = A x, `rows` partitions y and `cols` partitions x; NULL means the same as `rows`. */
PITH_API pith_status pith_mpi_matrix_create(pith_queue *queue, pith_mpi_partition *rows,
                                            pith_mpi_partition *cols, const int64_t *offsets,
                                            const int64_t *columns, pith_type type, const void *values,
                                            pith_mpi_matrix **matrix);

/* As pith_matrix_generate, with the default partition. Each rank makes only its own rows. */
PITH_API pith_status pith_mpi_matrix_generate(pith_queue *queue, MPI_Comm comm, pith_generator generator,
                                              pith_index size, const pith_generator_options *options,
                                              pith_mpi_matrix **matrix);

/* Drop and add one reference. NULL is ignored. */
PITH_API void pith_mpi_matrix_release(pith_mpi_matrix *matrix);
PITH_API pith_mpi_matrix *pith_mpi_matrix_retain(pith_mpi_matrix *matrix);

/* As pith_matrix_multiply, and with its bits for any partition. Rows that need no other rank's part of x are
 * summed while the halo travels. */
PITH_API pith_status pith_mpi_matrix_multiply(pith_queue *queue, pith_scalar alpha, pith_mpi_matrix *matrix,
                                              pith_view *x, pith_scalar beta, pith_view *y);

typedef struct pith_mpi_matrix_info {
    pith_device *device;
    pith_index rows, cols, entries; /* of all ranks */
    pith_type type;
    pith_mpi_partition *row_partition, *column_partition;
    const pith_mpi_halo *halo; /* of a product */
} pith_mpi_matrix_info;

/* Local. Owned by the matrix, as its partitions are; NULL for a NULL matrix. Later releases may add
 * fields. */
PITH_API const pith_mpi_matrix_info *pith_mpi_matrix_describe(const pith_mpi_matrix *matrix);

/* Whether the matrix is square, and each stored entry has its exact conjugate across the diagonal. It
 * compares 128-bit fingerprints of the two triangles, so no entry travels between ranks. It waits. */
PITH_API pith_status pith_mpi_matrix_is_hermitian(pith_queue *queue, const pith_mpi_matrix *matrix,
                                                  bool *hermitian);

/* ---- Solvers ----
 *
 * Every rank passes its own rows of b and x to pith_solver_solve. */

/* As pith_solver_create. The rows and columns must be partitioned alike. The options must be the same on all
 * ranks, except for `monitor` and `context`. The choices, the iterations and the bits are those of one
 * device, but for factors; docs/mpi.md says which. `near_null` has the rank's own rows. */
PITH_API pith_status pith_mpi_solver_create(pith_queue *queue, pith_mpi_matrix *matrix,
                                            const pith_solver_options *options, pith_solver **solver);

/* As pith_solver_create_operator. The operator's size and approximation are those of this rank's rows. Its
 * functions may exchange halos, and must do so even when they fail. */
PITH_API pith_status pith_mpi_solver_create_operator(pith_queue *queue, pith_mpi_partition *partition,
                                                     const pith_operator *a,
                                                     const pith_solver_options *options,
                                                     pith_solver **solver);

/* ---- Matrix Market files ---- */

/* As pith_matrix_market_read, with the default partition. Every rank parses blocks of the file, and ends up
 * with only its own rows. Rank 0's path is the one read; the other ranks need not be able to see it. */
PITH_API pith_status pith_mpi_matrix_market_read(pith_queue *queue, MPI_Comm comm, const char *path,
                                                 const pith_matrix_market_options *options,
                                                 pith_mpi_matrix **matrix);

/* The same for a vector. It also hands the caller the default partition for the vector's length. */
PITH_API pith_status pith_mpi_matrix_market_read_vector(pith_queue *queue, MPI_Comm comm, const char *path,
                                                        const pith_matrix_market_options *options,
                                                        pith_mpi_partition **partition, pith_view **vector);

/* Writes the whole vector to rank 0's stream, as pith_matrix_market_write_vector would. The other ranks'
 * streams are ignored. */
PITH_API pith_status pith_mpi_matrix_market_write_vector(pith_queue *queue, pith_mpi_partition *partition,
                                                         FILE *stream, pith_view *vector);

#endif
