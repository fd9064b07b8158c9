#include "backends/cuda/nvrtc.h"

#include "backends/cuda/api.h"
#include "core/library.h"

#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

enum { NEWEST_MAJOR = 14, OLDEST_MAJOR = 12, MAX_ARCHITECTURES = 256 };

static struct {
    PITH_NVRTC_FUNCTIONS(PITH_FUNCTION_FIELD)
} api;

static pith_status load_any(int driver_version)
{
    static const char *const names[] = {PITH_NVRTC_FUNCTIONS(PITH_FUNCTION_NAME) NULL};
    const char *chosen = secure_getenv("PITH_NVRTC");
    if (chosen && *chosen)
        return pith_load_library(chosen, names, &api);

    const int newest = driver_version / 1000 < NEWEST_MAJOR ? driver_version / 1000 : NEWEST_MAJOR;
    for (int major = newest; major >= OLDEST_MAJOR; --major) {
        for (int in_toolkit = 0; in_toolkit < 2; ++in_toolkit) {
            char path[64];
            snprintf(path, sizeof path, "%slibnvrtc.so.%d", in_toolkit ? "/usr/local/cuda/lib64/" : "",
                     major);
            if (!pith_load_library(path, names, &api))
                return PITH_OK;
        }
    }
    return pith_fail(PITH_ERROR_UNAVAILABLE,
                     "NVRTC (libnvrtc.so, version 12 or later, and no later than the driver's %d) was not "
                     "found. It comes with the CUDA toolkit, not "
                     "the driver; put it on the library path, or name its file in PITH_NVRTC",
                     newest);
}

pith_status pith_nvrtc_start(int driver_version, int *version)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static pith_outcome outcome;
    static bool tried;
    pthread_mutex_lock(&lock);
    if (!tried)
        pith_keep_outcome(&outcome, load_any(driver_version));
    tried = true;
    pthread_mutex_unlock(&lock);

    int major = 0, minor = 0;
    if (!outcome.status)
        api.nvrtcVersion(&major, &minor);
    *version = 1000 * major + 10 * minor;
    return pith_repeat_outcome(&outcome);
}

/* The newest that NVRTC knows and the GPU can run; 0 if there is none. */
static int nearest_architecture(int wanted)
{
    int count = 0, known[MAX_ARCHITECTURES], nearest = 0;
    if (api.nvrtcGetNumSupportedArchs(&count) || count > MAX_ARCHITECTURES ||
        api.nvrtcGetSupportedArchs(known))
        return 0;
    for (int k = 0; k < count; ++k)
        if (known[k] <= wanted && known[k] > nearest)
            nearest = known[k];
    return nearest;
}

typedef nvrtcResult size_getter(nvrtcProgram, size_t *);
typedef nvrtcResult bytes_getter(nvrtcProgram, char *);

static pith_status take(nvrtcProgram program, size_getter *get_size, bytes_getter *get_bytes,
                        pith_binary *taken)
{
    taken->bytes = get_size(program, &taken->size) == NVRTC_SUCCESS ? malloc(taken->size) : NULL;
    if (taken->bytes && get_bytes(program, taken->bytes) == NVRTC_SUCCESS)
        return PITH_OK;
    free(taken->bytes);
    taken->bytes = NULL;
    return pith_out_of_memory();
}

pith_status pith_nvrtc_compile(const pith_source *source, int architecture, pith_binary *binary)
{
    int version;
    pith_status status = pith_nvrtc_start(INT_MAX, &version);
    if (status)
        return status;
    const int nearest = nearest_architecture(architecture);
    if (nearest == 0)
        return pith_fail(PITH_ERROR_UNAVAILABLE, "NVRTC %d.%d cannot compile for sm_%d", version / 1000,
                         version % 1000 / 10, architecture);

    char target[48];
    snprintf(target, sizeof target, "--gpu-architecture=%s_%d", nearest == architecture ? "sm" : "compute",
             nearest);
    /* The host's compiler has already given its warnings. Division and square root are exact by default. */
    const char *const options[] = {target, "--std=c++20", "--disable-warnings", "--generate-line-info",
                                   source->contract ? "--fmad=true" : "--fmad=false"};
    nvrtcProgram program;
    nvrtcResult result = api.nvrtcCreateProgram(&program, source->text, source->name, 0, NULL, NULL);
    if (result != NVRTC_SUCCESS)
        return pith_fail(PITH_ERROR_DEVICE, "NVRTC: %s", api.nvrtcGetErrorString(result));

    result = api.nvrtcCompileProgram(program, sizeof options / sizeof *options, options);
    if (result != NVRTC_SUCCESS) {
        pith_binary log;
        take(program, api.nvrtcGetProgramLogSize, api.nvrtcGetProgramLog, &log);
        status = pith_fail(PITH_ERROR_COMPILE, "%s does not compile for CUDA (%s):\n%s", source->name,
                           api.nvrtcGetErrorString(result), log.bytes ? (char *)log.bytes : "");
        free(log.bytes);
    } else if (nearest == architecture) {
        status = take(program, api.nvrtcGetCUBINSize, api.nvrtcGetCUBIN, binary);
    } else {
        status = take(program, api.nvrtcGetPTXSize, api.nvrtcGetPTX, binary);
    }
    api.nvrtcDestroyProgram(&program);
    return status;
}
