/* Vectors whose rows are partitioned. */
#include "mpi/partition.h"

/* This rank's terms, numbered from 0. */
static pith_policy policy_of(pith_mpi_row_range *terms)
{
    pith_policy range = pith_range(0, terms->base.terms);
    range.distributed_ = &terms->base;
    return range;
}

pith_policy pith_mpi_range(pith_mpi_partition *partition)
{
    return partition ? policy_of(&partition->rows) : (pith_policy){0};
}

pith_status pith_mpi_fence(pith_queue *queue, pith_mpi_partition *partition)
{
    if (!partition)
        return pith_refuse_null("the partition");
    return pith_mpi_check_in(partition, pith_queue_fence(queue), NULL);
}

pith_status pith_mpi_vector_create(pith_device *device, const char *label, pith_type type,
                                   pith_mpi_partition *partition, pith_view **vector)
{
    if (vector)
        *vector = NULL;
    if (!partition)
        return pith_refuse_null("the partition");
    PITH_SCOPED(pith_view) *part = NULL;
    PITH_TRY(pith_agreed(partition->comm, vector ? pith_view_create(device, label, type,
                                                                    PITH_SHAPE(partition->info.count), &part)
                                                 : pith_refuse_null("the place for the vector")));
    *vector = PITH_KEEP(part);
    return PITH_OK;
}

static pith_status check_operands(const char *call, const pith_queue *queue,
                                  const pith_mpi_partition *partition, const void *result, const pith_view *x,
                                  const pith_view *y)
{
    if (!result)
        return pith_refuse("%s: the place for the result is NULL", call);
    PITH_TRY(pith_mpi_check_part(call, queue, partition, "x", x, pith_bridge.scalar_types));
    return pith_bridge.check_alike(call, queue, x, "y", y);
}

/* In these two, a rank that refuses meets the others' reduction with a check-in. */

pith_status pith_mpi_vector_dot(pith_queue *queue, pith_mpi_partition *partition, pith_scalar *result,
                                pith_view *x, pith_view *y)
{
    if (!partition)
        return pith_refuse_null("the partition");
    const pith_status status = check_operands(__func__, queue, partition, result, x, y);
    return status ? pith_mpi_check_in(partition, status, NULL)
                  : pith_bridge.dot_over(queue, pith_mpi_range(partition), result, -1, x, y);
}

pith_status pith_mpi_vector_norm(pith_queue *queue, pith_mpi_partition *partition, double *result,
                                 pith_view *x)
{
    if (!partition)
        return pith_refuse_null("the partition");
    const pith_status status = check_operands(__func__, queue, partition, result, x, x);
    if (status)
        return pith_mpi_check_in(partition, status, NULL);
    return pith_bridge.norm_over(
        queue, policy_of(pith_is_complex(pith_view_describe(x)->type) ? &partition->parts : &partition->rows),
        result, x);
}
