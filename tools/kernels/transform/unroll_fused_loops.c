/* gcc unrolls a short inner loop, and so can vectorise the loop around it, but not if it holds an fma, which
 * it weighs as a call. A team's body keeps its form, so such loops are marked where they stand. */
#include "transform/passes.h"

#include <stdlib.h>

enum { MOST_TURNS = 16 };

static bool find_fma(node *at, void *found)
{
    *(bool *)found |= is_intrinsic(at, "pith_fma_ pith_fmaf_");
    return true;
}

static bool is_short(const node *start, const node *loop)
{
    const node *test = loop->a, *step = loop->c;
    if (!start->a || start->a->kind != CONSTANT || !is_integer(start->a->type) || !test || !step ||
        test->kind != BINARY || test->op < LESS || test->op > AT_LEAST || test->b->kind != CONSTANT ||
        !is_integer(test->b->type) || step->kind != ASSIGN || step->a->variable != start->variable)
        return false;
    return has(contents_of(test->a).mentioned, start->variable) &&
           labs((long)(int32_t)test->b->value.bits - (int32_t)start->a->value.bits) <= MOST_TURNS;
}

static bool mark(node *at, void *told)
{
    node *loop = at->kind == BLOCK && at->list.count == 2 ? at->list.all[1] : NULL;
    if (!loop || loop->kind != LOOP || loop->text || at->list.all[0]->kind != DECLARE ||
        !is_short(at->list.all[0], loop) || contains(loop->b, LOOP) || contains(loop->b, COLLECTIVE))
        return true;
    bool has_fma = false;
    visit_program(loop->b, find_fma, &has_fma);
    if (has_fma) {
        loop->text = UNROLLED;
        remark(told, loop->where, "this loop is unrolled, since its bounds are constants");
    }
    return true;
}

void unroll_fused_loops(const kernel *of, remarks *told)
{
    visit_program(of->body->body, mark, told);
}
