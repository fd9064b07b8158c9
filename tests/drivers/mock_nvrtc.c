#include "mock_nvrtc.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define DECLARE(result, name, parameters) result name parameters;
PITH_NVRTC_FUNCTIONS(DECLARE)

mock_nvrtc_state mock_nvrtc = {MOCK_MAJOR, 0, {MOCK_MAJOR == 12 ? 70 : 75, 80, 86, 90}, NVRTC_SUCCESS, false};

struct pith_nvrtc_program {
    char target[32];
};

enum { OUTPUT_BYTES = 64 };

nvrtcResult nvrtcVersion(int *major, int *minor)
{
    *major = mock_nvrtc.major;
    *minor = mock_nvrtc.minor;
    return NVRTC_SUCCESS;
}

const char *nvrtcGetErrorString(nvrtcResult result)
{
    return result == NVRTC_ERROR_OUT_OF_MEMORY ? "out of memory" : result ? "a failure" : "success";
}

nvrtcResult nvrtcGetNumSupportedArchs(int *count)
{
    *count = sizeof mock_nvrtc.architectures / sizeof(int);
    return NVRTC_SUCCESS;
}

nvrtcResult nvrtcGetSupportedArchs(int *architectures)
{
    memcpy(architectures, mock_nvrtc.architectures, sizeof mock_nvrtc.architectures);
    return NVRTC_SUCCESS;
}

nvrtcResult nvrtcCreateProgram(nvrtcProgram *program, const char *text, const char *name, int count,
                               const char *const *headers, const char *const *names)
{
    (void)name, (void)count, (void)headers, (void)names;
    mock_nvrtc.assumes_alignment = strstr(text, "#define pith_k_aligned_ 1") != NULL;
    *program = calloc(1, sizeof **program);
    return *program ? NVRTC_SUCCESS : NVRTC_ERROR_OUT_OF_MEMORY;
}

nvrtcResult nvrtcDestroyProgram(nvrtcProgram *program)
{
    free(*program);
    return NVRTC_SUCCESS;
}

nvrtcResult nvrtcCompileProgram(nvrtcProgram program, int count, const char *const *options)
{
    for (int k = 0; k < count; ++k)
        sscanf(options[k], "--gpu-architecture=%31s", program->target);
    return mock_nvrtc.result;
}

static nvrtcResult give(nvrtcProgram program, const char *kind, char *output)
{
    memset(output, 0, OUTPUT_BYTES);
    snprintf(output, OUTPUT_BYTES, "%d.%d %s %s", mock_nvrtc.major, mock_nvrtc.minor, kind, program->target);
    return NVRTC_SUCCESS;
}

nvrtcResult nvrtcGetPTXSize(nvrtcProgram program, size_t *size)
{
    *size = program ? OUTPUT_BYTES : 0;
    return NVRTC_SUCCESS;
}

nvrtcResult nvrtcGetPTX(nvrtcProgram program, char *output)
{
    return give(program, "ptx", output);
}

nvrtcResult nvrtcGetCUBINSize(nvrtcProgram program, size_t *size)
{
    return nvrtcGetPTXSize(program, size);
}

nvrtcResult nvrtcGetCUBIN(nvrtcProgram program, char *output)
{
    return give(program, "cubin", output);
}

nvrtcResult nvrtcGetProgramLogSize(nvrtcProgram program, size_t *size)
{
    return nvrtcGetPTXSize(program, size);
}

nvrtcResult nvrtcGetProgramLog(nvrtcProgram program, char *output)
{
    return give(program, "log", output);
}
