/* Level 1 of the BLAS from OpenBLAS or, with WITH_MKL, from MKL. */
#include "peer.h"

#ifdef WITH_MKL
#include "mkl_peer.h"

#include <mkl_cblas.h>
#else
#include <cblas.h>
#endif

static const char *dot(task *t)
{
    *(double *)task_array(t, "result") =
        cblas_ddot((int)task_whole(t, "n"), task_array(t, "x"), 1, task_array(t, "y"), 1);
    return NULL;
}

static const char *norm(task *t)
{
    *(double *)task_array(t, "result") = cblas_dnrm2((int)task_whole(t, "n"), task_array(t, "x"), 1);
    return NULL;
}

static const char *axpy(task *t)
{
    cblas_daxpy((int)task_whole(t, "n"), task_real(t, "alpha"), task_array(t, "x"), 1, task_array(t, "y"), 1);
    return NULL;
}

static const char *abs_max(task *t)
{
    *(int64_t *)task_array(t, "index") =
        (int64_t)cblas_idamax((int)task_whole(t, "n"), task_array(t, "x"), 1);
    return NULL;
}

static const routine routines[] = {
    {"dot", .run = dot}, {"norm", .run = norm}, {"axpy", .run = axpy}, {"abs-max", .run = abs_max}, {0},
};

#ifdef WITH_MKL
const peer bench_peer = {routines, .start = start_mkl};
#else
static const char *start(peer_setup *setup)
{
    snprintf(setup->version, sizeof setup->version, "%s", openblas_get_config());
    openblas_set_num_threads(setup->threads);
    return NULL;
}

const peer bench_peer = {routines, .start = start, .own_threads = 1};
#endif
