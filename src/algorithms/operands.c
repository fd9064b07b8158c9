#include "algorithms/operands.h"

#include "runtime/core/recording.h"
#include "runtime/core/types.h"

#include <pith/copy.h>
#include <stdio.h>

pith_view pith_as_reals(const pith_view *view)
{
    const pith_type real = pith_real_type(view->info.type);
    return pith_view_window(view, 0, real, view->info.count * (real == view->info.type ? 1 : 2));
}

pith_type pith_word_type(const pith_view *view)
{
    return pith_word_of(pith_type_alignment(view->info.type));
}

pith_view pith_span_of_words(const pith_view *view)
{
    const pith_type word = pith_word_type(view);
    return pith_view_window(view, 0, word, view->bytes / pith_type_size(word));
}

static pith_status refuse_type(const char *call, const char *name, const pith_view *view, int types)
{
    char list[96] = "";
    size_t used = 0;
    for (pith_type type = PITH_I8; type <= PITH_CF64; ++type) {
        const char *before = used == 0 ? "" : types >> type == 1 ? " or " : ", ";
        if (pith_type_in(type, types))
            used += (size_t)snprintf(list + used, sizeof list - used, "%s%s", before, pith_type_name(type));
    }
    return pith_refuse("%s: %s must hold %s, but view '%s' holds %s", call, name, list, view->info.label,
                       pith_type_name(view->info.type));
}

/* The others wait, or work on the host. A new call is refused until it is listed here. */
pith_status pith_check_recordable(const char *call, const pith_queue *queue)
{
    static const char *const recordable[] = {"pith_gather",
                                             "pith_map_clear",
                                             "pith_matrix_multiply",
                                             "pith_matrix_multiply_many",
                                             "pith_matrix_multiply_transposed",
                                             "pith_prefix_sum_exclusive",
                                             "pith_prefix_sum_inclusive",
                                             "pith_random_fill_normal",
                                             "pith_random_fill_uniform",
                                             "pith_vector_abs_max_into",
                                             "pith_vector_abs_sum_into",
                                             "pith_vector_axpy",
                                             "pith_vector_convert",
                                             "pith_vector_copy_range",
                                             "pith_vector_dot_into",
                                             "pith_vector_dotu_into",
                                             "pith_vector_fill",
                                             "pith_vector_multiply",
                                             "pith_vector_norm_into",
                                             "pith_vector_power",
                                             "pith_vector_scale",
                                             "pith_vector_scale_add",
                                             "pith_vector_scale_add2",
                                             "pith_vector_scale_add_scale",
                                             "pith_vector_scale_add_scale_range",
                                             "pith_vector_sum_into"};
    if (!pith_is_recording(queue))
        return PITH_OK;
    for (size_t k = 0; k < sizeof recordable / sizeof *recordable; ++k)
        if (strcmp(call, recordable[k]) == 0)
            return PITH_OK;
    return pith_refuse_recording(queue, call);
}

pith_status pith_check_array(const char *call, const pith_queue *queue, const char *name,
                             const pith_view *view, int types)
{
    if (!queue || !view)
        return pith_refuse("%s: %s is NULL", call, queue ? name : "the queue");
    PITH_TRY(pith_check_recordable(call, queue));
    const pith_view_info *info = &view->info;
    char place[32];
    if (!pith_can_use(queue->device, view))
        return pith_refuse("%s: view '%s' is %s, which a queue of %s cannot use; copy it to a mirror", call,
                           info->label, pith_view_whereabouts(view, place), queue->device->name);
    if (types != PITH_ANY_TYPE && !pith_type_in(info->type, types))
        return refuse_type(call, name, view, types);
    if (info->shape.rank != 1)
        return pith_refuse("%s: %s must have rank 1, but view '%s' has rank %d", call, name, info->label,
                           info->shape.rank);
    if (!info->contiguous)
        return pith_refuse("%s: %s must be contiguous, but view '%s' has a stride of %ld", call, name,
                           info->label, info->stride[0]);
    return PITH_OK;
}

pith_status pith_check_lengths(const char *call, const pith_view *a, const pith_view *b)
{
    if (a->info.count == b->info.count)
        return PITH_OK;
    return pith_refuse("%s: view '%s' has %ld elements, but view '%s' has %ld", call, a->info.label,
                       a->info.count, b->info.label, b->info.count);
}

pith_status pith_separate(pith_queue *queue, const pith_view *output, pith_view **x, pith_view **y,
                          pith_workspace *workspace)
{
    pith_view **clashing[2];
    pith_need needs[PITH_WORKSPACE_VIEWS] = {{0}};
    int count = 0;
    for (int k = 0; k < 2; ++k) {
        pith_view **input = k == 0 ? x : y;
        if (input && pith_views_overlap(output, *input)) {
            needs[count] = (pith_need){(*input)->info.type, (*input)->info.count};
            clashing[count++] = input;
        }
    }
    workspace->storage = NULL;
    if (count > 0)
        PITH_TRY(pith_workspace_begin(queue, needs, workspace));
    for (int k = 0; k < count; ++k) {
        PITH_TRY(pith_copy(queue, &workspace->view[k], *clashing[k]));
        *clashing[k] = &workspace->view[k];
    }
    return PITH_OK;
}
