/* Level 1 of the BLAS from cuBLAS. */
#include "cuda_peer.h"

#include <cublas_v2.h>

static cublasHandle_t handle;

static const char *failure(cublasStatus_t status)
{
    return status ? cublasGetStatusString(status) : NULL;
}

static const char *dot(task *t)
{
    return failure(cublasDdot(handle, (int)task_whole(t, "n"), task_array(t, "x"), 1, task_array(t, "y"), 1,
                              task_array(t, "result")));
}

static const char *norm(task *t)
{
    return failure(
        cublasDnrm2(handle, (int)task_whole(t, "n"), task_array(t, "x"), 1, task_array(t, "result")));
}

static const char *axpy(task *t)
{
    const double alpha = task_real(t, "alpha");
    return failure(
        cublasDaxpy(handle, (int)task_whole(t, "n"), &alpha, task_array(t, "x"), 1, task_array(t, "y"), 1));
}

static const char *abs_max(task *t)
{
    int from_one = 0;
    cublasStatus_t status = cublasIdamax(handle, (int)task_whole(t, "n"), task_array(t, "x"), 1, &from_one);
    *(int64_t *)task_array(t, "index") = from_one - 1;
    return failure(status);
}

static const char *start(peer_setup *setup)
{
    int version = 0;
    const char *error = open_stream(setup);
    if (!error)
        error = failure(cublasCreate(&handle));
    if (!error)
        error = failure(cublasSetStream(handle, stream));
    if (!error)
        error = failure(cublasGetVersion(handle, &version));
    snprintf(setup->version, sizeof setup->version, "%d.%d.%d", version / 10000, version / 100 % 100,
             version % 100);
    return error;
}

static void stop(void)
{
    cublasDestroy(handle);
    close_stream();
}

static const routine routines[] = {
    {"dot", .run = dot}, {"norm", .run = norm}, {"axpy", .run = axpy}, {"abs-max", .run = abs_max}, {0},
};

const peer bench_peer = {routines, .start = start, .wait = wait_for_stream, .stop = stop};
