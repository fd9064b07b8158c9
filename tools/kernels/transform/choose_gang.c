/* The cost model. Running in step pays where a loop's accesses are neighbours across the gang, or where each
 * iteration waits on its own chain of operations. It does harm where a loop vectorises better along itself.
 */
#include "transform/passes.h"
#include "transform/variance.h"

enum {
    GANG_BYTES = 256, /* of one variable: four of the widest vectors, which hides an operation's latency */
    WIDEST_VECTOR = 64,
    NARROW_GANG = 8,        /* lanes that each walk a row of their own; more would evict each other's lines */
    WIDE_GANG_BYTES = 2048, /* where the gang walks down columns: enough of each row for the prefetcher */
    STRIP = 256,            /* iterations of a body whose statements run in several loops */
    ROWS = 4,
    FEW_VARIABLES = 2,          /* that a loop may carry, for ROWS of each to fit in registers */
    OPERATIONS_PER_GATHER = 14, /* beside which gathering an operand costs little */
    SHORT_TURN = 40,
    LIGHT_BODY = 48, /* in operations */
    MOST_PRIVATE_BYTES = 128 << 10,
};

typedef struct {
    const kernel *kernel;
    bool on_gpu;
    variables varying;
    remarks *told;
    nodes loops;
    variables kept; /* that loops which are not ganged assign */
    bool is_narrow, only_computes, walks_columns, walks_table;
} chooser;

typedef struct {
    int paces[SCATTERED + 1];
} pace_counts;

static pace_counts count_paces(nodes accesses, const variable *moved, variables changing)
{
    pace_counts counted = {0};
    EACH(each, accesses)
        ++counted.paces[pace_of((*each)->a, moved, changing)];
    return counted;
}

static variables carried_by(node *loop)
{
    const contents in = contents_of(loop->b);
    variables carried = {0};
    EACH(each, in.assigned)
        if (!has(in.declared, *each) && !is_integer((*each)->type))
            APPEND(carried, *each);
    return carried;
}

/* Whether a turn reads what an earlier one may have stored. */
static bool recurs_in_memory(const contents *in)
{
    EACH(store, in->accesses)
        EACH(other, in->accesses)
            if ((*store)->kind == ASSIGN &&
                ((*store)->a->place->parameters & (*other)->a->place->parameters) &&
                !is_same_tree((*store)->a, (*other)->a))
                return true;
    return false;
}

static bool find_table(node *at, void *context)
{
    chooser *c = context;
    c->walks_table |= at->kind == ASSIGN && at->a->kind == ELEMENT && variable_of(at->a) &&
                      varies(c->kernel, at->a->b, c->varying);
    return true;
}

/* Why the loop is better left to each iteration, which may go without saying; or NULL. */
static const char *reason_to_keep(chooser *c, node *loop)
{
    const contents in = contents_of(loop);
    const bool is_uneven = varies(c->kernel, loop->a, c->varying);
    if (loop->text && strcmp(loop->text, ALONG_ITSELF) == 0)
        return "";
    if (loop->is_impure || in.hands_pointers)
        return "it has an atomic, or calls a helper that could not be inlined";
    if (c->on_gpu)
        return is_uneven ? "its count differs between iterations" : NULL;
    if (c->walks_table)
        return "data choose the elements of a private array";
    const pace_counts across = count_paces(in.accesses, lane_index(c->kernel), c->varying);
    const variable *counter = loop->c ? loop->c->a->variable : NULL;
    const variables changing = unsteady_in(in);
    const pace_counts along = count_paces(counter ? in.accesses : (nodes){0}, counter, changing);
    const long apart = across.paces[STRIDED] + across.paces[SCATTERED];
    const bool is_chain = carried_by(loop).count > 0 || recurs_in_memory(&in);
    if (apart == 0 || (has_far_case(loop) && !is_uneven))
        return NULL;
    if (counter && !is_chain && along.paces[STRIDED] + along.paces[SCATTERED] == 0)
        return "it vectorises better along itself";
    if (is_uneven && across.paces[SCATTERED] > 0)
        return "its count and its subscripts depend on data";
    if (in.operations >= OPERATIONS_PER_GATHER * apart && across.paces[STRIDED] == 0)
        return NULL;
    c->is_narrow |= is_chain && !is_uneven;
    c->only_computes |= in.operations >= 2 * apart * OPERATIONS_PER_GATHER;
    return is_chain && !is_uneven ? NULL : "neighbouring iterations reach distant elements in it";
}

