#include "verify.h"

#include "backends/cuda/nvrtc.h"
#include "backends/gpu/driver.h"
#include "support.h"

#include <stdlib.h>
#include <string.h>

/* A launch that leaves no path of the kernel out: several warps, lanes where there are any, and tiles. */
static pith_variant typical_variant(const kernel *of, bool has_warps)
{
    const int lanes = has_warps ? 2 : 1;
    pith_variant variant = {.threads = PITH_CHUNK_LANES_,
                            .members = PITH_CHUNK_LANES_ / lanes,
                            .lanes = lanes,
                            .block = {1, 1, PITH_CHUNK_LANES_},
                            .tile = {1, 1, 4 * (int64_t)PITH_CHUNK_LANES_},
                            .tiled = true};
    if (of->pattern == PITH_PATTERN_SCAN_)
        variant.tile[2] = has_warps /* one term a thread */;
    for (int k = 0; k < of->parameter_count; ++k)
        if (of->parameters[k].role == PITH_ROLE_FIXED_)
            variant.fixed[variant.fixed_count++] = 8;
    return variant;
}

static void require(pith_status status)
{
    if (status)
        quit(status == PITH_ERROR_UNAVAILABLE ? EXIT_UNAVAILABLE : EXIT_REJECTED, "%s", pith_error_message());
}

void verify_kernels(const kernel_file *file, const char *target)
{
    pith_device *device = NULL;
    long architecture = 90;
    if (strncmp(target, "opencl", 6) == 0)
        require(pith_device_open(target, &device));
    else if (strncmp(target, "cuda:sm_", 8) == 0)
        architecture = strtol(target + 8, NULL, 10);
    else if (strcmp(target, "cuda") != 0)
        quit(EXIT_USAGE, "--verify takes cuda, cuda:sm_NN, opencl or opencl:N, not '%s'", target);

    for (const kernel *each = file->kernels; each < file->kernels + file->kernel_count; ++each) {
        const pith_variant variant = typical_variant(each, !device);
        pith_source source = {.name = each->name, .contract = file->contract};
        pith_binary binary = {0};
        if (device) {
            const pith_gpu *gpu = device->state;
            require(pith_variant_text(&variant, gpu->prologue, each->opencl, &source));
            require(gpu->driver->compile(gpu->context, &source, &binary));
        } else {
            require(pith_variant_text(&variant, PITH_NVRTC_PROLOGUE, each->cuda, &source));
            require(pith_nvrtc_compile(&source, (int)architecture, &binary));
        }
        free(source.text);
        free(binary.bytes);
    }
    printf("%s: %zu kernel%s compiled for %s\n", file->path, file->kernel_count,
           file->kernel_count == 1 ? "" : "s", target);
    pith_device_close(device);
}
