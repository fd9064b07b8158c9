/* An exchange is a halo whose rows are the cells that the ranks hold, and whose element is a cell's record of
 * all the fields. */
#include "mpi/gather.h"
#include "mpi/grid/exchange_kernels.h"
#include "mpi/grid/grid.h"
#include "mpi/halo.h"

struct pith_mpi_exchange {
    pith_mpi_grid *grid;
    pith_mpi_halo *halo;
    pith_view *places, *records; /* of the cells that this rank holds and does not own */
    pith_index planes;
    int count;
    pith_view *fields[];
};

/* ---- Planning ---- */

/* Where the owner of an index holds it. */
typedef struct {
    pith_index place, offset, length;
} source;

static source source_of(const pith_grid_axis *axis, pith_index index)
{
    pith_index inside = index - axis->ghosts;
    if (axis->periodic) {
        inside = (inside % axis->cells + axis->cells) % axis->cells;
        index = inside + axis->ghosts;
    }
    const pith_index tile = pith_smaller(pith_larger(inside, 0) / axis->tile, axis->tiles - 1);
    const pith_index each = axis->tiles / axis->ranks, extra = axis->tiles % axis->ranks;
    const pith_index place = tile < extra * (each + 1) ? tile / (each + 1) : (tile - extra) / each;
    const pith_interval held = pith_held_at(axis, (int)place);
    return (source){place, index - held.begin, pith_length_of(held)};
}

static pith_index row_for(const pith_mpi_grid *g, const pith_index at[3])
{
    pith_index rank = 0, cell = 0;
    for (int d = 0; d < 3; ++d) {
        const source from = source_of(&g->axes[d], at[d]);
        rank = rank * g->axes[d].ranks + from.place;
        cell = cell * from.length + from.offset;
    }
    return g->info.partition->starts[rank] + cell;
}

static void list_ghosts(const pith_mpi_grid *g, pith_index *wanted, int32_t *places)
{
    const int last = g->info.cells.rank - 1;
    for (pith_index cell = 0; cell < pith_held_cells(g);) {
        pith_index at[3], rest = cell;
        bool is_owned = true;
        for (int d = 2; d >= 0; rest /= pith_length_of(g->held[d--])) {
            at[d] = g->held[d].begin + rest % pith_length_of(g->held[d]);
            is_owned &= at[d] >= g->info.begin[d] && at[d] < g->info.end[d];
        }
        if (!is_owned) {
            *wanted++ = row_for(g, at);
            *places++ = (int32_t)cell;
        }
        cell += is_owned ? g->info.end[last] - at[last] : 1;
    }
}

static pith_status take_fields(const char *call, pith_queue *queue, pith_view *const *fields, int count,
                               pith_mpi_exchange *e)
{
    for (; e->count < count; ++e->count) {
        pith_view *field = fields[e->count];
        pith_index components;
        PITH_TRY(pith_check_field(call, queue, e->grid, field, &components));
        if (pith_view_describe(field)->type != pith_view_describe(fields[0])->type)
            return pith_refuse("%s: the fields '%s' and '%s' have different types", call,
                               pith_view_describe(fields[0])->label, pith_view_describe(field)->label);
        e->planes += pith_larger(components, 1);
        e->fields[e->count] = pith_view_retain(field);
    }
    return PITH_OK;
}

static pith_status plan_locally(const char *call, pith_queue *queue, pith_mpi_grid *g, int count,
                                pith_view *const *fields, pith_mpi_exchange **made, pith_index **wanted)
{
    if (count < 1 || !fields)
        return pith_refuse("%s: there must be at least one field", call);
    pith_mpi_exchange *e = *made = pith_allocate(1, sizeof *e + (size_t)count * sizeof(pith_view *));
    if (!e)
        return pith_out_of_memory();
    e->grid = g;
    g->references += 1;
    PITH_TRY(take_fields(call, queue, fields, count, e));
    pith_index owned = 1;
    for (int d = 0; d < 3; ++d)
        owned *= g->info.end[d] - g->info.begin[d];
    const pith_index ghosts = pith_held_cells(g) - owned;
    PITH_TRY(PITH_ALLOCATE(*wanted, ghosts));
    PITH_TRY(pith_host_array("places of ghosts", PITH_I32, ghosts, &e->places));
    list_ghosts(g, *wanted, pith_data_of(e->places));
    PITH_TRY(pith_move_to(pith_queue_device(queue), &e->places));
    const pith_type type = pith_view_describe(fields[0])->type,
                    record = pith_struct_type("cell", (size_t)(e->planes * pith_type_size(type)),
                                              (size_t)pith_bridge.type_alignment(type));
    return pith_view_create(pith_queue_device(queue), "ghost cells", record, PITH_SHAPE(ghosts), &e->records);
}