/* Whether FIXED parameters and constants alone count its turns, which are then likely to be few. */
static bool is_fixed_loop(const chooser *c, node *loop)
{
    return loop->variable && loop->a && is_decided_by_fixed(c->kernel, loop->a, loop->variable) &&
           contents_of(loop->b).operations < SHORT_TURN;
}

static bool walks_columns(const chooser *c, node *loop)
{
    const contents in = contents_of(loop);
    const variables changing = unsteady_in(in);
    bool walks = false;
    EACH(each, in.accesses) {
        const pace across = pace_of((*each)->a, lane_index(c->kernel), c->varying);
        if (across > SHORT || !loop->c)
            return false;
        walks |= across == UNIT && pace_of((*each)->a, loop->c->a->variable, changing) == STRIDED &&
                 !is_fixed_loop(c, loop);
    }
    return walks;
}

static bool choose_loop(node *at, void *context)
{
    chooser *c = context;
    if (at->kind != LOOP || is_unrolled(at) || !varies(c->kernel, at, c->varying))
        return !at->type;
    const size_t ganged = c->loops.count;
    bool is_innermost = true;
    EACH_OF(each, contents_of(at->b).loops)
        is_innermost &= is_unrolled(*each) || !varies(c->kernel, *each, c->varying);
    visit_nodes(at->b, choose_loop, c);
    const char *reason = is_innermost ? reason_to_keep(c, at) : c->loops.count == ganged ? "" : NULL;
    if (!reason) {
        APPEND(c->loops, at);
        c->walks_columns |= walks_columns(c, at);
        return false;
    }
    const contents in = contents_of_all(NODES(at->b, at->variable ? NULL : at->c));
    EACH(each, in.assigned)
        if (!has(in.declared, *each))
            add_once(&c->kept, *each);
    if (*reason && c->told)
        remark(c->told, at->where, formatted("each iteration runs this loop alone: %s", reason));
    return false;
}

/* ---- Several rows ---- */

typedef struct {
    const kernel *kernel;
    variables varying;
    bool is_found;
} mask_search;

/* Whether some lanes may skip an access. */
static bool is_conditional(node *at, void *context)
{
    mask_search *s = context;
    if (at->type && !varies(s->kernel, at, s->varying))
        return false;
    s->is_found |= may_skip(at) && contents_of_all(NODES(at->b, at->c)).accesses.count > 0;
    return true;
}

static bool find_mask(node *at, void *context)
{
    mask_search *s = context;
    s->is_found |= (at->kind == IF || at->kind == LOOP) && contains(at, LOOP) && !is_unrolled(at) &&
                   varies(s->kernel, at->a, s->varying);
    return !at->type;
}

static variables seeds(const chooser *c, bool with_lane, bool with_row)
{
    variables made = {0};
    EACH(each, c->kept)
        APPEND(made, *each);
    add_once(&made, with_lane ? lane_index(c->kernel) : NULL);
    add_once(&made, with_row ? row_index(c->kernel) : NULL);
    EACH(each, c->kernel->parameters)
        add_once(&made, each->role == PITH_ROLE_REDUCER_ ? each->variable : NULL);
    return made;
}

