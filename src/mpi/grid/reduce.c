/* A reduction over a grid. Each tile is a chunk. Their values are joined along the last dimension, in the
 * tree that joins the chunks of a range, and those results along the one before. So the order depends on the
 * grid alone. Along each dimension a rank joins the subtrees that it has whole, and sends only their roots.
 */
#include "mpi/grid/grid.h"

enum { MOST_ROOTS = 2 * 64 }; /* of one rank in one line */

static pith_mpi_grid *grid_of(pith_distributed_range *distributed)
{
    return ((pith_grid_range *)distributed)->grid;
}

static pith_index own_tiles(const pith_mpi_grid *g, int d)
{
    return pith_length_of(pith_tiles_at(&g->axes[d], g->axes[d].place));
}

/* ---- A launch ---- */

/* Room for the own tiles' values, and after them for what a line of ranks sends. */
static pith_status reserve(pith_mpi_grid *g, const pith_kernel_ *kernel)
{
    pith_index tiles = 1, arriving = 0;
    for (int d = 0; d < 3; ++d) {
        arriving = pith_larger(
            arriving, tiles * pith_smaller(g->axes[d].tiles, (pith_index)MOST_ROOTS * g->axes[d].ranks));
        tiles *= pith_larger(own_tiles(g, d), 1);
    }
    const pith_index bytes = pith_align((tiles + arriving) * kernel->value_size, PITH_BRIDGE_ALIGNMENT);
    if (bytes > INT32_MAX)
        return pith_refuse("the tiles' values would take more than 2 GiB on one rank");
    if (bytes > g->room) {
        free(g->values);
        g->values = aligned_alloc(PITH_BRIDGE_ALIGNMENT, (size_t)bytes);
        g->room = g->values ? bytes : 0;
    }
    if (!g->values)
        return pith_out_of_memory();
    for (pith_index k = 0; k < tiles; ++k)
        kernel->start(g->values + k * kernel->value_size);
    return PITH_OK;
}

static pith_status tile_range(pith_distributed_range *distributed, const pith_kernel_ *kernel,
                              const pith_index *begin, const pith_index *end, pith_index *tile)
{
    pith_mpi_grid *g = grid_of(distributed);
    if (distributed != &g->owned.base)
        return pith_refuse("a reduction over a grid needs pith_mpi_grid_range with a reach of 0");
    g->taken = 0;
    g->launched[2] = 1;
    for (int d = 0; d < g->info.cells.rank; ++d) {
        const pith_grid_axis *axis = &g->axes[d];
        if (end[d] > begin[d] &&
            (begin[d] != axis->ghosts + pith_tiles_at(axis, axis->place).begin * axis->tile ||
             end[d] > axis->ghosts + axis->cells))
            return pith_refuse(
                "a reduction over a grid must begin where the interior does, and end within it");
        g->launched[d] = pith_ceil_div(end[d] - begin[d], axis->tile);
        tile[d] = axis->tile;
    }
    return reserve(g, kernel);
}

static void take(pith_distributed_range *distributed, const pith_kernel_ *kernel, const void *values,
                 pith_index count)
{
    pith_mpi_grid *g = grid_of(distributed);
    const pith_index size = kernel->value_size, rows = own_tiles(g, 1), length = own_tiles(g, 2);
    for (pith_index k = 0; k < count; ++k, ++g->taken) {
        const pith_index line = g->taken / g->launched[2];
        const pith_index place =
            (line / g->launched[1] * rows + line % g->launched[1]) * length + g->taken % g->launched[2];
        memcpy(g->values + place * size, (const char *)values + k * size, (size_t)size);
    }
}

/* ---- Joining along one dimension ---- */

/* The largest subtree that begins at `first` and ends by `end`. The last of all may be cut short. */
static pith_index subtree_at(const pith_grid_axis *axis, pith_index first, pith_index end)
{
    const pith_index room =
        end == axis->tiles ? pith_power_above(end - first) : pith_power_below(end - first);
    return first == 0 ? room : pith_smaller(first & -first, room);
}

static int roots_at(const pith_grid_axis *axis, int place)
{
    int count = 0;
    for (pith_interval left = pith_tiles_at(axis, place); left.begin < left.end; ++count)
        left.begin += subtree_at(axis, left.begin, left.end);
    return count;
}

