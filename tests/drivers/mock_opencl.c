#include "mock_opencl.h"

#include <string.h>

static mock_opencl_state mock;
static pith_opencl_api real;

static cl_int get_device_info(cl_device_id device, cl_device_info which, size_t room, void *value,
                              size_t *bytes)
{
    for (size_t k = 0; k < sizeof mock.answers / sizeof *mock.answers; ++k) {
        if (mock.answers[k].which != which)
            continue;
        if (value && room < mock.answers[k].bytes)
            return CL_INVALID_VALUE;
        if (value)
            memcpy(value, mock.answers[k].value, mock.answers[k].bytes);
        if (bytes)
            *bytes = mock.answers[k].bytes;
        return CL_SUCCESS;
    }
    return real.clGetDeviceInfo(device, which, room, value, bytes);
}

static cl_program create_program(cl_context context, cl_uint count, const char **texts, const size_t *lengths,
                                 cl_int *result)
{
    const char *both[] = {mock.preamble, texts[0]};
    return mock.preamble ? real.clCreateProgramWithSource(context, 2, both, NULL, result)
                         : real.clCreateProgramWithSource(context, count, texts, lengths, result);
}

static cl_int get_program_info(cl_program program, cl_program_info which, size_t room, void *value,
                               size_t *bytes)
{
    mock.binaries += which == CL_PROGRAM_BINARY_SIZES;
    return real.clGetProgramInfo(program, which, room, value, bytes);
}

static cl_int set_argument(cl_kernel kernel, cl_uint index, size_t bytes, const void *value)
{
    return mock.argument_bytes && bytes > mock.argument_bytes
               ? CL_INVALID_ARG_SIZE
               : real.clSetKernelArg(kernel, index, bytes, value);
}

static cl_int finish(cl_command_queue queue)
{
    const cl_int result = real.clFinish(queue), failure = mock.next_wait;
    mock.next_wait = CL_SUCCESS;
    return failure ? failure : result;
}

static cl_int flush(cl_command_queue queue)
{
    mock.flushes += 1;
    return real.clFlush(queue);
}

static cl_int enqueue_barrier(cl_command_queue queue, cl_uint count, const cl_event *awaited, cl_event *event)
{
    mock.barriers += 1;
    return real.clEnqueueBarrierWithWaitList(queue, count, awaited, event);
}

mock_opencl_state *install_mock_opencl(void)
{
    real = pith_cl;
    pith_cl.clGetDeviceInfo = get_device_info;
    pith_cl.clCreateProgramWithSource = create_program;
    pith_cl.clGetProgramInfo = get_program_info;
    pith_cl.clSetKernelArg = set_argument;
    pith_cl.clFinish = finish;
    pith_cl.clFlush = flush;
    pith_cl.clEnqueueBarrierWithWaitList = enqueue_barrier;
    return &mock;
}
