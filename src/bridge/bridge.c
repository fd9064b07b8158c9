#include "bridge/bridge.h"

#include "runtime/core/machine.h"
#include "runtime/core/order.h"
#include "runtime/core/signals.h"
#include "runtime/core/types.h"
#include "solver/solver.h"
#include "sparse/build/generate.h"
#include "sparse/io/write.h"
#include "vector/vectors.h"

_Static_assert(PITH_BRIDGE_ALIGNMENT == (int)PITH_ALIGNMENT, "both libraries align alike");
_Static_assert(sizeof(pith_view) <= sizeof(pith_window_room), "a window fits its room");

static pith_view *view_window(const pith_view *view, pith_index begin, pith_type type, pith_index count,
                              pith_window_room *room)
{
    const pith_view window = pith_view_window(view, begin, type, count);
    return memcpy(room, &window, sizeof window);
}

const pith_bridge_table pith_bridge = {
    .host_cpus = pith_host_cpus,
    .host_quota = pith_host_quota,
    .device_retain = pith_device_retain,
    .type_alignment = pith_type_alignment,
    .chunk_length = pith_chunk_length,
    .view_window = view_window,
    .views_overlap = pith_views_overlap,
    .check_array = pith_check_array,
    .any_type = PITH_ANY_TYPE,
    .scalar_types = PITH_SCALAR_TYPES,
    .check_alike = pith_check_alike,
    .dot_over = pith_dot_over,
    .norm_over = pith_norm_over,
    .generator_rows = pith_generator_rows,
    .block_reading = &pith_block_reading,
    .write_vector_part = pith_write_vector_part,
    .write_text = pith_write_text,
    .solver_operator_from = pith_solver_operator_from,
    .solver_create_from = pith_solver_create_from,
};