/* Replaces each line of own tiles with the roots of its subtrees, packed together. */
static void join_own(const pith_grid_axis *axis, const pith_kernel_ *kernel, pith_index lines, char *values)
{
    const pith_index size = kernel->value_size;
    const pith_interval own = pith_tiles_at(axis, axis->place);
    char *root = values;
    for (pith_index line = 0; line < lines; ++line)
        for (pith_index first = own.begin, count; first < own.end;
             first += count, values += count * size, root += size) {
            count = pith_smaller(subtree_at(axis, first, own.end), own.end - first);
            for (pith_index apart = 1; apart < count; apart *= 2)
                for (pith_index left = 0; left + apart < count; left += 2 * apart)
                    kernel->join(values + left * size, values + (left + apart) * size);
            memmove(root, values, (size_t)size);
        }
}

/* `roots` has those of each rank in turn, and for each rank those of each line. */
static const char *join_roots(const pith_grid_axis *axis, const pith_kernel_ *kernel, pith_index lines,
                              pith_index line, char *roots)
{
    char *pending[MOST_ROOTS] = {roots};
    int top = -1;
    for (int place = 0; place < axis->ranks; ++place) {
        const pith_index bytes = (pith_index)roots_at(axis, place) * kernel->value_size;
        char *root = roots + line * bytes;
        for (pith_interval left = pith_tiles_at(axis, place); left.begin < left.end;
             root += kernel->value_size) {
            const pith_index length = subtree_at(axis, left.begin, left.end);
            left.begin += length;
            pending[++top] = root;
            for (pith_index pair = length; top > 0 && (!(left.begin & pair) || left.begin >= axis->tiles);
                 pair *= 2, --top)
                kernel->join(pending[top - 1], pending[top]);
        }
        roots += lines * bytes;
    }
    return pending[0];
}

/* Leaves a value for each line. `counts` has room for two numbers for each rank. */
static void join_along(const pith_grid_axis *axis, const pith_kernel_ *kernel, pith_index lines, char *values,
                       char *arrived, int *counts)
{
    join_own(axis, kernel, lines, values);
    if (axis->ranks == 1)
        return;
    int *places = counts + axis->ranks;
    for (int place = 0; place < axis->ranks; ++place) {
        counts[place] = (int)(lines * roots_at(axis, place) * kernel->value_size);
        places[place] = place ? places[place - 1] + counts[place - 1] : 0;
    }
    MPI_Allgatherv(values, counts[axis->place], MPI_BYTE, arrived, counts, places, MPI_BYTE, axis->line);
    for (pith_index line = 0; line < lines; ++line)
        memcpy(values + line * kernel->value_size, join_roots(axis, kernel, lines, line, arrived),
               (size_t)kernel->value_size);
}

static pith_status join(pith_distributed_range *distributed, pith_status status, const pith_kernel_ *kernel,
                        void *value)
{
    const pith_mpi_grid *g = grid_of(distributed);
    pith_mpi_partition *all = g->info.partition;
    PITH_HEAP int *counts = NULL;
    if (!status)
        status = PITH_ALLOCATE(counts, 2L * all->info.ranks);
    const pith_status agreed = pith_mpi_check_in(all, status, NULL);
    PITH_TRY(agreed ? agreed : status);
    PITH_TRY(pith_mpi_check_same(kernel->name, all->comm, "the size of the reducers", kernel->value_size));
    const pith_index tiles =
        pith_larger(own_tiles(g, 0), 1) * pith_larger(own_tiles(g, 1), 1) * pith_larger(own_tiles(g, 2), 1);
    for (int d = 2; d >= 0; --d)
        join_along(&g->axes[d], kernel, (d > 0 ? own_tiles(g, 0) : 1) * (d > 1 ? own_tiles(g, 1) : 1),
                   g->values, g->values + tiles * kernel->value_size, counts);
    memcpy(value, g->values, (size_t)kernel->value_size);
    return PITH_OK;
}

static void hold(pith_distributed_range *distributed, pith_status status)
{
    pith_mpi_defer(grid_of(distributed)->info.partition, status);
}

void pith_start_grid_ranges(pith_mpi_grid *grid)
{
    grid->owned = grid->other = (pith_grid_range){
        {.chunk = PITH_TILE_CELLS, .take = take, .join = join, .hold = hold, .tile = tile_range}, grid};
}
