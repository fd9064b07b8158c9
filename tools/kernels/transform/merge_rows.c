/* a[i * m + j] over rows of m is one long row, provided that i and j serve for nothing else. */
#include "transform/passes.h"

static node *without_offsets(const interior *whole, node *tree)
{
    for (size_t k = whole->offsets.count; k-- > 0;)
        tree = replaced(tree, whole->offsets.all[k].tree, make_integer(tree->where, &long_type, 0));
    return tree;
}

static bool mentions_index(const kernel *of, node *tree)
{
    const variables mentioned = contents_of(tree).mentioned;
    return has(mentioned, row_index(of)) || has(mentioned, lane_index(of));
}

function *merge_rows(interior *whole, remarks *told)
{
    const kernel *of = whole->kernel;
    const token *where = of->where;
    if (of->rank < 2 || whole->offsets.count == 0 ||
        mentions_index(of, without_offsets(whole, whole->body->body)))
        return NULL;
    const polynomial *row = leaf_for(whole, make_read(where, row_index(of)));
    const polynomial *lane = leaf_for(whole, make_read(where, lane_index(of)));
    function *made = derived_function(whole->body, "merges", (nodes){0});
    const polynomial *width = known_leaf_for(whole, make_read(where, add_parameter_to(made, &long_type)));
    node *holds = make_integer(where, &int_type, 1);
    EACH(each, whole->offsets) {
        const polynomial *across = factor_in(each->sum, row), *along = factor_in(each->sum, lane);
        const polynomial *rest = minus(each->sum, plus(times(across, row), times(along, lane)));
        const polynomial *gap = minus(across, times(along, width));
        if (!rest || !gap ||
            ((dependence_of(whole, across) | dependence_of(whole, along)) & NOT_ONLY_ARGUMENTS) ||
            (across->count == 0) != (along->count == 0) || mentions_index(of, tree_of(whole, rest, where)))
            return NULL;
        const bool has_neighbours = dependence_of(whole, along) && only_atom(along)
                                        ? !is_same(factor_in(rest, along), number(0))
                                        : constant_part(rest) != 0;
        if (has_neighbours ||
            (dependence_of(whole, along) && !dependence_of(whole, across))) /* then they never are */
            return NULL;
        if (gap->count > 0)
            holds = make_binary(AND, holds, make_not(tree_of(whole, gap, where)));
    }
    remark(told, where, "short rows run as one, where the views' rows are as long as the range's");
    made->result = &int_type;
    made->body = make_block(whole->body->body->where, NODES(NODE(RETURN, where, .a = holds)));
    return made;
}
