#include "tree/region.h"

region *new_region(address_space space, parameter_set parameters)
{
    return NEW(region, .space = space, .parameters = parameters);
}

region *leader_of(region *of)
{
    for (; of->leader; of = of->leader)
        if (of->leader->leader)
            of->leader = of->leader->leader;
    return of;
}

address_space space_of(region *of)
{
    return leader_of(of)->space;
}

void share_space(region *a, region *b, const token *where)
{
    static const char *const names[] = {"", "a local variable", "a view", "scratch", "a constant table"};
    a = leader_of(a);
    b = leader_of(b);
    if (a->space && b->space && a->space != b->space)
        reject(where,
               "one pointer here may point into %s and into %s, which a GPU keeps apart; use a pointer for "
               "each, "
               "or call a helper once with each",
               names[a->space], names[b->space]);
    if (a != b) {
        a->space = a->space ? a->space : b->space;
        b->leader = a;
    }
}

void link_regions(region *from, region *to, const token *where)
{
    share_space(from, to, where);
    APPEND(from->successors, to);
    LIST(region *) changed = {0};
    APPEND(changed, from);
    for (size_t k = 0; k < changed.count; ++k) {
        const region *source = changed.all[k];
        for (size_t n = k == 0 ? source->successors.count - 1 : 0; n < source->successors.count; ++n) {
            region *next = source->successors.all[n];
            if (source->parameters & ~next->parameters) {
                next->parameters |= source->parameters;
                APPEND(changed, next);
            }
        }
    }
}
