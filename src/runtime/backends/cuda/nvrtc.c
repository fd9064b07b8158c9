#include "runtime/backends/cuda/nvrtc.h"

#include "runtime/backends/cuda/api.h"
#include "runtime/core/library.h"
#include "runtime/core/lock.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    NEWEST_MAJOR = 20, /* that is looked for when no driver sets the limit */
    MAX_ARCHITECTURES = 256,
};

static struct {
    PITH_NVRTC_FUNCTIONS(PITH_FUNCTION_FIELD)
} api;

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

/* NVRTC opens this by its name alone, which finds the file beside it only if that is loaded already. If it is
 * nowhere, NVRTC says so. */
static void load_builtins(void)
{
    Dl_info nvrtc;
    char path[PATH_MAX + 64];
    if (!dladdr(__extension__(void *) api.nvrtcVersion, &nvrtc) || !realpath(nvrtc.dli_fname, path))
        return;
    sprintf(strrchr(path, '/'), "/libnvrtc-builtins.so.%d.%d", PITH_CUDA_RELEASE(pith_nvrtc_version()));
    dlopen(path, RTLD_LAZY | RTLD_LOCAL);
}

static pith_status load_file(const char *path)
{
    static const char *const names[] = {PITH_NVRTC_FUNCTIONS(PITH_FUNCTION_NAME) NULL};
    const pith_status status = pith_load_library(path, names, &api);
    if (!status)
        load_builtins();
    return status;
}

static bool load_major(int major)
{
    char path[64];
    snprintf(path, sizeof path, "/usr/local/cuda/lib64/libnvrtc.so.%d", major);
    return !load_file(strrchr(path, '/') + 1) || !load_file(path);
}

/* A driver runs the machine code of any NVRTC up to its own major version, whatever the minor one. */
static pith_status load_named(const char *path, int newest)
{
    if (load_file(path))
        return pith_fail(PITH_ERROR_UNAVAILABLE, "PITH_NVRTC: %s", pith_error_message());
    const int version = pith_nvrtc_version();
    if (version < PITH_OLDEST_CUDA)
        return pith_fail(PITH_ERROR_UNAVAILABLE,
                         "PITH_NVRTC names NVRTC %d.%d, and Pith needs %d.%d or later",
                         PITH_CUDA_RELEASE(version), PITH_CUDA_RELEASE(PITH_OLDEST_CUDA));
    if (version / 1000 > newest)
        return pith_fail(PITH_ERROR_UNAVAILABLE,
                         "PITH_NVRTC names NVRTC %d.%d, whose code a driver for CUDA %d cannot run",
                         PITH_CUDA_RELEASE(version), newest);
    return PITH_OK;
}

/* NVRTC drops old GPUs before the driver does, so the newest is not always the one to take. */
static pith_status load_any(int driver_version, int architecture)
{
    const int newest = driver_version ? driver_version / 1000 : NEWEST_MAJOR;
    const char *named = secure_getenv("PITH_NVRTC");
    if (named && *named)
        return load_named(named, newest);

    int found = 0;
    for (int major = newest; major >= PITH_OLDEST_CUDA / 1000; --major) {
        if (!load_major(major))
            continue;
        if (nearest_architecture(architecture) > 0)
            return PITH_OK;
        found = found ? found : major;
    }
    if (found && load_major(found))
        return PITH_OK;
    return pith_fail(PITH_ERROR_UNAVAILABLE,
                     "NVRTC (libnvrtc.so, version %d or later, and no later than the driver's %d) was not "
                     "found. It comes with the CUDA toolkit, not the driver; put it on the library path, or "
                     "name its file in PITH_NVRTC",
                     PITH_OLDEST_CUDA / 1000, newest);
}

pith_status pith_nvrtc_start(int driver_version, int architecture)
{
    static pith_mutex lock;
    static pith_outcome outcome;
    static bool tried;
    pith_lock(&lock);
    if (!tried)
        pith_keep_outcome(&outcome, load_any(driver_version, architecture));
    tried = true;
    pith_unlock(&lock);
    return pith_repeat_outcome(&outcome);
}

int pith_nvrtc_version(void)
{
    int major = 0, minor = 0;
    api.nvrtcVersion(&major, &minor);
    return 1000 * major + 10 * minor;
}

/* Unlike machine code, PTX needs a driver whose minor version too is as late as the compiler's. */
pith_status pith_nvrtc_check(int driver_version, int architecture)
{
    const int nearest = nearest_architecture(architecture), version = pith_nvrtc_version();
    if (nearest == 0)
        return pith_fail(PITH_ERROR_UNAVAILABLE,
                         "NVRTC %d.%d no longer compiles for sm_%d; install an earlier one",
                         PITH_CUDA_RELEASE(version), architecture);
    if (nearest != architecture && driver_version && driver_version < version)
        return pith_fail(PITH_ERROR_UNAVAILABLE,
                         "NVRTC %d.%d has no machine code for sm_%d, and a driver for CUDA %d.%d cannot read "
                         "its PTX",
                         PITH_CUDA_RELEASE(version), architecture, PITH_CUDA_RELEASE(driver_version));
    return PITH_OK;
}

/* Only one of NVRTC's failures is the kernel's fault. */
static pith_status status_of(nvrtcResult result)
{
    return result == NVRTC_ERROR_COMPILATION     ? PITH_ERROR_COMPILE
           : result == NVRTC_ERROR_OUT_OF_MEMORY ? PITH_ERROR_MEMORY
                                                 : PITH_ERROR_DEVICE;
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
    pith_status status = pith_nvrtc_start(0, architecture);
    if (!status)
        status = pith_nvrtc_check(0, architecture);
    if (status)
        return status;

    const int nearest = nearest_architecture(architecture);
    char target[48];
    snprintf(target, sizeof target, "--gpu-architecture=%s_%d", nearest == architecture ? "sm" : "compute",
             nearest);
    /* The host's compiler has already given its warnings. Division and square root are exact by default. */
    const char *const options[] = {target,
                                   "--std=c++20",
                                   "--disable-warnings",
                                   "--generate-line-info",
                                   source->contract ? "--fmad=true" : "--fmad=false",
                                   "--ptxas-options=-O0"};
    /* kernel/target_cuda.h says which kernels need the last. */
    const int count = (int)(sizeof options / sizeof *options) - !strstr(source->text, "pith_unoptimised_ (");
    nvrtcProgram program;
    nvrtcResult result = api.nvrtcCreateProgram(&program, source->text, source->name, 0, NULL, NULL);
    if (result != NVRTC_SUCCESS)
        return pith_fail(status_of(result), "NVRTC: %s", api.nvrtcGetErrorString(result));

    result = api.nvrtcCompileProgram(program, count, options);
    if (result != NVRTC_SUCCESS) {
        pith_binary log;
        take(program, api.nvrtcGetProgramLogSize, api.nvrtcGetProgramLog, &log);
        status = pith_fail(status_of(result), "%s does not compile for CUDA (%s):\n%s", source->name,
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
