/* Compiling and running kernels through OpenCL. */
#include "runtime/backends/opencl/commands.h"
#include "runtime/backends/opencl/stopwatch.h"
#include "runtime/core/types.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Without optimisation nothing is inlined, because Oclgrind cannot run what inlining leaves behind. */
#define PROLOGUE                                                                         \
    "#ifdef cl_khr_fp64\n"                                                               \
    "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n"                                    \
    "#endif\n"                                                                           \
    "#if defined(cl_khr_int64_base_atomics) && defined(cl_khr_int64_extended_atomics)\n" \
    "#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable\n"                      \
    "#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable\n"                  \
    "#endif\n"                                                                           \
    "#define pith_k_literal_(T) (T)\n"                                                   \
    "#ifdef __OPTIMIZE__\n"                                                              \
    "#define pith_k_inline_ inline __attribute__((always_inline))\n"                     \
    "#else\n"                                                                            \
    "#define pith_k_inline_\n"                                                           \
    "#endif\n"                                                                           \
    "#if !pith_k_contract_\n"                                                            \
    "#pragma OPENCL FP_CONTRACT OFF\n"                                                   \
    "#endif\n"

#define WITH_WARPS                                                                \
    "#define pith_k_warp_ 32\n#define pith_k_nvidia_ 1\n#define pith_k_unroll_\n" \
    "#define pith_k_ptx_(code) __asm__ volatile code\n"
#define WITHOUT_WARPS                                                              \
    "#define pith_k_warp_ 1\n#define pith_k_nvidia_ 0\n#define pith_k_unroll_ 1\n" \
    "#define pith_k_ptx_(code)\n"

/* The overloads for 64 bits still compile. A kernel that calls one fails to link, on this name. */
#define NO_WIDE_ATOMICS "pith_no_wide_atomics_"
#define WITHOUT_WIDE_ATOMICS \
    "ulong " NO_WIDE_ATOMICS "(void);\n#define pith_k_wide_atomic_(call) " NO_WIDE_ATOMICS "()\n"
#define WITH_WIDE_ATOMICS "#define pith_k_wide_atomic_(call) call\n"

const char *pith_opencl_prologue(const pith_opencl_features *has)
{
    return has->warps          ? PROLOGUE WITH_WARPS WITH_WIDE_ATOMICS
           : has->wide_atomics ? PROLOGUE WITHOUT_WARPS WITH_WIDE_ATOMICS
                               : PROLOGUE WITHOUT_WARPS WITHOUT_WIDE_ATOMICS;
}

static cl_int build(const pith_opencl *cl, cl_program program, int registers)
{
    char options[128];
    const int length = snprintf(options, sizeof options, "-cl-std=CL1.2 -w%s",
                                cl->has.exact_division ? " -cl-fp32-correctly-rounded-divide-sqrt" : "");
    if (cl->gpu.has_warps && registers > 0 && registers < 256)
        snprintf(options + length, sizeof options - (size_t)length, " -cl-nv-maxrregcount=%d", registers);
    return pith_cl.clBuildProgram(program, 1, &cl->device, options, NULL, NULL);
}

/* Writes where line `wanted` of a kernel's text came from, by the #line directives before it. */
static void put_origin(FILE *out, const char *text, long wanted)
{
    const char *file = "\"<kernel>\"";
    long line = 1;
    for (const char *end; wanted > 1 && (end = strchr(text, '\n')); text = end + 1, --wanted) {
        char *rest;
        line += 1;
        if (strncmp(text, "#line ", 6) == 0) {
            line = strtol(text + 6, &rest, 10);
            file = rest + 1;
        }
    }
    fprintf(out, "%.*s:%ld", (int)strcspn(file + 1, "\""), file + 1, line);
}

/* NVIDIA's compiler ignores #line, and calls every place <kernel>:N. */
static void put_log(FILE *out, const char *log, const char *text)
{
    static const char unnamed[] = "<kernel>:";
    for (const char *place; (place = strstr(log, unnamed));) {
        char *rest;
        fprintf(out, "%.*s", (int)(place - log), log);
        put_origin(out, text, strtol(place + strlen(unnamed), &rest, 10));
        log = rest;
    }
    fputs(log, out);
}

