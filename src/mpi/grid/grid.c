/* Dividing a grid among ranks, and the fields and ranges that follow from that. */
#include "mpi/grid/grid.h"

#define MOST_CELLS ((pith_index)1 << 40) /* along an axis */

/* ---- Axes ---- */

pith_interval pith_tiles_at(const pith_grid_axis *axis, int place)
{
    const pith_index each = axis->tiles / axis->ranks, extra = axis->tiles % axis->ranks;
    return (pith_interval){place * each + pith_smaller(place, extra),
                           (place + 1) * each + pith_smaller(place + 1, extra)};
}

pith_interval pith_owned_at(const pith_grid_axis *axis, int place)
{
    const pith_interval tiles = pith_tiles_at(axis, place);
    const pith_index outer = axis->periodic ? 0 : axis->ghosts;
    if (tiles.begin == tiles.end)
        return (pith_interval){0, 0};
    return (pith_interval){axis->ghosts + (tiles.begin == 0 ? -outer : tiles.begin * axis->tile),
                           axis->ghosts +
                               (tiles.end == axis->tiles ? axis->cells + outer : tiles.end * axis->tile)};
}

/* Within the whole, unless it shrinks. */
static pith_interval grown(const pith_grid_axis *axis, pith_interval owned, pith_index reach)
{
    if (owned.begin == owned.end)
        return owned;
    reach = pith_larger(pith_smaller(reach, 4 * MOST_CELLS), -4 * MOST_CELLS);
    const pith_index begin = pith_smaller(pith_larger(owned.begin - reach, 0), owned.end);
    return (pith_interval){
        begin, pith_larger(begin, pith_smaller(owned.end + reach, axis->cells + 2 * axis->ghosts))};
}

pith_interval pith_held_at(const pith_grid_axis *axis, int place)
{
    return grown(axis, pith_owned_at(axis, place), axis->ghosts);
}

/* ---- Making a grid ---- */

static pith_status read_axes(pith_shape cells, const pith_mpi_grid_options *options, pith_grid_axis axes[3])
{
    static const pith_index tiles[2][3] = {{8, 128, 1}, {4, 4, 64}};
    if (cells.rank < 2 || cells.rank > 3)
        return pith_refuse("a grid has 2 or 3 dimensions, not %d", cells.rank);
    for (int d = 0; d < 3; ++d) {
        const pith_index tile = tiles[cells.rank - 2][d];
        axes[d] = d < cells.rank ? (pith_grid_axis){cells.extent[d], options->ghosts[d], tile,
                                                    .periodic = options->periodic[d], options->ranks[d]}
                                 : (pith_grid_axis){1, .tile = 1, .ranks = 1};
        axes[d].line = MPI_COMM_NULL;
        if (axes[d].cells < 1 || axes[d].cells > MOST_CELLS || axes[d].ghosts < 0 ||
            axes[d].ghosts > MOST_CELLS || axes[d].ranks < 0)
            return pith_refuse(
                "dimension %d must have from 1 to 2^40 cells, and no negative number of ghosts or ranks", d);
        axes[d].tiles = pith_ceil_div(axes[d].cells, tile);
    }
    return PITH_OK;
}

/* The cells of the largest box, with a rim that counts several times, since it also travels. */
static double cost_of(const pith_grid_axis axes[3], const int ranks[3])
{
    double cost = 1;
    for (int d = 0; d < 3; ++d) {
        const pith_index side =
            pith_smaller(pith_ceil_div(axes[d].tiles, ranks[d]) * axes[d].tile, axes[d].cells);
        cost *= (double)(side + (ranks[d] > 1 ? 4 * pith_larger(axes[d].ghosts, 1) : 0));
    }
    return cost;
}

static pith_status choose_ranks(int total, pith_grid_axis axes[3])
{
    int best[3] = {0};
    for (int a = total; a > 0; --a)
        for (int b = total % a ? 0 : total / a; b > 0; --b) {
            const int ranks[3] = {a, b, total / a / b};
            bool fits = a * b * ranks[2] == total;
            for (int d = 0; d < 3; ++d)
                fits &= !axes[d].ranks || axes[d].ranks == ranks[d];
            if (fits && (!best[0] || cost_of(axes, ranks) < cost_of(axes, best)))
                memcpy(best, ranks, sizeof best);
        }
    if (!best[0])
        return pith_refuse("the ranks along the dimensions cannot be made to multiply to %d", total);
    for (int d = 0; d < 3; ++d)
        axes[d].ranks = best[d];
    return PITH_OK;
}

