/* Compiling, loading and launching kernels through CUDA. */
#include "runtime/backends/cuda/device.h"
#include "runtime/backends/cuda/nvrtc.h"

static pith_status compile(void *context, const pith_source *source, pith_binary *binary)
{
    return pith_nvrtc_compile(source, ((const pith_cuda *)context)->architecture, binary);
}

static pith_status load(void *context, pith_binary binary, const char *const names[PITH_ENTRIES],
                        pith_program *program)
{
    const pith_cuda *cuda = context;
    CUcontext previous = pith_cuda_enter(cuda);
    CUmodule module = NULL;
    CUresult result = pith_cu.cuModuleLoadData(&module, binary.bytes);
    for (int k = 0; k < PITH_ENTRIES && names[k] && !result; ++k) {
        CUfunction function = NULL;
        result = pith_cu.cuModuleGetFunction(&function, module, names[k]);
        program->entries[k] = function;
    }
    if (!result && program->variant.members > 0)
        result =
            pith_cu.cuFuncSetAttribute(program->entries[PITH_MAIN_ENTRY],
                                       CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, cuda->scratch_bytes);
    if (result && module)
        pith_cu.cuModuleUnload(module);
    program->module = module;
    return pith_cuda_leave(previous, result, "to load a kernel");
}

static void unload(void *context, pith_program *program)
{
    CUcontext previous = pith_cuda_enter(context);
    pith_cu.cuModuleUnload(program->module);
    pith_cuda_restore(previous);
}

pith_launch_config pith_cuda_configure(const pith_call *call, void *arguments[PITH_CUDA_ARGUMENTS])
{
    arguments[0] = (void *)call->packed;
    for (int k = 0; k < call->buffer_count; ++k)
        arguments[1 + k] = (void *)&call->buffers[k]->base;
    return (pith_launch_config){
        .blocks = {(unsigned)call->blocks[2], (unsigned)call->blocks[1], (unsigned)call->blocks[0]},
        .threads = {(unsigned)call->threads, 1, 1},
        .scratch_bytes = call->scratch_bytes > 0 ? (unsigned)call->scratch_bytes : 0};
}

static pith_status run(pith_queue *queue, const pith_call *call)
{
    /* Stream order then rests on PITH_AWAIT_TURN_, whoever's kernel came before. No kernel of Pith's signals
     * its successor early, so the caller's own that follow need do nothing. */
    static const pith_launch_attribute early = {CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION, {1}};
    const pith_cuda *cuda = queue->device->state;
    void *arguments[PITH_CUDA_ARGUMENTS];
    pith_launch_config config = pith_cuda_configure(call, arguments);
    config.stream = queue->stream;
    config.attributes = &early;
    config.attribute_count = cuda->architecture >= 90;
    CUcontext previous = pith_cuda_enter(cuda);
    const pith_stopwatch *watch = pith_cuda_start_stopwatch(queue->stream, true);
    const CUresult result = pith_cu.cuLaunchKernelEx(&config, call->entry, arguments, NULL);
    pith_cuda_stop_stopwatch(queue->stream, watch);
    return pith_cuda_leave(previous, result, "to launch a kernel");
}

const pith_gpu_driver pith_cuda_driver = {.compile = compile, .load = load, .unload = unload, .run = run};
