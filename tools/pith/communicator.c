/* A matrix on one device of one process. */
#include "communicator.h"

bool comm_is_root(void)
{
    return true;
}

bool comm_broadcast(bool value)
{
    return value;
}

outcome comm_agree(outcome own)
{
    return own;
}

pith_status comm_agree_status(pith_status own)
{
    return own;
}

outcome comm_open(const arguments *given, matrix_input *in)
{
    PITH_TRY(open_devices(given, THE_DEFAULT_DEVICE, &in->set));
    if (in->set.count != 1)
        return REFUSAL("--%s must name one device here, not %d",
                       in->set.sweeps_threads ? "threads" : "backend", in->set.count);
    in->device = in->set.devices[0];
    return DONE;
}

void matrix_input_drop(matrix_input *in)
{
    pith_matrix_release(in->matrix);
    device_set_drop(&in->set);
}

static pith_status describe(matrix_input *in, pith_status status)
{
    in->info = pith_matrix_describe(in->matrix);
    return status;
}

pith_status comm_generate_matrix(matrix_input *in, pith_generator generator, pith_index size,
                                 const pith_generator_options *options)
{
    return describe(in, pith_matrix_generate(in->queue, generator, size, options, &in->matrix));
}

pith_status comm_read_matrix(matrix_input *in, const char *path, const pith_matrix_market_options *options)
{
    return describe(in, pith_matrix_market_read(in->queue, path, options, &in->matrix));
}

pith_status comm_create_vector(const matrix_input *in, const char *label, bool per_column, pith_view **vector)
{
    return pith_view_create(in->device, label, in->info->type,
                            PITH_SHAPE(per_column ? in->info->cols : in->info->rows), vector);
}

pith_status comm_read_vector(const matrix_input *in, const char *path,
                             const pith_matrix_market_options *options, pith_view **vector)
{
    return pith_matrix_market_read_vector(in->queue, path, options, vector);
}

pith_status comm_write_vector(const matrix_input *in, FILE *stream, pith_view *vector)
{
    return pith_matrix_market_write_vector(in->queue, stream, vector);
}

pith_status comm_multiply(const matrix_input *in, pith_view *x, pith_view *y)
{
    return pith_matrix_multiply(in->queue, PITH_REAL(1), in->matrix, x, PITH_REAL(0), y);
}

pith_status comm_create_solver(const matrix_input *in, const pith_solver_options *options,
                               pith_solver **solver)
{
    return pith_solver_create(in->queue, in->matrix, options, solver);
}