static pith_status divide(MPI_Comm comm, pith_shape cells, const pith_mpi_grid_options *options,
                          pith_mpi_grid **grid)
{
    pith_grid_axis axes[3];
    int rank, ranks;
    MPI_Comm_rank(comm, &rank);
    MPI_Comm_size(comm, &ranks);
    PITH_TRY(read_axes(cells, options, axes));
    PITH_TRY(choose_ranks(ranks, axes));
    PITH_TRY(PITH_ALLOCATE(*grid, 1));
    pith_mpi_grid *g = *grid;
    *g = (pith_mpi_grid){
        .info = {cells, .options = *options}, .references = 1, .axes = {axes[0], axes[1], axes[2]}};
    double held = 1;
    for (int d = 2; d >= 0; rank /= axes[d--].ranks) {
        g->axes[d].place = rank % axes[d].ranks;
        g->held[d] = pith_held_at(&axes[d], g->axes[d].place);
        g->info.options.ranks[d] = axes[d].ranks;
        g->info.begin[d] = pith_owned_at(&axes[d], g->axes[d].place).begin;
        g->info.end[d] = pith_owned_at(&axes[d], g->axes[d].place).end;
        held *= (double)pith_length_of(g->held[d]);
    }
    pith_start_grid_ranges(g);
    return held > INT32_MAX ? pith_refuse("a rank may hold at most 2^31 - 1 cells, not %.0f", held) : PITH_OK;
}

static pith_status connect(const char *call, pith_mpi_grid *g)
{
    const pith_mpi_partition *all = g->info.partition;
    PITH_TRY(pith_mpi_check_same(call, all->comm, "the number of dimensions", g->info.cells.rank));
    for (pith_grid_axis *axis = g->axes; axis < g->axes + 3; ++axis) {
        PITH_TRY(pith_mpi_check_same(call, all->comm, "the number of cells", axis->cells));
        PITH_TRY(pith_mpi_check_same(call, all->comm, "the number of ghosts, or periodicity,",
                                     2 * axis->ghosts + axis->periodic));
        PITH_TRY(pith_mpi_check_same(call, all->comm, "the number of ranks along a dimension", axis->ranks));
    }
    for (int d = 2, step = 1; d >= 0; step *= g->axes[d--].ranks)
        if (g->axes[d].ranks > 1)
            MPI_Comm_split(all->comm, all->info.rank - g->axes[d].place * step, g->axes[d].place,
                           &g->axes[d].line);
    return PITH_OK;
}

static void pith_mpi_grid_drop(pith_mpi_grid **grid)
{
    pith_mpi_grid_release(*grid);
}

pith_status pith_mpi_grid_create(MPI_Comm comm, pith_shape cells, const pith_mpi_grid_options *options,
                                 pith_mpi_grid **grid)
{
    if (grid)
        *grid = NULL;
    PITH_TRY(pith_mpi_check_comm(__func__, comm));
    PITH_SCOPED(pith_mpi_grid) *g = NULL;
    PITH_TRY(pith_agreed(
        comm, grid ? pith_in_context(divide(comm, cells, options ? options : &(pith_mpi_grid_options){0}, &g),
                                     "%s", __func__)
                   : pith_refuse_null("the place for the grid")));
    PITH_TRY(pith_mpi_partition_from_counts(comm, pith_held_cells(g), &g->info.partition));
    PITH_TRY(connect(__func__, g));
    *grid = PITH_KEEP(g);
    return PITH_OK;
}

void pith_mpi_grid_release(pith_mpi_grid *grid)
{
    if (!grid || --grid->references > 0)
        return;
    for (int d = 0; d < 3; ++d)
        pith_mpi_comm_drop(&grid->axes[d].line);
    pith_mpi_partition_release(grid->info.partition);
    free(grid->values);
    free(grid);
}

const pith_mpi_grid_info *pith_mpi_grid_describe(const pith_mpi_grid *grid)
{
    return grid ? &grid->info : NULL;
}

/* ---- Fields ---- */

