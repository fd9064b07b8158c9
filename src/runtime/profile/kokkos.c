/* KOKKOS_TOOLS_LIBS: events as the calls that a Kokkos Tools library expects. */
#include "runtime/core/library.h"
#include "runtime/profile/kokkos_api.h"
#include "runtime/profile/session.h"
#include "runtime/profile/tracks.h"

#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_ARGUMENT_BYTES = 8192 };

static struct {
    PITH_KOKKOS_FUNCTIONS(PITH_FUNCTION_FIELD)
} tool;

static pith_kokkos_settings settings = {.requires_global_fencing = true};

/* ---- Pith's devices in Kokkos's terms ---- */

/* Tools abort on a space that Kokkos lacks, so `opencl` and `check` pass for its nearest back ends. */
static const struct likeness {
    const char *backend;
    uint32_t device_type;
    pith_kokkos_space own, on_host;
} likenesses[] = {
    {"serial", 0, {"Host"}, {"Host"}},          {"openmp", 1, {"Host"}, {"Host"}},
    {"cuda", 2, {"Cuda"}, {"CudaHostPinned"}},  {"opencl", 7, {"SYCLDeviceUSM"}, {"SYCLHostUSM"}},
    {NULL, 4, {"OpenMPTargetSpace"}, {"Host"}},
};

static const struct likeness *likeness_of(const pith_device *device)
{
    const struct likeness *found = likenesses;
    while (found->backend && strcmp(found->backend, device->info.backend) != 0)
        ++found;
    return found;
}

static pith_kokkos_space space_of(const pith_memory *memory)
{
    const struct likeness *like = likeness_of(memory->device);
    return memory->on_host ? like->on_host : like->own;
}

/* 8 bits for the kind of device, 7 for its number, and 17 for the queue, of which 0 is reserved. */
static uint32_t device_id(const pith_track *track)
{
    const pith_device *device = track->queue->device;
    const char *colon = strchr(device->name, ':');
    const uint32_t index = colon ? (uint32_t)strtoul(colon + 1, NULL, 10) : 0;
    const uint32_t instance = track->queue == &device->queue ? 1 : 2 + (uint32_t)track->number % 0x1FFFE;
    return likeness_of(device)->device_type << 24 | (index & 0x7F) << 17 | instance;
}

/* ---- Events ---- */

/* As in Kokkos, it covers every device whichever the tool names. */
static void fence_for_tool(uint32_t device)
{
    (void)device;
    pith_session_lock();
    pith_tracks_wait();
    pith_session_unlock();
}

/* Whether the tool has a function; if so, the devices are as idle as it wants them for the call. */
static bool fenced_for(bool has_function)
{
    if (has_function && settings.requires_global_fencing)
        pith_tracks_wait();
    return has_function;
}

typedef struct {
    void (*begin)(const char *name, uint32_t device, uint64_t *handle);
    void (*end)(uint64_t handle);
} kernel_functions;

/* Zeroing is a parallel_for, as it is in Kokkos. */
static kernel_functions functions_for(const pith_kernel_ *kernel)
{
    if (kernel && kernel->pattern == PITH_PATTERN_SCAN_)
        return (kernel_functions){tool.kokkosp_begin_parallel_scan, tool.kokkosp_end_parallel_scan};
    if (kernel && kernel->value_size > 0)
        return (kernel_functions){tool.kokkosp_begin_parallel_reduce, tool.kokkosp_end_parallel_reduce};
    return (kernel_functions){tool.kokkosp_begin_parallel_for, tool.kokkosp_end_parallel_for};
}

static void begin_kernel(pith_event *event)
{
    const kernel_functions functions = functions_for(event->kernel);
    char name[sizeof event->name + 16];
    snprintf(name, sizeof name, event->kernel ? "%s" : "pith_zero [%s]", event->name.text);
    if (fenced_for(functions.begin))
        functions.begin(name, device_id(event->track), &event->tool_handle);
}

static void begin_copy(const pith_event *event)
{
    const pith_view *to = event->to, *from = event->from;
    tool.kokkosp_begin_deep_copy(space_of(to->address.memory), pith_name_of(to->info.label).text,
                                 pith_pointer(to->address), space_of(from->address.memory),
                                 pith_name_of(from->info.label).text, pith_pointer(from->address),
                                 (uint64_t)event->size);
}

static void begin(pith_event *event)
{
    if (event->kind == PITH_EVENT_KERNEL || event->kind == PITH_EVENT_ZERO)
        begin_kernel(event);
    else if (event->kind == PITH_EVENT_COPY && fenced_for(tool.kokkosp_begin_deep_copy))
        begin_copy(event);
    else if (event->kind == PITH_EVENT_REGION && fenced_for(tool.kokkosp_push_profile_region))
        tool.kokkosp_push_profile_region(event->name.text);
    else if (event->kind == PITH_EVENT_FENCE && tool.kokkosp_begin_fence)
        tool.kokkosp_begin_fence(event->name.text, device_id(event->track), &event->tool_handle);
}

