/* Regions as NVTX ranges. Nsight sets the variable, and the CUDA toolkit's library passes the calls to it. */
#include "runtime/core/library.h"
#include "runtime/profile/event.h"

#define NVTX_FUNCTIONS(X) X(int, nvtxRangePushA, (const char *)) X(int, nvtxRangePop, (void))

static struct {
    NVTX_FUNCTIONS(PITH_FUNCTION_FIELD)
} nvtx;

/* Without the library Nsight still shows the kernels, so that is no reason to stop the program. */
static pith_status start(const char *setting, bool *wanted)
{
    static const char *const names[] = {NVTX_FUNCTIONS(PITH_FUNCTION_NAME) NULL};
    static const char *const paths[] = {"libnvtx3interop.so.1", "libnvToolsExt.so.1",
                                        "/usr/local/cuda/lib64/libnvtx3interop.so.1",
                                        "/usr/local/cuda/lib64/libnvToolsExt.so.1", NULL};
    (void)setting;
    *wanted = false;
    for (const char *const *path = paths; *path && !*wanted; ++path)
        *wanted = !pith_load_library(*path, names, &nvtx);
    return PITH_OK;
}

static void begin(pith_event *event)
{
    if (event->kind == PITH_EVENT_REGION)
        nvtx.nvtxRangePushA(event->name.text);
}

static void end(const pith_event *event)
{
    if (event->kind == PITH_EVENT_REGION)
        nvtx.nvtxRangePop();
}

const pith_listener pith_nvtx_listener = {
    .variable = "NVTX_INJECTION64_PATH", .start = start, .begin = begin, .end = end};