/* Whether neighbouring rows load the same elements in the ganged loops, and still count them alike. */
static bool rows_share_loads(const chooser *c, const function *in)
{
    const kernel *of = c->kernel;
    if (!row_index(of) || of->reduces)
        return false;
    const variables by_row = find_varying(of, in->body, seeds(c, false, true));
    mask_search masks = {of, find_varying(of, in->body, seeds(c, true, true)), false};
    visit_nodes(in->body, find_mask, &masks);
    bool shares = false, hinders = masks.is_found;
    EACH(loop, c->loops) {
        hinders |= carried_by(*loop).count > FEW_VARIABLES;
        mask_search guards = {of, c->varying, false};
        visit_nodes(*loop, is_conditional, &guards);
        hinders |= guards.is_found && !c->on_gpu;
        EACH_OF(each, contents_of(*loop).accesses) {
            const pace across = pace_of((*each)->a, lane_index(of), masks.varying);
            shares |= across != STILL && pace_of((*each)->a, row_index(of), by_row) == STILL;
            hinders |= across == SCATTERED || (*each)->kind == ASSIGN;
        }
    }
    return shares && !hinders;
}

/* ---- The body as a whole ---- */

static bool find_order(node *at, void *context)
{
    bool *must_keep = context;
    if (at->type && !is_atomic(at))
        *must_keep |= at->is_impure;
    else if (at->type)
        EACH(each, at->list)
            *must_keep |= (*each)->is_impure;
    else
        *must_keep |= at->a && at->a->is_impure;
    return !at->type;
}

static bool note_widest(node *at, void *context)
{
    int *widest = context;
    if (at->type && at->type->kind == REAL && at->type->bytes > *widest)
        *widest = at->type->bytes;
    return true;
}

/* What the accesses say of the best shape for a tile or a block. */
static void describe_accesses(const chooser *c, const function *in, pith_shape_ *shape)
{
    const kernel *of = c->kernel;
    const contents all = contents_of(in->body);
    const variables by_row = row_index(of) ? find_varying(of, in->body, seeds(c, false, true)) : c->varying;
    parameter_set streamed = 0;
    bool is_dense = true, only_transposes = true;
    EACH(each, all.accesses) {
        const node *place = (*each)->a;
        const pace across = pace_of(place, lane_index(of), c->varying);
        const pace down = row_index(of) ? pace_of(place, row_index(of), by_row) : SCATTERED;
        const int bytes = (int)size_of(place->type);
        if (space_of(place->place) != IN_VIEWS)
            continue;
        shape->transposes |= across == STRIDED && down == UNIT;
        shape->stores_across |= across == STRIDED && (*each)->kind == ASSIGN;
        shape->is_strided |= across == STRIDED;
        shape->has_records |= across == SHORT || across == STRIDED;
        is_dense &= across <= UNIT;
        only_transposes &= across <= UNIT || down == UNIT;
        if (across == UNIT && bytes > shape->dense_bytes)
            shape->dense_bytes = bytes;
        if (across == UNIT && down != STILL && !(streamed & place->place->parameters)) {
            streamed |= place->place->parameters;
            shape->streamed_bytes += bytes;
        }
    }
    EACH(each, all.loops) {
        const bool is_long = !is_unrolled(*each) && !(c->on_gpu && is_fixed_loop(c, *each));
        shape->has_loops |= is_long;
        shape->stores_in_loops |= is_long && contents_of(*each).stores;
    }
    shape->transposes &= !shape->has_loops;
    shape->dense_bytes = is_dense || (shape->transposes && only_transposes) ? shape->dense_bytes : 0;
    shape->is_heavy = all.operations > LIGHT_BODY;
    if (shape->transposes)
        remark(c->told, of->where, "the range runs in tiles, since its views want different orders");
}

static bool lanes_share_loads(const chooser *c)
{
    int shared = 0, own = 0;
    EACH(loop, c->loops) {
        const pace_counts across =
            count_paces(contents_of(*loop).accesses, lane_index(c->kernel), c->varying);
        shared += across.paces[STILL];
        own += across.paces[UNIT] + across.paces[SHORT] + across.paces[STRIDED] + across.paces[SCATTERED];
    }
    return shared > 0 && shared >= own;
}

