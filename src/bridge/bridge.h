/* All that Pith::mpi may use of the library besides its public headers: one table of functions, the
 * interfaces that it implements or drives, and a few inline utilities. It sees inside no view, queue, device
 * or matrix. */
#ifndef PITH_BRIDGE_BRIDGE_H
#define PITH_BRIDGE_BRIDGE_H

#include "algorithms/npy.h"
#include "algorithms/words.h"
#include "runtime/core/distributed_range.h"
#include "runtime/core/fenv.h"
#include "runtime/core/integers.h"
#include "runtime/core/scoped.h"
#include "solver/system/inner_product.h"
#include "solver/system/operator.h"
#include "sparse/io/block_reader.h"
#include "sparse/io/values.h"

#include <sched.h>
#include <stdalign.h>

/* The most that a type or a reducer's value may ask for. */
enum { PITH_BRIDGE_ALIGNMENT = 128 };

typedef struct pith_window_room {
    alignas(16) char bytes[512];
} pith_window_room;

/* pith_NAME has the contract of each NAME. */
typedef struct pith_bridge_table {
    void (*host_cpus)(cpu_set_t *cpus);
    int (*host_quota)(void);
    void (*device_retain)(pith_device *device);
    pith_index (*type_alignment)(pith_type type);
    pith_index (*chunk_length)(pith_index terms);

    pith_view *(*view_window)(const pith_view *view, pith_index begin, pith_type type, pith_index count,
                              pith_window_room *room);
    bool (*views_overlap)(const pith_view *a, const pith_view *b);
    pith_status (*check_array)(const char *call, const pith_queue *queue, const char *name,
                               const pith_view *view, int types);
    int any_type, scalar_types; /* for that, besides 1 << type */
    pith_status (*check_alike)(const char *call, const pith_queue *queue, const pith_view *vector,
                               const char *name, const pith_view *other);
    pith_status (*dot_over)(pith_queue *queue, pith_policy range, pith_scalar *result, float sign,
                            pith_view *x, pith_view *y);
    pith_status (*norm_over)(pith_queue *queue, pith_policy range, double *result, pith_view *x);

    pith_status (*generator_rows)(const char *caller, pith_generator generator, pith_index size,
                                  pith_index *rows);
    const pith_block_reader_steps *block_reading;
    pith_status (*write_vector_part)(pith_queue *queue, FILE *stream, pith_view *part, pith_index rows,
                                     bool is_first);
    bool (*write_text)(FILE *stream, const char *text, size_t bytes);

    pith_status (*solver_operator_from)(const pith_operator *given, pith_solver_operator *a);
    pith_status (*solver_create_from)(pith_queue *queue, pith_solver_operator a,
                                      pith_solver_inner_product inner, const pith_solver_options *options,
                                      pith_solver **solver);
} pith_bridge_table;

PITH_INTERNAL extern const pith_bridge_table pith_bridge;

/* A window that lasts to the end of the block. */
#define PITH_WINDOW(view, begin, type, count) \
    pith_bridge.view_window(view, begin, type, count, &(pith_window_room){0})

#endif
