/* Vectors whose rows are partitioned. */
#include "mpi/partition.h"
#include "vector/vectors.h"

pith_policy pith_mpi_range(pith_mpi_partition *partition)
{
    return partition ? pith_local_range(&partition->rows.base) : (pith_policy){0};
}

pith_status pith_mpi_fence(pith_queue *queue, pith_mpi_partition *partition)
{
    if (!partition)
        return pith_refuse_null("the partition");
    return pith_distributed_agree(&partition->rows.base, pith_queue_fence(queue), NULL);
}

pith_status pith_mpi_vector_create(pith_device *device, const char *label, pith_type type,
                                   pith_mpi_partition *partition, pith_view **vector)
{
    if (vector)
        *vector = NULL;
    if (!partition)
        return pith_refuse_null("the partition");
    pith_view *part = NULL;
    const pith_status status =
        pith_agreed(partition->comm,
                    vector ? pith_view_create(device, label, type, PITH_SHAPE(partition->info.count), &part)
                           : pith_refuse_null("the place for the vector"));
    if (status)
        pith_view_release(part);
    else
        *vector = part;
    return status;
}

static pith_status check_operands(const char *call, const pith_queue *queue,
                                  const pith_mpi_partition *partition, const void *result, const pith_view *x,
                                  const pith_view *y)
{
    if (!result)
        return pith_refuse("%s: the place for the result is NULL", call);
    const pith_status status = pith_mpi_check_part(call, queue, partition, "x", x, PITH_SCALAR_TYPES);
    return status ? status : pith_check_alike(call, queue, x, "y", y);
}

/* In these two, a rank that refuses meets the others' reduction with an agreement. */

pith_status pith_mpi_vector_dot(pith_queue *queue, pith_mpi_partition *partition, pith_scalar *result,
                                pith_view *x, pith_view *y)
{
    if (!partition)
        return pith_refuse_null("the partition");
    const pith_status status = check_operands(__func__, queue, partition, result, x, y);
    return status ? pith_distributed_agree(&partition->rows.base, status, NULL)
                  : pith_dot_over(queue, pith_mpi_range(partition), result, -1, x, y);
}

pith_status pith_mpi_vector_norm(pith_queue *queue, pith_mpi_partition *partition, double *result,
                                 pith_view *x)
{
    if (!partition)
        return pith_refuse_null("the partition");
    const pith_status status = check_operands(__func__, queue, partition, result, x, x);
    if (status)
        return pith_distributed_agree(&partition->rows.base, status, NULL);
    pith_mpi_distributed *reals =
        pith_type_in(x->info.type, PITH_COMPLEX_TYPES) ? &partition->parts : &partition->rows;
    return pith_norm_over(queue, pith_local_range(&reals->base), result, x);
}