static pith_status create_field(pith_device *device, const char *label, pith_type type, int components,
                                const pith_mpi_grid *grid, pith_view **field)
{
    const int first = components != 0;
    pith_shape held = {first + grid->info.cells.rank, {components}}, whole = held;
    pith_index origin[PITH_MAX_RANK] = {0};
    for (int d = 0; d < grid->info.cells.rank; ++d) {
        held.extent[first + d] = pith_length_of(grid->held[d]);
        whole.extent[first + d] = grid->axes[d].cells + 2 * grid->axes[d].ghosts;
        origin[first + d] = grid->held[d].begin;
    }
    PITH_SCOPED(pith_view) *plain = NULL;
    PITH_TRY(pith_view_create(device, label, type, held, &plain));
    return pith_view_place(plain, whole, origin, field);
}

pith_status pith_mpi_field_create(pith_device *device, const char *label, pith_type type, int components,
                                  pith_mpi_grid *grid, pith_view **field)
{
    if (field)
        *field = NULL;
    if (!grid)
        return pith_refuse_null("the grid");
    PITH_SCOPED(pith_view) *made = NULL;
    PITH_TRY(pith_agreed(grid->info.partition->comm,
                         field ? create_field(device, label, type, components, grid, &made)
                               : pith_refuse_null("the place for the field")));
    *field = PITH_KEEP(made);
    return PITH_OK;
}

pith_status pith_check_field(const char *call, pith_queue *queue, const pith_mpi_grid *grid,
                             const pith_view *field, pith_index *components)
{
    const pith_view_info *info = pith_view_describe(field);
    if (!info)
        return pith_refuse("%s: a field is NULL", call);
    const int first = info->shape.rank - grid->info.cells.rank;
    bool fits = (first == 0 || first == 1) && info->contiguous;
    pith_index stride = 1;
    for (int d = grid->info.cells.rank - 1; fits && d >= 0;
         stride *= pith_larger(pith_length_of(grid->held[d--]), 1))
        fits = info->shape.extent[first + d] == pith_length_of(grid->held[d]) &&
               info->stride[first + d] == stride;
    if (!fits)
        return pith_refuse("%s: view '%s' is not a field of this grid", call, info->label);
    *components = first ? info->shape.extent[0] : 0;
    return pith_bridge.check_array(call, queue, "a field", PITH_WINDOW(field, 0, info->type, info->count),
                                   pith_bridge.any_type);
}

/* ---- Ranges ---- */

static pith_policy clipped(pith_mpi_grid *grid, pith_policy range, const pith_interval box[3],
                           pith_grid_range *kind)
{
    const int rank = grid->info.cells.rank;
    if (range.kind_ != rank)
        return (pith_policy){.distributed_ = &kind->base}; /* which a launch refuses */
    for (int d = 0; d < rank && d < 3; ++d) {
        pith_index *begin = &range.begin_[3 - rank + d], *end = &range.end_[3 - rank + d];
        if (*end < *begin)
            continue; /* likewise */
        *begin = pith_larger(*begin, box[d].begin);
        *end = pith_larger(*begin, pith_smaller(*end, box[d].end));
    }
    range.distributed_ = &kind->base;
    return range;
}

static pith_interval within(const pith_mpi_grid *grid, int d, pith_index reach)
{
    return grown(&grid->axes[d], (pith_interval){grid->info.begin[d], grid->info.end[d]}, reach);
}

pith_policy pith_mpi_grid_range(pith_mpi_grid *grid, pith_policy range, pith_index reach)
{
    if (!grid)
        return (pith_policy){0};
    const pith_interval box[3] = {within(grid, 0, reach), within(grid, 1, reach), within(grid, 2, reach)};
    return clipped(grid, range, box, reach == 0 ? &grid->owned : &grid->other);
}

pith_policy pith_mpi_grid_rim(pith_mpi_grid *grid, pith_policy range, pith_index depth, int side)
{
    if (!grid || depth < 0 || side < 0 || side >= 2 * grid->info.cells.rank)
        return (pith_policy){0};
    pith_interval box[3];
    for (int d = 0; d < 3; ++d)
        box[d] = within(grid, d, d < side / 2 ? -depth : 0);
    const pith_interval inner = within(grid, side / 2, -depth);
    box[side / 2] = side % 2 ? (pith_interval){inner.end, box[side / 2].end}
                             : (pith_interval){box[side / 2].begin, inner.begin};
    return clipped(grid, range, box, &grid->other);
}
