#include "driver/task.h"

#include <assert.h>

static void task_add(task *t, task_operand operand)
{
    assert(t->count < MAX_OPERANDS);
    t->operands[t->count++] = operand;
}

void task_add_number(task *t, const char *name, double number)
{
    task_add(t, (task_operand){name, .number = number});
}

void task_add_view(task *t, const char *name, const pith_view *view)
{
    void *data = NULL;
    if (pith_view_host_pointer(view, &data) && pith_view_cuda_pointer(view, &data))
        data = NULL;
    task_operand operand = {name, .data = data};
    const pith_shape shape = pith_view_describe(view)->shape;
    for (int axis = 0; axis < shape.rank && axis < (int)(sizeof operand.extent / sizeof *operand.extent);
         axis++)
        operand.extent[axis] = shape.extent[axis];
    task_add(t, operand);
}

task task_of(const problem *p)
{
    task t = {.variant = variant_of(p)};
    for (int k = 0; p->workload->parameters[k].name; k++)
        task_add_number(&t, p->workload->parameters[k].name, p->values[k]);
    return t;
}
