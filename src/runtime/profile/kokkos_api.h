/* The part of the Kokkos Tools C interface that Pith calls. A tool defines whichever functions it needs. */
#ifndef PITH_PROFILE_KOKKOS_API_H
#define PITH_PROFILE_KOKKOS_API_H

#include <stdbool.h>
#include <stdint.h>

enum { PITH_KOKKOS_INTERFACE_VERSION = 20240906 };

typedef struct pith_kokkos_space {
    char name[64];
} pith_kokkos_space;

typedef struct pith_kokkos_settings {
    bool requires_global_fencing;
    bool reserved[255];
} pith_kokkos_settings;

typedef struct pith_kokkos_actions {
    void (*fence)(uint32_t device);
    void (*reserved[31])(void);
} pith_kokkos_actions;

/* clang-format off */
#define PITH_KOKKOS_FUNCTIONS(X)                                                                     \
    X(void, kokkosp_init_library, (int, uint64_t, uint32_t, void *))                                 \
    X(void, kokkosp_finalize_library, (void))                                                        \
    X(void, kokkosp_parse_args, (int, char **))                                                      \
    X(void, kokkosp_request_tool_settings, (uint32_t, pith_kokkos_settings *))                       \
    X(void, kokkosp_provide_tool_programming_interface, (uint32_t, pith_kokkos_actions))             \
    X(void, kokkosp_begin_parallel_for, (const char *, uint32_t, uint64_t *))                        \
    X(void, kokkosp_end_parallel_for, (uint64_t))                                                    \
    X(void, kokkosp_begin_parallel_reduce, (const char *, uint32_t, uint64_t *))                     \
    X(void, kokkosp_end_parallel_reduce, (uint64_t))                                                 \
    X(void, kokkosp_begin_parallel_scan, (const char *, uint32_t, uint64_t *))                       \
    X(void, kokkosp_end_parallel_scan, (uint64_t))                                                   \
    X(void, kokkosp_begin_fence, (const char *, uint32_t, uint64_t *))                               \
    X(void, kokkosp_end_fence, (uint64_t))                                                           \
    X(void, kokkosp_push_profile_region, (const char *))                                             \
    X(void, kokkosp_pop_profile_region, (void))                                                      \
    X(void, kokkosp_allocate_data, (pith_kokkos_space, const char *, const void *, uint64_t))        \
    X(void, kokkosp_deallocate_data, (pith_kokkos_space, const char *, const void *, uint64_t))      \
    X(void, kokkosp_begin_deep_copy, (pith_kokkos_space, const char *, const void *,                 \
                                      pith_kokkos_space, const char *, const void *, uint64_t))      \
    X(void, kokkosp_end_deep_copy, (void))                                                           \
    X(void, kokkosp_profile_event, (const char *))
/* clang-format on */

#endif