/* Asked only once a kernel has failed, because it takes a compilation. */
static bool has_clangs_extensions(const pith_opencl *cl)
{
    const char *text = "static __attribute__((overloadable)) int same(int x) { return x; }\n"
                       "static __attribute__((overloadable)) float same(float x) { return x; }\n"
                       "__kernel void probe(__global int *x) { *x = ({ __typeof__(1) y = same(1); y; }); }\n";
    cl_int result;
    cl_program program = pith_cl.clCreateProgramWithSource(cl->context, 1, &text, NULL, &result);
    if (result)
        return true;
    result = build(cl, program, 0);
    pith_cl.clReleaseProgram(program);
    return result != CL_BUILD_PROGRAM_FAILURE;
}

static pith_status report_build(const pith_opencl *cl, cl_program program, const pith_source *source,
                                cl_int result)
{
    size_t size = 0;
    pith_cl.clGetProgramBuildInfo(program, cl->device, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
    char *log = calloc(size + 1, 1), told[PITH_MESSAGE_BYTES] = "";
    FILE *out = log ? fmemopen(told, sizeof told - 1, "w") : NULL;
    if (out) {
        pith_cl.clGetProgramBuildInfo(program, cl->device, CL_PROGRAM_BUILD_LOG, size, log, NULL);
        put_log(out, log, source->text);
        fclose(out);
    }
    free(log);
    if (!cl->has.wide_atomics && strstr(told, NO_WIDE_ATOMICS))
        return pith_fail(PITH_ERROR_UNAVAILABLE, "%s needs 64-bit atomics, which %s lacks", source->name,
                         cl->has.name);
    if (result == CL_BUILD_PROGRAM_FAILURE && !has_clangs_extensions(cl))
        return pith_fail(PITH_ERROR_UNAVAILABLE,
                         "%s: the OpenCL compiler of %s lacks clang's overloading and statement expressions, "
                         "which Pith needs",
                         source->name, cl->has.name);
    return pith_fail(PITH_ERROR_COMPILE, "%s does not compile for OpenCL (error %d):\n%s", source->name,
                     result, told);
}

static pith_status check_precision(const pith_opencl *cl, const pith_source *source)
{
    const char *mark = cl->has.doubles ? NULL : strstr(source->text, PITH_NEEDS_DOUBLES);
    if (!mark)
        return PITH_OK;
    const char *place = mark + strlen(PITH_NEEDS_DOUBLES);
    return pith_fail(PITH_ERROR_UNAVAILABLE, "%s needs double precision at %.*s, which %s lacks",
                     source->name, (int)strcspn(place, "\n") - 1, place, cl->has.name);
}

static pith_status build_source(const pith_opencl *cl, const pith_source *source, cl_program *built)
{
    PITH_TRY(check_precision(cl, source));
    const char *text = source->text;
    cl_int result;
    *built = pith_cl.clCreateProgramWithSource(cl->context, 1, &text, NULL, &result);
    if (result)
        return pith_opencl_check(result, "to take a kernel's text");
    result = build(cl, *built, source->registers);
    if (!result)
        return PITH_OK;
    const pith_status status = result == CL_OUT_OF_HOST_MEMORY
                                   ? pith_opencl_check(result, "to compile a kernel")
                                   : report_build(cl, *built, source, result);
    pith_cl.clReleaseProgram(*built);
    return status;
}

static pith_status take_binary(cl_program program, pith_binary *binary)
{
    cl_int result =
        pith_cl.clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof binary->size, &binary->size, NULL);
    if (!result) {
        binary->bytes = malloc(binary->size);
        result = binary->bytes ? pith_cl.clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof binary->bytes,
                                                          &binary->bytes, NULL)
                               : CL_OUT_OF_HOST_MEMORY;
    }
    return pith_opencl_check(result, "to hand over a compiled kernel");
}

