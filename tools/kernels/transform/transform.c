#include "transform/transform.h"

#include "transform/passes.h"

/* NULL if the body must keep its form. */
static function *flatten(const kernel *of, bool on_gpu, plan *into)
{
    if (of->pattern == PITH_PATTERN_TEAM_)
        mark_team_loops(of, on_gpu, &into->told);
    if (of->pattern == PITH_PATTERN_TEAM_ && on_gpu)
        keep_in_registers(of, &into->told);
    if (of->pattern == PITH_PATTERN_TEAM_ && !on_gpu)
        unroll_fused_loops(of, &into->told);
    if (of->pattern != PITH_PATTERN_RANGE_)
        return NULL;
    obstacle met = {0};
    function *flat = inline_helpers(of, on_gpu, &met);
    if (!flat)
        remark(&into->told, met.where, formatted("the body runs as written: no pass handles %s", met.why));
    return flat;
}

/* Returns whether it has changed any. */
static bool tidy_loops(interior *in, plan *into)
{
    const node *before = in->body->body;
    keep_in_variables(in, &into->told);
    unroll_short_loops(in->body, &into->told);
    return in->body->body != before;
}

static void report(const obstacle *met, plan *into)
{
    remark(&into->told, met->where, formatted("iterations cannot run in step: %s", met->why));
}

/* ---- A CPU ---- */

static bool has_ranked_view(const kernel *of)
{
    EACH(each, of->parameters)
        if (each->rank > 0)
            return true;
    return false;
}

static void plan_for_cpu(const kernel *of, plan *into)
{
    const function *flat = flatten(of, false, into);
    if (!flat)
        return;
    interior whole = split_range(of, flat, NO_SPLIT, &into->told);
    into->merges = merge_rows(&whole, &into->told);
    if (!of->reduces && (of->rank > 1 || has_ranked_view(of)))
        locate_streams(&whole, into);

    /* An assumption is worth a second version only if some test or division has gone, or a subscript is
     * clearer. */
    const size_t told = into->told.count;
    interior inner = split_range(of, flat, SPLIT_ROWS, &into->told);
    bool gains = into->told.count > told;
    EACH(each, inner.assumed)
        gains |= dependence_of(&inner, *each) & LANE;
    if (!gains)
        inner = split_range(of, flat, NO_SPLIT, &into->told);
    const nodes quotients = declare_quotients(&inner);
    function *body = inner.body;
    bool is_better = tidy_loops(&inner, into) || inner.assumed.count > 0;
    is_better |= reorder_extremes(of, body, &into->told);
    find_gatherings(of, body, into);
    gather_atomics(of, into, body, false);

    const bool separates = separate_accesses(of, body, into);
    defer_far_cases(of, body);
    gang shape = choose_gang(of, body, false, quotients.count > 0, into);
    shape.separates = separates;
    shape.stays_scalar = into->stays_scalar;
    unswitch(of, body, &shape, &into->told);
    obstacle met = {0};
    formed_gang any = form_gang(of, body, &shape, quotients, "gang", &met);
    if (!any.function) {
        report(&met, into);
        shape = (gang){1, .is_one_piece = true};
        into->shape = (pith_shape_){.rows = 1};
        any = form_gang(of, body, &shape, quotients, "gang", &met);
    }
    if (into->shape.rows > 1)
        into->walked = into->overwritten = 0;
    if (into->gathered.count == 0 && (!into->shape.in_step || into->shape.is_strided))
        choose_fixed(of, flat, into);
    if (any.is_one_loop && !any.spares_tests && !is_better && into->gathered.count == 0)
        return;
    into->any_gang = any.function;
    into->full_gang =
        shape.has_full ? form_gang(of, body, &shape, quotients, "full_gang", &met).function : NULL;
    into->interior = inner.assumed.count > 0 ? measure_interior(&inner) : NULL;
    into->has_quotients = quotients.count > 0;
    into->widest_lanes = any.is_one_loop ? 0 : shape.lanes;
    into->private_bytes = any.private_bytes;
}

void transform_for_cpu(kernel_file *file)
{
    EACH(each, file->kernels)
        plan_for_cpu(each, &each->on_cpu);
}

/* ---- A GPU ---- */

static function *prepare_for_gpu(interior *in, plan *into)
{
    tidy_loops(in, into);
    gather_atomics(in->kernel, into, in->body, true);
    fix_sizes(in->kernel, in->body, into);
    return in->body;
}

/* The body, under the test that its indices lie within the range. */
static function *within_range(const kernel *of, const function *whole)
{
    const token *where = of->where;
    function *made = derived_function(whole, whole->role, (nodes){0});
    node *row_end = make_read(where, add_parameter_to(made, &long_type)),
         *lane = make_read(where, lane_index(of));
    node *inside = make_binary(AT_LEAST, lane, make_read(where, add_parameter_to(made, &long_type)));
    inside = make_binary(AND, inside,
                         make_binary(LESS, lane, make_read(where, add_parameter_to(made, &long_type))));
    if (row_index(of))
        inside = make_binary(AND, make_binary(LESS, make_read(where, row_index(of)), row_end), inside);
    made->body = make_block(whole->body->where, NODES(make_if(inside, whole->body, NULL)));
    return made;
}

static void form_gangs_for_gpu(const kernel *of, const function *flat, plan *into)
{
    /* A test costs a GPU little, unless it is in a loop, or keeps narrow elements from being stored together.
     */
    remarks told = {0};
    interior inner = split_range(of, flat, SPLIT_BOX, &told);
    plan trial = *into;
    trial.told = (remarks){0};
    choose_gang(of, inner.body, true, false, &trial);
    const bool splits = told.count > 0 && (contains(flat->body, LOOP) ||
                                           (trial.shape.dense_bytes > 0 && trial.shape.dense_bytes < 4));
    function *body = splits ? prepare_for_gpu(&inner, into) : into->whole;
    const gang shape = choose_gang(of, body, true, false, into);
    obstacle met = {0};
    if (into->shape.in_step) {
        const function *guarded = within_range(of, into->whole);
        const gang alike = gang_like(of, guarded, &shape);
        const formed_gang edge = form_gang(of, guarded, &alike, (nodes){0}, "edge_gang", &met);
        into->edge_gang = edge.function;
        /* A warp that ran both gangs would take twice as long as the others. */
        if (edge.function && !edge.has_masked_loop && shape.rows > 1) {
            remark(&into->told, of->where,
                   "idle iterations run the loops too, so that the others can share loads");
            return;
        }
    }
    if (splits || shape.loops.count > 0)
        into->full_gang = form_gang(of, body, &shape, (nodes){0}, "full_gang", &met).function;
    if (met.why) {
        report(&met, into);
        into->full_gang = into->edge_gang = NULL;
        into->shape.in_step = false;
    } else if (splits) {
        into->interior = measure_interior(&inner);
        fix_sizes(of, into->interior, into);
        EACH(each, told)
            remark(&into->told, each->where, each->text);
    }
}

static void plan_for_gpu(const kernel *of, plan *into)
{
    const function *flat = flatten(of, true, into);
    if (!flat)
        return;
    if (!of->reduces)
        find_gatherings(of, flat, into);
    interior whole = split_range(of, flat, NO_SPLIT, &into->told);
    into->whole = prepare_for_gpu(&whole, into);
    if (of->reduces)
        return;
    form_gangs_for_gpu(of, flat, into);
    load_ahead(of, into->whole, &into->told);
    stage_records(of, into);
}

void transform_for_gpu(kernel_file *file)
{
    EACH(each, file->kernels)
        plan_for_gpu(each, &each->on_gpu);
}
