#include "driver/peer_registry.h"

#include "support/claims.h"

#include <dlfcn.h>
#include <unistd.h>

/* An implementation may have several modules, and is missing if none of them starts. */
static const struct known_peer {
    const char *module, *implementation, *backend, *needs;
} known[] = {
    {"kokkos_openmp", "kokkos", "openmp", "Kokkos 4.3 or later with OpenMP"},
    {"kokkos_fast_math", "kokkos-fast-math", "openmp", "Kokkos 4.3 or later with OpenMP"},
    {"plain_openmp", "plain-openmp", "openmp", "a C compiler with OpenMP"},
    {"loops_kokkos_openmp", "kokkos", "openmp", "Kokkos 4.3 or later with OpenMP"},
    {"loops_openmp", "plain-openmp", "openmp", "a C compiler with OpenMP"},
    {"loops_fast_math", "openmp-fast-math", "openmp", "a C compiler with OpenMP"},
    {"loops_ispc", "ispc", "openmp", "ISPC"},
    {"openblas", "openblas", "openmp", "OpenBLAS"},
    {"mkl", "mkl", "openmp", "MKL's static libraries"},
    {"mkl_sparse", "mkl", "openmp", "MKL's static libraries"},
    {"petsc", "petsc", "openmp", "PETSc 3.18 or later with real doubles and 32-bit indices"},
    {"hypre", "petsc-hypre", "openmp", "such a PETSc, built with hypre"},
    {"scipy_sparse", "scipy", "openmp", "SciPy 1.12 or later"},
    {"kokkos_cuda", "kokkos", "cuda", "Kokkos 4.3 or later with CUDA"},
    {"loops_kokkos_cuda", "kokkos", "cuda", "Kokkos 4.3 or later with CUDA"},
    {"loops_cuda", "plain-cuda", "cuda", "the CUDA toolkit"},
    {"loops_cuda_int", "plain-cuda-int", "cuda", "the CUDA toolkit"},
    {"cublas", "cublas", "cuda", "the CUDA toolkit"},
    {"cusparse", "cusparse", "cuda", "the CUDA toolkit"},
    {"cub", "cub", "cuda", "the CUDA toolkit"},
    {"cuda_driver", "cuda-driver", "cuda", "the CUDA toolkit"},
};
enum { KNOWN = sizeof known / sizeof *known };
_Static_assert((int)KNOWN <= (int)MAX_PEERS, "the registry must have room for every peer");

static outcome choose(const char *wanted, bool chosen[KNOWN])
{
    const char *names[KNOWN + 1] = {"none"};
    int count = 1;
    int index;
    for (int k = 0; k < KNOWN; k++) {
        chosen[k] = !wanted;
        if (find_name("peer", known[k].implementation, names, count, &index))
            names[count++] = known[k].implementation;
    }
    while (wanted && *wanted) {
        const phrase name = take_item(&wanted, ',');
        PITH_TRY(find_name("peer", name.text, names, count, &index));
        for (int k = 0; k < KNOWN; k++)
            chosen[k] |= !strcmp(known[k].implementation, name.text);
    }
    return DONE;
}

/* Modules stay loaded to the end, since threads of theirs may still be running. */
static outcome start_peer(const struct known_peer *which, const pith_device_info *device, const char *path,
                          loaded_peer *loaded)
{
    if (access(path, F_OK))
        return FAILURE("%s.so is not built; it needs %s", which->module, which->needs);
    void *module = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    const peer *found = module ? dlsym(module, "bench_peer") : NULL;
    if (!found)
        return FAILURE("%s", dlerror());

    const char *number = strchr(device->name, ':');
    *loaded = (loaded_peer){which->implementation, found, {.threads = device->compute_units}};
    loaded->setup.gpu = number ? (int)strtol(number + 1, NULL, 10) : 0;
    const char *error = found->start(&loaded->setup);
    return error ? FAILURE("it did not start: %s", error) : DONE;
}

bool peer_has_started(const peer_registry *r, const char *implementation)
{
    for (int k = 0; k < r->count; k++)
        if (!strcmp(r->peers[k].implementation, implementation))
            return true;
    return false;
}

/* Of the same implementation for the same back end. */
static int first_module(int k)
{
    int first = 0;
    while (strcmp(known[first].implementation, known[k].implementation) != 0 ||
           strcmp(known[first].backend, known[k].backend) != 0)
        first++;
    return first;
}

outcome peer_registry_open(peer_registry *r, const pith_device_info *device, const char *folder,
                           const char *wanted)
{
    *r = (peer_registry){.missing = json_array()};
    bool chosen[KNOWN];
    PITH_TRY(choose(wanted, chosen));
    phrase reasons[KNOWN] = {0};
    for (int k = 0; k < KNOWN; k++) {
        if (!chosen[k] || strcmp(known[k].backend, device->backend) != 0)
            continue;
        phrase name = phrase_of("%s.so", known[k].module);
        const file_path path = path_in(folder, name.text);
        PITH_TRY(claim_input(path.text));
        if (start_peer(&known[k], device, path.text, &r->peers[r->count]))
            append_item(&reasons[first_module(k)], ". ", "%s", last_cause());
        else
            r->count++;
    }
    for (int k = 0; k < KNOWN; k++) {
        if (!*reasons[k].text || peer_has_started(r, known[k].implementation))
            continue;
        json_t *entry = json_pack("{ss ss so}", "implementation", known[k].implementation, "backend",
                                  known[k].backend, "reason", text_json(reasons[k].text));
        PITH_TRY(outcome_of_json(json_array_append_new(r->missing, entry)));
    }
    return DONE;
}

void peer_registry_drop(peer_registry *r)
{
    for (int k = 0; k < r->count; k++)
        if (r->peers[k].peer->stop)
            r->peers[k].peer->stop();
    json_decref(r->missing);
}
