/* The library streams through a range of several dimensions row by row, and asks the kernel where each row
 * lies. */
#include "transform/passes.h"

/* Whether every path through the statement assigns the place. */
static bool surely_assigns(const node *at, const node *place)
{
    if (at && at->kind == BLOCK)
        EACH(each, at->list)
            if (surely_assigns(*each, place))
                return true;
    return at && (at->kind == ASSIGN
                      ? is_same_tree(at->a, place)
                      : at->kind == IF && surely_assigns(at->b, place) && surely_assigns(at->c, place));
}

/* The subscript of an element of the view, if the indices and arguments decide it, and the last index in a
 * line. */
static const polynomial *walk_of(interior *whole, const parameter *view, const node *place)
{
    const node *sum = place->kind == DEREFERENCE && place->a->kind == BINARY ? place->a : NULL;
    const polynomial *lane = leaf_for(whole, make_read(place->where, lane_index(whole->kernel)));
    if (!sum || sum->op != ADD || !is_same_tree(sum->a, first_element(view, place->where)))
        return NULL;
    EACH(each, whole->offsets) {
        const polynomial *pace = is_same_tree(each->tree, sum->b) ? factor_in(each->sum, lane) : NULL;
        if (pace && pace->count > 0 && !(dependence_of(whole, pace) & NOT_ONLY_ARGUMENTS) &&
            !(dependence_of(whole, each->sum) & (LOOP_COUNTER | UNKNOWN)))
            return each->sum;
    }
    return NULL;
}

/* Of two subscripts of a stencil, the one that comes to an element first. */
static bool is_ahead(const polynomial *a, const polynomial *b)
{
    const polynomial *lead = b ? minus(a, b) : NULL;
    const term *largest = NULL;
    for (int degree = MAX_DEGREE; lead && !largest && degree-- > 0;)
        for (const term *each = lead->terms; each < lead->terms + lead->count; ++each)
            largest = each->atoms[degree] ? each : largest;
    return !b || (largest && largest->factor > 0);
}

void locate_streams(interior *whole, plan *into)
{
    const kernel *of = whole->kernel;
    const token *where = of->where;
    const contents all = contents_of(whole->body->body);
    function *made = derived_function(whole->body, "locate", (nodes){0});
    node *wanted = make_read(where, add_parameter_to(made, &long_type)),
         *result = make_integer(where, &long_type, 0);
    EACH(view, of->parameters) {
        const parameter_set own = set_of(of, view);
        const polynomial *leading = NULL;
        const node *stored = NULL;
        bool only_stores = !view->aliased && !(all.handed & own) && !view->is_exposed;
        EACH(each, all.accesses) {
            if (!is_view(view) || !((*each)->a->place->parameters & own))
                continue;
            const polynomial *walk = walk_of(whole, view, (*each)->a);
            leading = walk && is_ahead(walk, leading) ? walk : leading;
            stored = stored ? stored : (*each)->a;
            only_stores &=
                walk && (*each)->kind == ASSIGN && !(*each)->op && is_same_tree((*each)->a, stored);
        }
        if (!leading)
            continue;
        into->walked |= own;
        into->overwritten |= only_stores && surely_assigns(whole->body->body, stored) ? own : 0;
        result = make_choice(make_binary(EQUAL, wanted, make_integer(where, &long_type, number_of(of, view))),
                             tree_of(whole, leading, where), result);
    }
    made->result = &long_type;
    made->body = make_block(whole->body->body->where, NODES(NODE(RETURN, where, .a = result)));
    into->locate = into->walked ? made : NULL;
}