static void end(const pith_event *event)
{
    const kernel_functions functions = functions_for(event->kernel);
    if ((event->kind == PITH_EVENT_KERNEL || event->kind == PITH_EVENT_ZERO) && fenced_for(functions.end))
        functions.end(event->tool_handle);
    else if (event->kind == PITH_EVENT_COPY && fenced_for(tool.kokkosp_end_deep_copy))
        tool.kokkosp_end_deep_copy();
    else if (event->kind == PITH_EVENT_REGION && fenced_for(tool.kokkosp_pop_profile_region))
        tool.kokkosp_pop_profile_region();
    else if (event->kind == PITH_EVENT_FENCE && tool.kokkosp_end_fence)
        tool.kokkosp_end_fence(event->tool_handle);
}

static void memory_changed(const pith_memory *memory, const char *label, pith_index change)
{
    void (*tell)(pith_kokkos_space, const char *, const void *, uint64_t) =
        change > 0 ? tool.kokkosp_allocate_data : tool.kokkosp_deallocate_data;
    if (tell)
        tell(space_of(memory), label, memory->base, (uint64_t)memory->bytes);
}

static void note(const char *text)
{
    if (tool.kokkosp_profile_event)
        tool.kokkosp_profile_event(text);
}

/* ---- The tool's life ---- */

/* Its symbols are global, as under Kokkos: a tool that chains to the next in the list relies on that. */
static pith_status load(const char *path)
{
    static const char *const names[] = {PITH_KOKKOS_FUNCTIONS(PITH_FUNCTION_NAME) NULL};
    void *library = dlopen(path, RTLD_NOW | RTLD_GLOBAL);
    if (!library)
        return pith_fail(PITH_ERROR_FILE, "%s", pith_name_of(dlerror()).text);
    bool is_tool = false;
    for (size_t k = 0; names[k]; ++k) {
        void *function = dlsym(library, names[k]);
        memcpy((char *)&tool + k * sizeof function, &function, sizeof function);
        is_tool |= function != NULL;
    }
    return is_tool ? PITH_OK
                   : pith_fail(PITH_ERROR_FILE, "'%s' is not a Kokkos tool: it has no kokkosp_ function",
                               pith_name_of(path).text);
}

/* The program's name, and then the words of KOKKOS_TOOLS_ARGS. */
static pith_status pass_arguments(void)
{
    const char *given = getenv("KOKKOS_TOOLS_ARGS");
    char text[MAX_ARGUMENT_BYTES], *words[MAX_ARGUMENT_BYTES / 2 + 2] = {program_invocation_name},
                                                                   *rest = NULL;
    if (snprintf(text, sizeof text, "%s", given ? given : "") >= MAX_ARGUMENT_BYTES)
        return pith_refuse("KOKKOS_TOOLS_ARGS must be shorter than %d bytes", MAX_ARGUMENT_BYTES);
    int count = 1;
    for (char *word = strtok_r(text, " \t", &rest); word; word = strtok_r(NULL, " \t", &rest))
        words[count++] = word;
    tool.kokkosp_parse_args(count, words);
    return PITH_OK;
}

/* Only the first library of the list is loaded. It is for that one to load the next, as filters do. */
static pith_status start(const char *list, bool *wanted)
{
    char first[PATH_MAX + 1]; /* so that a path that is cut short names nothing */
    snprintf(first, sizeof first, "%.*s", (int)strcspn(list, ";"), list);
    *wanted = list[0] != ';';
    PITH_TRY(*wanted ? load(first) : PITH_OK);
    if (tool.kokkosp_init_library)
        tool.kokkosp_init_library(0, PITH_KOKKOS_INTERFACE_VERSION, 0, NULL);
    if (tool.kokkosp_request_tool_settings)
        tool.kokkosp_request_tool_settings(1, &settings);
    if (tool.kokkosp_provide_tool_programming_interface)
        tool.kokkosp_provide_tool_programming_interface(1, (pith_kokkos_actions){.fence = fence_for_tool});
    return tool.kokkosp_parse_args ? pass_arguments() : PITH_OK;
}

static pith_status finish(void)
{
    if (tool.kokkosp_finalize_library)
        tool.kokkosp_finalize_library();
    return PITH_OK;
}

/* Tools keep one current kernel, without a lock. */
const pith_listener pith_kokkos_listener = {.variable = "KOKKOS_TOOLS_LIBS",
                                            .exclusive = true,
                                            .start = start,
                                            .finish = finish,
                                            .begin = begin,
                                            .end = end,
                                            .memory = memory_changed,
                                            .note = note};
