/* A team's body keeps its form, but its loops learn what to fetch on a CPU, and whether to unroll on a GPU.
 */
#include "transform/passes.h"
#include "transform/variance.h"

enum {
    FEWEST_OPERATIONS = 12, /* in a turn, for there to be anything to do while the lines arrive */
    MOST_OPERATIONS = 60,   /* in a turn that is unrolled */
};

typedef struct {
    const kernel *kernel;
    remarks *told;
    bool on_gpu;
    collective *loop;
    variables from_data, changing; /* which may not decide a fetch */
    parameter_set fetched;
} marker;

static bool find_walks(node *at, void *context)
{
    marker *m = context;
    if (at->kind == DEREFERENCE && space_of(at->place) == IN_VIEWS && !(m->fetched & at->place->parameters) &&
        is_harmless(NODES(at->a)) && !contains(at->a, ASSIGN) && !contains(at->a, AT) &&
        !contains(at->a, CALL) && !have_common(contents_of(at).mentioned, m->changing) &&
        pace_of(at, m->loop->index, (variables){&m->loop->index, 1}) == UNIT) {
        m->fetched |= at->place->parameters;
        APPEND(m->loop->fetched, at->a);
    }
    return at->kind != COLLECTIVE;
}

static bool mark(node *at, void *context)
{
    marker *m = context;
    if (at->kind != COLLECTIVE || (at->collective->kind != SHARE && at->collective->kind != REDUCE) ||
        contains(at->b, COLLECTIVE))
        return true;
    const contents in = contents_of(at->b);
    m->loop = at->collective;
    if (m->on_gpu) {
        m->loop->unrolls = in.accesses.count > 0 && in.loops.count == 0 && in.operations <= MOST_OPERATIONS &&
                           is_decided_by_fixed(m->kernel, m->loop->begin, NULL) &&
                           is_decided_by_fixed(m->kernel, m->loop->end, NULL);
        if (m->loop->unrolls)
            remark(m->told, at->where, "this loop is unrolled, since its bounds are constants");
    } else if (in.operations >= FEWEST_OPERATIONS && in.loops.count == 0) {
        m->changing = in.assigned;
        EACH(each, m->from_data)
            add_once(&m->changing, *each == m->loop->index ? NULL : *each);
        EACH(each, in.declared)
            add_once(&m->changing, *each);
        m->fetched = 0;
        visit_nodes(at->b, find_walks, m);
        if (m->fetched)
            remark(m->told, at->where, "this loop fetches what lies beyond its elements");
    }
    return false;
}

static bool find_data(node *at, void *context)
{
    if ((at->kind == DECLARE && contents_of(at->a).accesses.count > 0) ||
        (at->kind == ASSIGN && contents_of(at->b).accesses.count > 0))
        add_once(context, at->kind == DECLARE ? at->variable : variable_of(at->a));
    return true;
}

void mark_team_loops(const kernel *of, bool on_gpu, remarks *told)
{
    variables loaded = {0};
    visit_nodes(of->body->body, find_data, &loaded);
    visit_nodes(of->body->body, mark,
                &(marker){of, told, on_gpu, .from_data = find_varying(of, of->body->body, loaded)});
}
