#include "analyse/passes.h"

#include <pith/kernel/math_list.h>

enum { LIGHT_OPERATIONS = 52, WIDEST_PACE = 64, WIDEST_GRANULE = 16 };

/* A smaller frame is of scalars, which an optimised build keeps in registers. */
enum { SCALAR_FRAME = 256 };

/* ---- The body ---- */

typedef struct {
    kernel *kernel;
    long operations;
    parameter_set written, exposed;
    LIST(const token *) fields; /* that it names */
} survey;

static void note_access(survey *seen, const region *into, int granule, bool writes)
{
    seen->written |= writes ? into->parameters : 0;
    EACH(each, seen->kernel->parameters)
        if ((into->parameters & set_of(seen->kernel, each)) && granule < each->granule)
            each->granule = granule;
}

static int granule_of(const node *place)
{
    int granule = natural_alignment(place->type);
    for (; place->kind == FIELD || place->kind == ELEMENT; place = place->a)
        granule =
            place->kind == FIELD && place->field->alignment < granule ? place->field->alignment : granule;
    return granule;
}

static bool is_in_math_header(const char *name)
{
#define BOTH_NAMES(name) "pith_" #name "_ pith_" #name "f_ "
    return is_among(name, PITH_UNARY_MATH_(BOTH_NAMES) PITH_BINARY_MATH_(BOTH_NAMES) BOTH_NAMES(ldexp)) ||
           starts_with(name, "pith_is_far_") || starts_with(name, "pith_fast_");
}

static bool survey_node(node *at, void *context)
{
    survey *seen = context;
    if (at->kind == LOAD || at->kind == ASSIGN)
        note_access(seen, at->a->place, granule_of(at->a), at->kind == ASSIGN);
    if (is_atomic(at))
        note_access(seen, at->list.all[0]->type->region, at->list.all[0]->type->of->bytes, true);
    for (int k = 0; k < 2 && is_intrinsic(at, "PITH_COPY_BYTES_"); ++k)
        note_access(seen, at->list.all[k]->type->region, 1, k == 0);
    if ((at->kind == CONVERT && at->type->kind != POINTER && at->a->type->kind == POINTER) ||
        (at->kind == BINARY && at->b->type->kind == POINTER))
        seen->exposed |= at->a->type->region->parameters | (at->b ? at->b->type->region->parameters : 0);
    if (at->collective && at->collective->reducer.join) {
        visit_program(at->collective->reducer.identity->body, survey_node, seen);
        visit_program(at->collective->reducer.join->body, survey_node, seen);
    }
    if (at->kind == FIELD)
        APPEND(seen->fields, at->field->name);
    seen->kernel->calls_math |= at->kind == INTRINSIC && is_in_math_header(at->text);
    return true;
}

static bool count_operations(node *at, void *context)
{
    static const char cheap[] = "pith_add pith_sub pith_min pith_max pith_abs";
    long *count = context;
    const char *own = at->kind == CALL && at->function->name->in_library ? text_of(at->function->name) : NULL;
    if (at->kind == LOOP || at->kind == COLLECTIVE || at->kind == AT || at->kind == SWITCH ||
        (own && (!is_among(formatted("%.8s", own), cheap) || own[8] != '_')) ||
        (at->kind == INTRINSIC && !is_intrinsic(at, "pith_fabs_ pith_fabsf_ pith_fma_ pith_fmaf_")))
        *count += LIGHT_OPERATIONS;
    else if (at->kind == CALL && !own && *count <= LIGHT_OPERATIONS)
        visit_nodes(at->function->body, count_operations, count);
    *count += at->kind != LOAD && at->kind != CONVERT && at->kind != DEREFERENCE && at->kind != BLOCK;
    return *count <= LIGHT_OPERATIONS;
}

/* Each call counts, since it is inlined. */
static bool add_frames(node *at, void *context)
{
    long *total = context, frame = 0;
    if (at->kind != CALL)
        return true;
    EACH(each, at->function->all)
        frame += size_of((*each)->type);
    *total += frame > SCALAR_FRAME ? frame : 0;
    visit_nodes(at->function->body, add_frames, total);
    return true;
}

/* ---- Views ---- */

