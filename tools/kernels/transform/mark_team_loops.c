/* A team's body keeps its form, but its loops learn what to fetch on a CPU, and whether to unroll on a GPU.
 */
#include "transform/passes.h"
#include "transform/variance.h"

enum { MOST_OPERATIONS = 60 }; /* in a turn that is unrolled */

/* A view's lines are fetched in the loop that has most to do while they arrive. */
typedef struct {
    node *loop, *pointer;
    node *around; /* the loop around it, if data places the walk */
    long bytes, operations;
} walk;

typedef struct {
    const kernel *kernel;
    remarks *told;
    bool on_gpu, fetches_itself;
    variables from_data, changing; /* the latter in the present loop */
    node *around;
    walk present, best[PITH_MAX_PARAMETERS_];
} marker;

static void consider(marker *m, node *pointer)
{
    variable *index = m->present.loop->collective->index;
    if (pointer->type->kind != POINTER || space_of(pointer->type->region) != IN_VIEWS ||
        pointer->type->of->kind == VOID || !is_harmless(NODES(pointer)) || contains(pointer, ASSIGN) ||
        contains(pointer, AT) || have_common(contents_of(pointer).mentioned, m->changing))
        return;
    const bool is_placed = have_common(contents_of(pointer).mentioned, m->from_data);
    if (is_placed && !m->around)
        return;
    m->present.around = is_placed ? m->around : NULL;
    const node *place = make_dereference(pointer);
    const pace along = pace_of(place, index, (variables){&index, 1});
    walk *best = &m->best[__builtin_ctzl(pointer->type->region->parameters | (parameter_set)1 << 63)];
    m->present.pointer = pointer;
    m->present.bytes = bytes_between(place, index, (variables){&index, 1});
    if ((along == UNIT || along == SHORT) && m->present.bytes > 0 &&
        (!best->loop || best->operations < m->present.operations))
        *best = m->present;
}

static bool find_walks(node *at, void *context)
{
    if (at->kind == DEREFERENCE)
        consider(context, at->a);
    if (at->kind == CALL)
        EACH(each, at->list)
            consider(context, *each);
    return true;
}

static bool mark(node *at, void *context)
{
    marker *m = context;
    collective *loop = at->collective;
    const bool is_outermost = at->kind == LOOP && !m->around && contains(at->b, COLLECTIVE);
    if (!is_outermost && (at->kind != COLLECTIVE || (loop->kind != SHARE && loop->kind != REDUCE)))
        return true;
    if (is_outermost || contains(at->b, COLLECTIVE) || contains(at->b, LOOP)) {
        node *outer = m->around;
        m->around = at;
        visit_nodes(at->b, mark, m);
        m->around = outer;
        return false;
    }
    const contents in = contents_of(at->b);
    if (m->on_gpu) {
        loop->unrolls = in.accesses.count > 0 && in.operations <= MOST_OPERATIONS &&
                        is_decided_by_fixed(m->kernel, loop->begin, NULL) &&
                        is_decided_by_fixed(m->kernel, loop->end, NULL);
        if (loop->unrolls)
            remark(m->told, at->where, "this loop is unrolled, since its bounds are constants");
        return false;
    }
    m->present = (walk){at, .operations = in.operations};
    m->changing = unsteady_in(in);
    visit_nodes(at->b, find_walks, m);
    return false;
}

static bool find_data(node *at, void *context)
{
    if ((at->kind == DECLARE && contents_of(at->a).accesses.count > 0) ||
        (at->kind == ASSIGN && contents_of(at->b).accesses.count > 0))
        add_once(context, at->kind == DECLARE ? at->variable : variable_of(at->a));
    return true;
}

static bool find_own_fetches(node *at, void *context)
{
    *(bool *)context |= at->kind == INTRINSIC && starts_with(at->text, "pith_prefetch");
    *(bool *)context |= at->kind == CALL && starts_with(text_of(at->function->name), "pith_prefetch");
    return true;
}

void mark_team_loops(const kernel *of, bool on_gpu, remarks *told)
{
    variables loaded = {0};
    visit_nodes(of->body->body, find_data, &loaded);
    marker m = {of, told, on_gpu, .from_data = find_varying(of, of->body->body, loaded)};
    visit_program(of->body->body, find_own_fetches, &m.fetches_itself);
    visit_nodes(of->body->body, mark, &m);
    for (const walk *each = m.best; each < m.best + COUNT_OF(m.best) && !m.fetches_itself; ++each) {
        if (!each->loop)
            continue;
        APPEND(each->loop->collective->fetched,
               {each->pointer, each->bytes, each->around ? ++each->around->tracks : 0});
        remark(told, each->loop->where, "this loop fetches what lies beyond its elements");
    }
}