/* ---- Moving cells between the fields and records ---- */

static pith_status move_cells(pith_queue *queue, const pith_mpi_exchange *e, bool packs, pith_view *cells,
                              pith_view *records)
{
    const pith_mpi_words element = pith_mpi_words_of(e->fields[0]);
    const pith_index count = pith_view_describe(cells)->count;
    pith_record_place at = {e->planes * element.words, 0, element.words, pith_held_cells(e->grid)};
    for (int k = 0; k < e->count && count > 0; ++k) {
        const pith_index planes = pith_view_describe(e->fields[k])->count / at.cells;
        PITH_TRY((packs ? PITH_FOR_WORD(element.word, pith_pack_cells)
                        : PITH_FOR_WORD(element.word, pith_unpack_cells))(
            queue, pith_range_2d(0, planes, 0, count), at, cells,
            PITH_WINDOW(e->fields[k], 0, element.word, planes * at.cells * at.words),
            PITH_WINDOW(records, 0, element.word, count * at.record)));
        at.first += planes * at.words;
    }
    return PITH_OK;
}

static pith_status pack(void *exchange, pith_queue *queue, pith_view *picks, pith_view *records)
{
    return move_cells(queue, exchange, true, picks, records);
}

/* ---- The calls ---- */

static void pith_mpi_exchange_drop(pith_mpi_exchange **exchange)
{
    pith_mpi_exchange_destroy(*exchange);
}

pith_status pith_mpi_exchange_create(pith_queue *queue, pith_mpi_grid *grid, int count,
                                     pith_view *const *fields, pith_mpi_exchange **exchange)
{
    if (exchange)
        *exchange = NULL;
    if (!grid)
        return pith_refuse_null("the grid");
    PITH_SCOPED(pith_mpi_exchange) *e = NULL;
    PITH_HEAP pith_index *wanted = NULL;
    PITH_TRY(pith_agreed(grid->info.partition->comm,
                         exchange ? plan_locally(__func__, queue, grid, count, fields, &e, &wanted)
                                  : pith_refuse_null("the place for the exchange")));
    const pith_view_info *records = pith_view_describe(e->records);
    PITH_TRY(
        pith_mpi_halo_create(queue, grid->info.partition, records->type, records->count, wanted, &e->halo));
    e->halo->pack = pack;
    e->halo->packer = e;
    *exchange = PITH_KEEP(e);
    return PITH_OK;
}

pith_status pith_mpi_exchange_begin(pith_queue *queue, pith_mpi_exchange *exchange)
{
    if (!exchange)
        return pith_refuse_null("the exchange");
    pith_mpi_halo *halo = exchange->halo;
    if (halo->begun)
        return pith_mpi_defer(halo->partition,
                              pith_refuse("%s: the previous exchange has not ended", __func__));
    const pith_status checked =
        pith_bridge.check_array(__func__, queue, "the exchange", exchange->records, pith_bridge.any_type);
    return pith_mpi_defer(halo->partition,
                          pith_mpi_halo_start(queue, halo, checked, NULL, exchange->records));
}

pith_status pith_mpi_exchange_end(pith_mpi_exchange *exchange)
{
    if (!exchange)
        return pith_refuse_null("the exchange");
    pith_mpi_halo *halo = exchange->halo;
    const bool is_sound = halo->target != NULL;
    pith_status status =
        halo->begun ? pith_mpi_halo_finish(halo) : pith_refuse("%s: no exchange has begun", __func__);
    if (!status && is_sound)
        status = move_cells(halo->queue, exchange, false, exchange->places, exchange->records);
    return pith_mpi_defer(halo->partition, status);
}

void pith_mpi_exchange_destroy(pith_mpi_exchange *exchange)
{
    if (!exchange)
        return;
    pith_mpi_halo_destroy(exchange->halo);
    for (int k = 0; k < exchange->count; ++k)
        pith_view_release(exchange->fields[k]);
    pith_view_release(exchange->places);
    pith_view_release(exchange->records);
    pith_mpi_grid_release(exchange->grid);
    free(exchange);
}

const pith_mpi_halo_info *pith_mpi_exchange_describe(const pith_mpi_exchange *exchange)
{
    return exchange ? &exchange->halo->info : NULL;
}
