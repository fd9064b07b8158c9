/* What the members add to a league's reducer in a shared loop would depend on how they share it. So such a
 * loop becomes a reduction, which has one order, and the first member takes its result. All members must then
 * reach the loop together, so a kernel in which they may part keeps its loops, and gets one member. */
#include "transform/passes.h"
#include "transform/transform.h"

typedef struct {
    const kernel *kernel;
    const function *function;
    variables own; /* whose values may differ between members */
    bool may_part;
    LIST(collective *) loops;
} survey;

static bool find_rank(node *at, void *context)
{
    *(bool *)context |=
        is_intrinsic(at, "pith_team_rank pith_vector_rank pith_vector_ballot pith_vector_match") ||
        is_atomic(at);
    return true;
}

static bool differs(const survey *s, node *at)
{
    const contents in = contents_of(at);
    bool found = have_common(in.mentioned, s->own);
    visit_program(at, find_rank, &found);
    EACH(each, in.accesses)
        found |= space_of((*each)->a->place) == IN_VARIABLES;
    return found;
}

static void add_own(survey *s, node *statement, const node *except)
{
    const contents in = contents_of(statement);
    EACH(each, in.assigned)
        if (!has(in.declared, *each) && (!except || *each != variable_of(except)))
            add_once(&s->own, *each);
}

static bool spread(node *at, void *context)
{
    survey *s = context;
    if (at->kind == DECLARE && (at->variable->address_taken || differs(s, at->a)))
        add_once(&s->own, at->variable);
    if (at->kind == ASSIGN && differs(s, at))
        add_once(&s->own, variable_of(at->a));
    if (at->kind == COLLECTIVE ||
        ((may_skip(at) || at->kind == LOOP || at->kind == SWITCH) && differs(s, at->a)))
        add_own(s, at, at->collective ? at->collective->place : NULL);
    return true;
}

static bool find_meeting(node *at, void *context)
{
    *(bool *)context |=
        at->kind == COLLECTIVE && !at->collective->among_lanes && at->collective->kind != SINGLE;
    return true;
}

static bool has_meeting(node *at)
{
    bool found = false;
    visit_program(at, find_meeting, &found);
    return found;
}

/* The loop's terms for the reducers that the function's parameters point to. */
static void note_terms(survey *s, node *loop)
{
    const variables used = contents_of(loop->b).mentioned;
    loop->collective->of_league.count = 0;
    EACH(given, s->function->parameters)
        EACH(each, s->kernel->parameters)
            if (each->role == PITH_ROLE_REDUCER_ && shows_order(&each->reducer) && has(used, *given) &&
                (*given)->type->kind == POINTER &&
                (*given)->type->region->parameters == set_of(s->kernel, each) && !(*given)->is_changed &&
                (*given == each->variable ||
                 (!each->elements && are_compatible((*given)->type->of, each->type))))
                APPEND(loop->collective->of_league, {*given, each->reducer, each->elements});
    APPEND(s->loops, loop->collective);
}

static void survey_function(survey *s, const function *of);

static bool find_parting(node *at, void *context)
{
    survey *s = context;
    if (at->kind == COLLECTIVE) {
        const collective_kind kind = at->collective->kind;
        s->may_part |=
            has_meeting(at) && (differs(s, at->collective->begin) || differs(s, at->collective->end));
        if (!at->collective->among_lanes && (kind == SHARE || kind == SHARE_UNROLLED || kind == REDUCE))
            note_terms(s, at);
        return false;
    }
    if ((may_skip(at) || at->kind == LOOP || at->kind == SWITCH) && differs(s, at->a))
        s->may_part |= has_meeting(at) || contains(at, RETURN) ||
                       (at->kind != LOOP && (contains(at, BREAK) || contains(at, CONTINUE)));
    if (at->kind == CALL && has_meeting(at->function->body)) {
        EACH(each, at->list)
            s->may_part |= differs(s, *each);
        survey_function(s, at->function);
    }
    return true;
}

static void survey_function(survey *s, const function *of)
{
    const survey outer = *s;
    s->function = of;
    s->own = (variables){0};
    s->may_part |= of->has_goto;
    for (size_t before = SIZE_MAX; before != s->own.count;) {
        before = s->own.count;
        visit_nodes(of->body, spread, s);
    }
    visit_nodes(of->body, find_parting, s);
    s->function = outer.function;
    s->own = outer.own;
}

static bool add_lanes(node *at, void *context)
{
    const collective *shared = at->collective;
    long *bytes = context;
    if (shared && (shared->kind == REDUCE || shared->kind == SCAN) && shows_order(&shared->reducer))
        *bytes += PITH_CHUNK_LANES_ * size_of(shared->reducer.type);
    for (size_t k = 0; shared && k < shared->of_league.count; ++k)
        *bytes += PITH_CHUNK_LANES_ * size_of(shared->of_league.all[k].reducer.type) *
                  (shared->of_league.all[k].elements + 1);
    return true;
}

void order_league_terms(kernel_file *file)
{
    EACH(each, file->kernels) {
        survey s = {.kernel = each};
        if (each->pattern == PITH_PATTERN_TEAM_ && each->reduces)
            survey_function(&s, each->body);
        EACH(loop, s.loops) {
            each->has_one_member |= s.may_part && (*loop)->of_league.count > 0;
            (*loop)->of_league.count *= !s.may_part;
        }
        if (each->has_one_member)
            remark(&each->on_gpu.told, each->where,
                   "a team has one member, since they may not all reach a loop that adds to a reducer; use "
                   "PITH_TEAM_SUM, and add its result under PITH_TEAM_SINGLE");
        visit_program(each->body->body, add_lanes, &each->lane_bytes);
    }
}
