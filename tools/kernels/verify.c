#include "verify.h"

#include "runtime/backends/cuda/nvrtc.h"
#include "runtime/backends/gpu/driver.h"
#include "runtime/backends/opencl/device.h"

#include <errno.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { COMMAND_NOT_FOUND = 127 }; /* the shell's exit status */

/* A launch that leaves no path of the kernel out: several warps, lanes where there are any, and tiles. */
static pith_variant typical_variant(const kernel *of, bool has_warps)
{
    const int lanes = has_warps ? 2 : 1;
    pith_variant variant = {.threads = PITH_CHUNK_LANES_,
                            .members = PITH_CHUNK_LANES_ / lanes,
                            .lanes = lanes,
                            .block = {1, 1, PITH_CHUNK_LANES_},
                            .tile = {1, 1, 4 * (int64_t)PITH_CHUNK_LANES_},
                            .tiled = true,
                            .rows = 1,
                            .skips = true,
                            .ahead = true,
                            .stages = has_warps,
                            .size_count = (int64_t)of->on_gpu.sizes.count,
                            .gang = PITH_GPU_GANG_,
                            .copy_elements = PITH_CHUNK_LANES_};
    long reducer_bytes = 0;
    EACH(each, of->parameters) {
        if (each->role == PITH_ROLE_FIXED_)
            variant.fixed[variant.fixed_count++] = 8;
        if (each->role == PITH_ROLE_REDUCER_)
            reducer_bytes += size_of(each->type) * (each->elements ? each->elements : 1);
    }
    if (of->pattern == PITH_PATTERN_SCAN_) /* in one pass where it can be, with one term a thread */
        variant.tile[2] = has_warps && reducer_bytes <= PITH_WIDEST_LOOK_BACK_;
    return variant;
}

static void require(pith_status status)
{
    if (status)
        quit(status == PITH_ERROR_UNAVAILABLE ? EXIT_UNAVAILABLE : EXIT_REJECTED, "%s", pith_error_message());
}

/* The text comes from a file, since a command that stopped reading a pipe would end this program. */
static void compile_by_command(const char *command, const pith_source *source)
{
    FILE *input = tmpfile();
    if (!input || fputs(source->text, input) < 0 || fseek(input, 0, SEEK_SET))
        quit(EXIT_REJECTED, "cannot write a temporary file: %s", strerror(errno));
    posix_spawn_file_actions_t redirection;
    posix_spawn_file_actions_init(&redirection);
    posix_spawn_file_actions_adddup2(&redirection, fileno(input), STDIN_FILENO);
    const char *const line[] = {"sh", "-c", command, NULL};
    pid_t child;
    int status = posix_spawn(&child, "/bin/sh", &redirection, NULL, (char *const *)line, environ);
    posix_spawn_file_actions_destroy(&redirection);
    if (status || waitpid(child, &status, 0) != child)
        quit(EXIT_REJECTED, "cannot run '%s': %s", command, strerror(status ? status : errno));
    fclose(input);
    if (WIFEXITED(status) && WEXITSTATUS(status) == COMMAND_NOT_FOUND)
        quit(EXIT_UNAVAILABLE, "the compiler in '%s' is absent", command);
    if (status)
        quit(EXIT_REJECTED, "%s does not compile with '%s'", source->name, command);
}

void verify_kernels(const char *path, const kernel_file *file, const device_texts *texts, const char *wanted)
{
    pith_device *device = NULL;
    const char *command = NULL;
    long architecture = 90;
    if (strncmp(wanted, "opencl", 6) == 0)
        require(pith_device_open(wanted, &device));
    else if (strncmp(wanted, "exec:", 5) == 0 && wanted[5])
        command = wanted + 5;
    else if (strncmp(wanted, "cuda:sm_", 8) == 0)
        architecture = strtol(wanted + 8, NULL, 10);
    else if (strcmp(wanted, "cuda") != 0)
        quit(EXIT_USAGE, "--verify takes cuda, cuda:sm_NN, opencl, opencl:N or exec:COMMAND, not '%s'",
             wanted);

    EACH(each, file->kernels) {
        const device_texts *own = &texts[each - file->kernels.all];
        const pith_variant variant = typical_variant(each, !device && !command);
        pith_source source = {.name = each->name, .contract = file->contract};
        pith_binary binary = {0};
        if (device) {
            const pith_gpu *gpu = device->state;
            require(pith_variant_text(&variant, gpu->prologue, own->opencl, &source));
            require(gpu->driver->compile(gpu->context, &source, &binary));
        } else if (command) {
            const pith_opencl_features has = {.doubles = true, .wide_atomics = true, .exact_division = true};
            require(pith_variant_text(&variant, pith_opencl_prologue(&has), own->opencl, &source));
            compile_by_command(command, &source);
        } else {
            require(pith_variant_text(&variant, PITH_NVRTC_PROLOGUE, own->cuda, &source));
            require(pith_nvrtc_compile(&source, (int)architecture, &binary));
        }
        free(source.text);
        free(binary.bytes);
    }
    printf("%s: %zu kernel%s compiled for %s\n", path, file->kernels.count,
           file->kernels.count == 1 ? "" : "s", wanted);
    pith_device_close(device);
}