static pith_status compile(void *context, const pith_source *source, pith_binary *binary)
{
    cl_program program;
    PITH_TRY(build_source(context, source, &program));
    const pith_status status = take_binary(program, binary);
    pith_cl.clReleaseProgram(program);
    return status;
}

static void unload(void *context, pith_program *program)
{
    (void)context;
    if (pith_opencl_is_forked())
        return;
    for (int k = 0; k < PITH_ENTRIES; ++k) {
        if (program->entries[k])
            pith_cl.clReleaseKernel(program->entries[k]);
        program->entries[k] = NULL;
    }
    if (program->module)
        pith_cl.clReleaseProgram(program->module);
}

/* Goes on from a module whose build came to `result`. */
static pith_status find_entries(cl_int result, const char *const names[PITH_ENTRIES], pith_program *program)
{
    for (int k = 0; k < PITH_ENTRIES && names[k] && !result; ++k)
        program->entries[k] = pith_cl.clCreateKernel(program->module, names[k], &result);
    if (result)
        unload(NULL, program);
    return pith_opencl_check(result, "to load a kernel");
}

static pith_status load(void *context, pith_binary binary, const char *const names[PITH_ENTRIES],
                        pith_program *program)
{
    const pith_opencl *cl = context;
    const unsigned char *bytes = binary.bytes;
    cl_int result;
    program->module =
        pith_cl.clCreateProgramWithBinary(cl->context, 1, &cl->device, &binary.size, &bytes, NULL, &result);
    if (!result)
        result = build(cl, program->module, pith_variant_registers(&program->variant));
    return find_entries(result, names, program);
}

static pith_status load_source(void *context, const pith_source *source,
                               const char *const names[PITH_ENTRIES], pith_program *program)
{
    cl_program built;
    PITH_TRY(build_source(context, source, &built));
    program->module = built;
    return find_entries(CL_SUCCESS, names, program);
}

/* OpenCL promises only 1 KiB of arguments. Some drivers take more than they report, so a launch is tried. */
static pith_status report_launch(const pith_opencl *cl, const pith_call *call, cl_int result)
{
    const pith_index bytes = (pith_index)(call->packed_bytes + (size_t)call->buffer_count * sizeof(cl_mem));
    if (bytes > cl->has.argument_bytes)
        return pith_fail(PITH_ERROR_UNAVAILABLE,
                         "a kernel's arguments take %ld bytes, and %s has room for %ld", bytes, cl->has.name,
                         cl->has.argument_bytes);
    return pith_opencl_check(result, "to launch a kernel");
}

static pith_status run(pith_queue *queue, const pith_call *call)
{
    const pith_opencl *cl = queue->device->state;
    const size_t local[3] = {(size_t)call->threads, 1, 1};
    const size_t global[3] = {(size_t)call->blocks[2] * local[0], (size_t)call->blocks[1],
                              (size_t)call->blocks[0]};

    cl_event *event = pith_opencl_event(PITH_PROFILE(command, true));
    cl_int result = pith_opencl_begin_command(queue, call->buffers, call->buffer_count);
    cl_uint next = 0;
    if (!result)
        result = pith_cl.clSetKernelArg(call->entry, next++, call->packed_bytes, call->packed);
    for (int k = 0; k < call->buffer_count && !result; ++k)
        result = pith_cl.clSetKernelArg(call->entry, next++, sizeof(cl_mem), &call->buffers[k]->base);
    if (!result && call->scratch_bytes >= 0) /* OpenCL refuses a size of zero */
        result = pith_cl.clSetKernelArg(
            call->entry, next, call->scratch_bytes ? (size_t)call->scratch_bytes : PITH_ALIGNMENT, NULL);
    if (!result)
        result = pith_cl.clEnqueueNDRangeKernel(queue->stream, call->entry, 3, NULL, global, local, 0, NULL,
                                                event);
    result = pith_opencl_end_command(queue, result);
    return result ? report_launch(cl, call, result) : PITH_OK;
}

const pith_gpu_driver pith_opencl_driver = {compile, load, load_source, unload, run};
