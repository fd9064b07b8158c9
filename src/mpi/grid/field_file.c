/* A field's interior in one .npy file. Rank 0 deals with the header, and each rank with its own box, through
 * MPI's collective input and output. */
#include "mpi/grid/grid.h"

#include <fcntl.h>
#include <limits.h>
#include <sys/stat.h>
#include <unistd.h>

/* What rank 0 tells the others. */
typedef struct {
    char name[PATH_MAX], opened[PATH_MAX + 32];
    pith_npy_header header;
} file_facts;

/* This rank's box of the file's array. */
typedef struct {
    pith_shape whole;
    int sizes[4], lengths[4], starts[4];
    pith_view *in_field, *on_host;
} box;

static void box_drop(box *b)
{
    pith_view_release(b->in_field);
    pith_view_release(b->on_host);
}

static pith_status find_box(const char *call, pith_queue *queue, const pith_mpi_grid *g, pith_view *field,
                            box *b)
{
    pith_index components;
    PITH_TRY(pith_check_field(call, queue, g, field, &components));
    if (pith_view_describe(field)->type > PITH_CF64)
        return pith_refuse("%s: the field '%s' holds structs, which a .npy file cannot", call,
                           pith_view_describe(field)->label);
    const int first = components != 0;
    pith_slices slices = {first + g->info.cells.rank, {pith_all()}};
    b->whole = (pith_shape){slices.count, {components}};
    b->sizes[0] = b->lengths[0] = (int)components;
    for (int d = 0; d < g->info.cells.rank; ++d) {
        const pith_grid_axis *axis = &g->axes[d];
        const pith_index begin = pith_smaller(pith_larger(g->info.begin[d], axis->ghosts), g->info.end[d]),
                         end = pith_smaller(g->info.end[d], axis->ghosts + axis->cells);
        if (axis->cells > INT32_MAX)
            return pith_refuse("%s: a file may have at most 2^31 - 1 cells along a dimension", call);
        slices.slice[first + d] = pith_span(begin - g->held[d].begin, end - g->held[d].begin);
        b->whole.extent[first + d] = b->sizes[first + d] = (int)axis->cells;
        b->lengths[first + d] = (int)(end - begin);
        b->starts[first + d] = (int)(begin - axis->ghosts);
    }
    PITH_TRY(pith_view_slice(field, slices, &b->in_field));
    if (pith_view_describe(b->in_field)->count > INT32_MAX)
        return pith_refuse("%s: a rank may have at most 2^31 - 1 elements of a file", call);
    return pith_queue_fence(queue);
}

static pith_status stage(box *b, bool is_column_major)
{
    const pith_view_info *own = pith_view_describe(b->in_field);
    const pith_view_options options = {is_column_major ? PITH_COLUMN_MAJOR : PITH_ROW_MAJOR,
                                       .uninitialized = true};
    return pith_view_create_with(pith_host(), own->label, own->type, own->shape, &options, &b->on_host);
}

static pith_status file_failure(const char *path, const char *cause)
{
    return pith_fail(PITH_ERROR_FILE, "%s: %s", path, cause);
}

static pith_status mpi_outcome(const file_facts *file, int code)
{
    char cause[MPI_MAX_ERROR_STRING];
    int length;
    return code == MPI_SUCCESS ? PITH_OK
                               : (MPI_Error_string(code, cause, &length), file_failure(file->name, cause));
}

static pith_status move_box(MPI_Comm comm, MPI_File opened, const file_facts *file, const box *b, bool writes)
{
    const pith_view_info *own = pith_view_describe(b->on_host);
    MPI_Datatype element, place;
    MPI_Type_contiguous((int)pith_type_size(own->type), MPI_BYTE, &element);
    if (own->count > 0)
        MPI_Type_create_subarray(b->whole.rank, b->sizes, b->lengths, b->starts,
                                 file->header.is_column_major ? MPI_ORDER_FORTRAN : MPI_ORDER_C, element,
                                 &place);
    else
        MPI_Type_dup(element, &place);
    MPI_Type_commit(&element);
    MPI_Type_commit(&place);
    MPI_Status moved;
    int count = 0;
    pith_status status =
        pith_agreed(comm, mpi_outcome(file, MPI_File_set_view(opened, file->header.bytes, element, place,
                                                              "native", MPI_INFO_NULL)));
    if (!status)
        status = mpi_outcome(
            file,
            writes ? MPI_File_write_all(opened, pith_data_of(b->on_host), (int)own->count, element, &moved)
                   : MPI_File_read_all(opened, pith_data_of(b->on_host), (int)own->count, element, &moved));
    if (!status && own->count > 0 && (MPI_Get_count(&moved, element, &count), count != own->count))
        status =
            file_failure(file->name, writes ? "it could not be written whole" : "it could not be read whole");
    MPI_Type_free(&place);
    MPI_Type_free(&element);
    return status;
}

static pith_status transfer(MPI_Comm comm, const file_facts *file, const box *b, bool writes)
{
    /* Ranks that could not all open the file would wait for each other in MPI. */
    PITH_TRY(pith_agreed(comm, access(file->opened, writes ? W_OK : R_OK)
                                   ? file_failure(file->name, "some rank cannot open it")
                                   : PITH_OK));
    MPI_File opened;
    PITH_TRY(pith_agreed(
        comm, mpi_outcome(file, MPI_File_open(comm, file->opened, writes ? MPI_MODE_WRONLY : MPI_MODE_RDONLY,
                                              MPI_INFO_NULL, &opened))));
    const pith_status moved = move_box(comm, opened, file, b, writes);
    const int closed = MPI_File_close(&opened);
    return pith_agreed(comm, moved ? moved : mpi_outcome(file, closed));
}