static long private_bytes(const chooser *c, const function *in)
{
    long bytes = 1;
    EACH_OF(each, contents_of(in->body).declared)
        bytes += has(c->varying, *each) ? size_of((*each)->type) : 0;
    return bytes;
}

static void size_for_cpu(const chooser *c, const function *in, int widest, gang *made)
{
    const bool is_wide = c->walks_columns && made->rows == 1 && !c->is_narrow;
    made->lanes = made->loops.count == 0 ? STRIP
                  : c->is_narrow         ? (c->only_computes ? GANG_BYTES / 2 / widest : NARROW_GANG)
                                         : (is_wide ? WIDE_GANG_BYTES : GANG_BYTES) / widest;
    /* gcc's vectors are no longer than the narrowest access can fill. */
    EACH_OF(each, contents_of(in->body).accesses)
        if (made->rows == 1 && !c->is_narrow && made->lanes * size_of((*each)->type) < WIDEST_VECTOR)
            made->lanes = WIDEST_VECTOR / (int)size_of((*each)->type);
    made->is_narrow = made->lanes == NARROW_GANG;
    made->walks_columns = is_wide;
    made->has_full = made->loops.count > 0 && !is_wide;
    while (made->lanes > NARROW_GANG && private_bytes(c, in) * made->lanes * made->rows > MOST_PRIVATE_BYTES)
        made->lanes /= 2;
    made->is_one_piece |= private_bytes(c, in) * made->lanes * made->rows > MOST_PRIVATE_BYTES;
}

gang choose_gang(const kernel *of, const function *in, bool on_gpu, bool has_quotients, plan *into)
{
    chooser c = {of, on_gpu, .told = &into->told};
    gang made = {1, .on_gpu = on_gpu};
    int widest = 4;
    visit_program(in->body, note_widest, &widest);
    visit_nodes(in->body, find_order, &made.is_one_piece);
    made.mask = integer_type(on_gpu ? 4 : widest, false);
    c.varying = find_varying(of, in->body, seeds(&c, true, false));
    into->shape = (pith_shape_){.rows = 1};
    describe_accesses(&c, in, &into->shape);
    visit_nodes(in->body, find_table, &c);
    if (!made.is_one_piece)
        visit_nodes(in->body, choose_loop, &c);
    made.rows = !has_quotients && c.loops.count > 0 && rows_share_loads(&c, in) ? ROWS : 1;
    made.loops = c.loops;
    made.varying = c.varying = find_varying(of, in->body, seeds(&c, true, made.rows > 1));
    if (on_gpu) {
        made.lanes = PITH_GPU_GANG_;
        made.is_one_piece |=
            c.loops.count == 0 || private_bytes(&c, in) > 256 || (made.rows == 1 && !lanes_share_loads(&c));
    } else {
        size_for_cpu(&c, in, widest, &made);
    }
    if (made.is_one_piece)
        return (gang){1, made.lanes, .is_one_piece = true, .on_gpu = on_gpu};

    EACH(each, made.loops)
        remark(c.told, (*each)->where,
               formatted("up to %d iterations%s run in step through this loop", made.lanes,
                         made.rows > 1 ? " of each of 4 rows" : ""));
    into->shape.in_step = made.loops.count > 0;
    into->shape.rows = made.rows;
    into->shape.lanes = into->shape.in_step ? made.lanes : 0;
    return made;
}

gang gang_like(const kernel *of, const function *in, const gang *model)
{
    chooser c = {of, .on_gpu = model->on_gpu};
    gang made = *model;
    c.varying = find_varying(of, in->body, seeds(&c, true, false));
    visit_nodes(in->body, choose_loop, &c);
    made.loops = c.loops;
    made.varying = find_varying(of, in->body, seeds(&c, true, made.rows > 1));
    return made;
}
