/* A Kokkos tool that prints each call. Like the real ones it has one current kernel and no lock, and aborts
 * if calls do not pair up. It stands in for the NVTX library too. */
#include "runtime/profile/kokkos_api.h"

#include <inttypes.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define DECLARE(result, name, parameters) result name parameters;
PITH_KOKKOS_FUNCTIONS(DECLARE)
int nvtxRangePushA(const char *name);
int nvtxRangePop(void);

static uint64_t issued, current;
static int regions;
static const int *last_copied;
static void (*fence)(uint32_t device);

static bool fences_itself(void)
{
    return getenv("TOOL_FENCES_ITSELF") != NULL;
}

static void begin(const char *kind, const char *name, uint32_t device, uint64_t *handle)
{
    if (current)
        abort();
    *handle = current = ++issued;
    printf("%s %s on type %" PRIu32 ", %s queue\n", kind, name, device >> 24,
           (device & 0x1FFFF) == 1 ? "own" : "other");
    sched_yield();
}

static void end(uint64_t handle)
{
    if (!current || handle != current)
        abort();
    current = 0;
}

#define PAIR(kind)                                                                 \
    void kokkosp_begin_##kind(const char *name, uint32_t device, uint64_t *handle) \
    {                                                                              \
        begin(#kind, name, device, handle);                                        \
    }                                                                              \
    void kokkosp_end_##kind(uint64_t handle)                                       \
    {                                                                              \
        end(handle);                                                               \
    }
PAIR(parallel_for)
PAIR(parallel_reduce)
PAIR(parallel_scan)
PAIR(fence)

void kokkosp_init_library(int sequence, uint64_t version, uint32_t devices, void *device_list)
{
    printf("init %d %" PRIu64 " %" PRIu32 "%s\n", sequence, version, devices, device_list ? " listed" : "");
}

void kokkosp_finalize_library(void)
{
    printf("finalize with %d regions open\n", regions);
}

void kokkosp_parse_args(int count, char **arguments)
{
    for (int k = 1; k < count; ++k)
        printf("argument %s\n", arguments[k]);
}

void kokkosp_request_tool_settings(uint32_t count, pith_kokkos_settings *settings)
{
    printf("%" PRIu32 " setting, fencing %d\n", count, settings->requires_global_fencing);
    settings->requires_global_fencing = !fences_itself();
}

void kokkosp_provide_tool_programming_interface(uint32_t count, pith_kokkos_actions actions)
{
    fence = count >= 1 ? actions.fence : NULL;
}

void kokkosp_push_profile_region(const char *name)
{
    ++regions;
    printf("push %s\n", name);
}

void kokkosp_pop_profile_region(void)
{
    if (--regions < 0 || current)
        abort();
    puts("pop");
}

void kokkosp_allocate_data(pith_kokkos_space space, const char *label, const void *address, uint64_t bytes)
{
    printf("allocate %s, %" PRIu64 " bytes of %s%s\n", label, bytes, space.name, address ? "" : " at NULL");
}

void kokkosp_deallocate_data(pith_kokkos_space space, const char *label, const void *address, uint64_t bytes)
{
    printf("release %s, %" PRIu64 " bytes of %s%s\n", label, bytes, space.name, address ? "" : " at NULL");
}

void kokkosp_begin_deep_copy(pith_kokkos_space to_space, const char *to_label, const void *to,
                             pith_kokkos_space from_space, const char *from_label, const void *from,
                             uint64_t bytes)
{
    if (current || to == from)
        abort();
    current = ++issued;
    printf("copy %" PRIu64 " bytes from %s in %s to %s in %s\n", bytes, from_label, from_space.name, to_label,
           to_space.name);
    last_copied = strstr(to_space.name, "Host") ? (const int *)((const char *)to + bytes) - 1 : NULL;
}

/* The value shows whether the copy has really finished. */
void kokkosp_end_deep_copy(void)
{
    if (fences_itself())
        fence(0);
    if (last_copied)
        printf("copied %d\n", *last_copied);
    end(issued);
}

void kokkosp_profile_event(const char *text)
{
    printf("event %s\n", text);
}

int nvtxRangePushA(const char *name)
{
    return printf("[%s ", name);
}

int nvtxRangePop(void)
{
    return printf("]");
}