static pith_status name_file(const char *path, file_facts *file)
{
    if (!path)
        return pith_refuse("the path is NULL");
    return snprintf(file->name, sizeof file->name, "%s", path) < (int)sizeof file->name
               ? PITH_OK
               : file_failure(path, strerror(ENAMETOOLONG));
}

/* ---- Writing ---- */

/* Makes the file that will replace `target`, with its header, and room for the rest. */
static pith_status begin_file(const char *path, pith_type type, pith_shape shape, file_facts *file,
                              char *target)
{
    struct stat old;
    PITH_TRY(name_file(path, file));
    const bool exists = realpath(path, target) && stat(target, &old) == 0;
    if (exists && (!S_ISREG(old.st_mode) || access(target, W_OK)))
        return file_failure(path, "it is not a regular file that may be written");
    if (!exists)
        snprintf(target, PATH_MAX, "%s", path);
    char name[sizeof file->opened];
    snprintf(name, sizeof name, "%s.%ld.part", target, (long)getpid());
    FILE *stream = fopen(name, "wx");
    if (!stream)
        return pith_fail(pith_file_status(errno), "%s: %s", path, strerror(errno));
    memcpy(file->opened, name, sizeof name);
    pith_npy_write_header(stream, type, shape);
    file->header.bytes = ftello(stream);
    off_t bytes = pith_type_size(type);
    for (int d = 0; d < shape.rank; ++d)
        bytes *= shape.extent[d];
    int error = fflush(stream) || (exists && fchmod(fileno(stream), old.st_mode)) ? errno : 0;
    if (!error && fallocate(fileno(stream), 0, file->header.bytes, bytes) && errno != EOPNOTSUPP)
        error = errno;
    error = fclose(stream) && !error ? errno : error;
    return error ? file_failure(path, strerror(error)) : PITH_OK;
}

static pith_status fetch_box(const char *call, pith_queue *queue, const pith_mpi_grid *grid, pith_view *field,
                             box *b)
{
    PITH_TRY(find_box(call, queue, grid, field, b));
    PITH_TRY(stage(b, false));
    return pith_deep_copy(b->on_host, b->in_field);
}

pith_status pith_mpi_field_write(pith_queue *queue, pith_mpi_grid *grid, const char *path, pith_view *field)
{
    if (!grid)
        return pith_refuse_null("the grid");
    pith_mpi_partition *all = grid->info.partition;
    const bool is_first = all->info.rank == 0;
    PITH_SCOPED(box) b = {0};
    file_facts file = {0};
    char target[PATH_MAX];
    PITH_TRY(pith_mpi_check_in(all, fetch_box(__func__, queue, grid, field, &b), NULL));
    const pith_type type = pith_view_describe(field)->type;
    PITH_TRY(pith_mpi_check_same(__func__, all->comm, "the field's type or components",
                                 type + 16 * b.whole.extent[0]));
    pith_status status =
        pith_agreed(all->comm, is_first ? begin_file(path, type, b.whole, &file, target) : PITH_OK);
    MPI_Bcast(&file, sizeof file, MPI_BYTE, 0, all->comm);
    if (!status)
        status = transfer(all->comm, &file, &b, true);
    if (!status && is_first && rename(file.opened, target))
        status = file_failure(path, strerror(errno));
    if (status && is_first && *file.opened)
        unlink(file.opened);
    return pith_agreed(all->comm, status);
}

/* ---- Reading ---- */

static pith_status read_header(const char *path, const pith_view_info *field, pith_shape shape,
                               file_facts *file)
{
    struct stat facts;
    PITH_TRY(name_file(path, file));
    snprintf(file->opened, sizeof file->opened, "%s", path);
    if (stat(path, &facts) == 0 && !S_ISREG(facts.st_mode))
        return file_failure(path, "it is not a regular file");
    FILE *stream = fopen(path, "r");
    if (!stream)
        return pith_fail(pith_file_status(errno), "%s: %s", path, strerror(errno));
    const pith_status status =
        pith_npy_read_header(stream, facts.st_size, field->label, field->type, &file->header);
    fclose(stream);
    PITH_TRY(pith_in_context(status, "%s", path));
    char found[PITH_SHAPE_TEXT], wanted[PITH_SHAPE_TEXT];
    if (strcmp(pith_npy_shape(file->header.shape, found), pith_npy_shape(shape, wanted)) != 0)
        return pith_fail(PITH_ERROR_FILE, "%s: has shape %s, but %s must have %s", path, found, field->label,
                         wanted);
    return PITH_OK;
}

pith_status pith_mpi_field_read(pith_queue *queue, pith_mpi_grid *grid, const char *path, pith_view *field)
{
    if (!grid)
        return pith_refuse_null("the grid");
    pith_mpi_partition *all = grid->info.partition;
    PITH_SCOPED(box) b = {0};
    file_facts file = {0};
    PITH_TRY(pith_mpi_check_in(all, find_box(__func__, queue, grid, field, &b), NULL));
    const pith_view_info *info = pith_view_describe(field);
    PITH_TRY(pith_mpi_check_same(__func__, all->comm, "the field's type or components",
                                 info->type + 16 * b.whole.extent[0]));
    PITH_TRY(pith_agreed(all->comm, all->info.rank == 0 ? read_header(path, info, b.whole, &file) : PITH_OK));
    MPI_Bcast(&file, sizeof file, MPI_BYTE, 0, all->comm);
    PITH_TRY(pith_agreed(all->comm, stage(&b, file.header.is_column_major)));
    PITH_TRY(transfer(all->comm, &file, &b, false));
    pith_npy_order_bytes(&file.header, info->type, pith_view_describe(b.on_host)->count,
                         pith_data_of(b.on_host));
    return pith_agreed(all->comm, pith_deep_copy(b.in_field, b.on_host));
}