/* Whether no argument multiplies a counter, so that a loop is likely to keep to a few neighbours. */
static bool stays_near(const polynomial *offset)
{
    bool holds = offset != NULL;
    for (int k = 0; holds && k < offset->count; ++k)
        holds = !offset->terms[k].atoms[0] || !offset->terms[k].atoms[1];
    return holds;
}

/* How many elements the access moves from one index to the next, or 0. */
static int pace_of(const view_access *access)
{
    int64_t bytes;
    const long element = size_of(access->at.of->type);
    if (!access->is_certain || (access->loop && !stays_near(access->at.offset)) || access->at.rank ||
        !is_constant(factor_of(access->at.offset, only_atom(index_of(0))), &bytes))
        return 0;
    return bytes > 0 && bytes % element == 0 && bytes / element <= WIDEST_PACE ? (int)(bytes / element) : 0;
}

static bool stores_own_element(const view_access *access)
{
    const long element = size_of(access->at.of->type);
    return !access->reads && !access->is_atomic && access->bytes == element && access->at.rank == 0 &&
           is_same(access->at.offset, times(index_of(0), number(element))) && !access->at.offset->may_wrap;
}

/* Whether it lies within the element that the iteration's own indices name. */
static bool is_within_own_element(const kernel *of, const view_access *access)
{
    const long element = size_of(access->at.of->type);
    const polynomial *within = access->at.rank || of->rank > 1
                                   ? access->at.offset
                                   : minus(access->at.offset, times(index_of(0), number(element)));
    int64_t offset;
    bool holds = (access->at.rank ? access->at.rank : 1) == of->rank && is_constant(within, &offset) &&
                 !within->may_wrap && offset >= 0 && offset + access->bytes <= element;
    for (int d = 0; holds && d < access->at.rank; ++d)
        holds = is_same(access->at.axes[d], index_of(d)) && !access->at.axes[d]->may_wrap;
    return holds;
}

static void find_use(const kernel *of, parameter *view, const survey *seen)
{
    view->is_exposed = seen->exposed & set_of(of, view);
    const bool is_plain = of->findings->is_complete && !view->aliased && !view->is_exposed;
    bool only_stores = true, surely_stores = false;
    int rank = -1;
    view->exclusive = is_plain && of->pattern != PITH_PATTERN_TEAM_;
    EACH(each, of->findings->accesses) {
        if (each->at.of != view)
            continue;
        view->exclusive &= is_within_own_element(of, each) && (rank < 0 || rank == each->at.rank);
        rank = each->at.rank;
        if (of->rank > 1 || of->pattern == PITH_PATTERN_TEAM_ || view->rank || view->scattered_bytes)
            continue;
        view->pace = view->pace ? view->pace : pace_of(each);
        only_stores &= stores_own_element(each);
        surely_stores |= each->is_certain && !each->path;
    }
    view->overwritten = is_plain && only_stores && surely_stores;
}

/* A field of a struct of views counts only as far as this kernel uses it. */
static void narrow_role(const kernel *of, parameter *view, const survey *seen)
{
    bool is_named = false;
    EACH(each, seen->fields)
        is_named |= *each == view->field->name || (view->layout_field && *each == view->layout_field->name);
    view->role = !is_named                          ? PITH_ROLE_UNUSED_
                 : seen->written & set_of(of, view) ? view->role
                                                    : PITH_ROLE_IN_;
}

void find_traits(kernel *of)
{
    survey seen = {.kernel = of};
    EACH(each, of->parameters)
        each->granule = WIDEST_GRANULE;
    visit_program(of->body->body, survey_node, &seen);
    EACH(each, of->parameters) {
        if (each->reducer.join) {
            visit_program(each->reducer.identity->body, survey_node, &seen);
            visit_program(each->reducer.join->body, survey_node, &seen);
        }
        if (is_view(each))
            find_use(of, each, &seen);
        if (is_view(each) && each->field)
            narrow_role(of, each, &seen);
    }
    add_frames(&(node){CALL, .function = of->body}, &of->private_bytes);
    if (of->private_bytes >= MAX_BYTES)
        reject(of->where, "the variables of '%s' take 1 GiB or more; use a view", of->name);
    visit_nodes(of->body->body, count_operations, &seen.operations);
    of->light =
        seen.operations <= LIGHT_OPERATIONS && of->private_bytes == 0; /* it is repeated eight times */
    EACH(each, of->parameters)
        of->light &= each->elements == 0;
}
