#include "runtime/backends/opencl/commands.h"

cl_int pith_opencl_follow(cl_command_queue later, cl_command_queue earlier)
{
    cl_event event = NULL;
    cl_int result = pith_cl.clEnqueueMarkerWithWaitList(earlier, 0, NULL, &event);
    if (!result)
        result = pith_cl.clFlush(earlier);
    if (!result)
        result = pith_cl.clEnqueueBarrierWithWaitList(later, 1, &event, NULL);
    if (event)
        pith_cl.clReleaseEvent(event);
    return result;
}

static cl_int take_over(pith_opencl_user *user, cl_command_queue queue)
{
    cl_int result = user->queue ? pith_opencl_follow(queue, user->queue) : CL_SUCCESS;
    if (!result)
        result = pith_cl.clRetainCommandQueue(queue);
    if (result)
        return result;
    if (user->queue)
        pith_cl.clReleaseCommandQueue(user->queue);
    user->queue = queue;
    return CL_SUCCESS;
}

cl_int pith_opencl_begin_command(pith_queue *queue, const pith_memory *const *used, int count)
{
    pith_opencl *cl = queue->device->state;
    pith_lock(&cl->commands);
    cl_int result = CL_SUCCESS;
    for (int k = 0; k < count && !result; ++k) {
        pith_opencl_user *user = used[k]->on_host ? NULL : used[k]->handle;
        if (user && user->queue != queue->stream)
            result = take_over(user, queue->stream);
    }
    return result;
}

cl_int pith_opencl_end_command(pith_queue *queue, cl_int result)
{
    pith_opencl *cl = queue->device->state;
    pith_unlock(&cl->commands);
    return result ? result : pith_cl.clFlush(queue->stream);
}
