/* A device's compiled kernels: from memory, else from the cache on disk, else from the compiler. */
#include "runtime/backends/gpu/driver.h"
#include "runtime/core/hooks.h"
#include "runtime/core/machine.h"
#include "runtime/core/stack.h"
#include "runtime/core/status.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { FULL_VERSIONS = 2, MOST_VERSIONS = 4 }; /* of one kernel, for its sizes */

void pith_gpu_open(pith_device *device, pith_gpu *gpu)
{
    device->state = gpu;
    device->info.max_vector_length = gpu->has_warps ? 32 : 1;
    device->automatic_team = device->info.is_gpu ? 128 : 8;
}

void pith_gpu_close(pith_gpu *gpu)
{
    for (int k = 0; k < PITH_PROGRAM_BUCKETS; ++k) {
        for (pith_program *program = gpu->programs[k], *next; program; program = next) {
            next = program->next;
            gpu->driver->unload(gpu->context, program);
            free(program);
        }
    }
}

static pith_status compile_and_keep(const pith_gpu *gpu, const pith_source *source, const char *const *names,
                                    pith_cache_slot *slot, pith_program *program)
{
    /* Of processes that want the same kernel, the cache lets one compile it. Without that,
     * PoCL must not be asked for a binary: it hands out a broken one while another builds the same text. */
    if (gpu->driver->load_source && !pith_cache_can_store(slot))
        return gpu->driver->load_source(gpu->context, source, names, program);
    pith_binary binary = {0};
    pith_status status = gpu->driver->compile(gpu->context, source, &binary);
    if (!status)
        status = gpu->driver->load(gpu->context, binary, names, program);
    if (!status)
        pith_cache_store(slot, binary);
    free(binary.bytes);
    return status;
}

static pith_status load_or_compile(pith_device *device, const pith_kernel_ *kernel, const pith_source *source,
                                   pith_program *program)
{
    const pith_gpu *gpu = device->state;
    char main[512], helper[512];
    snprintf(main, sizeof main, "%s_kernel_", kernel->entry);
    snprintf(helper, sizeof helper, "%s_helper_", kernel->entry);
    const char *const names[PITH_ENTRIES] = {main, kernel->value_size > 0 ? helper : NULL};

    pith_cache_slot slot;
    PITH_TRY(pith_cache_open((const char *[]){PITH_VERSION, gpu->identity, source->text, NULL}, &slot));
    pith_status status = PITH_OK;
    pith_binary cached = {0};
    if (pith_cache_load(&slot, &cached) && !gpu->driver->load(gpu->context, cached, names, program)) {
        device->cache_loads += 1;
    } else {
        status = compile_and_keep(gpu, source, names, &slot, program);
        device->compilations += !status;
    }
    pith_cache_close(&slot);
    free(cached.bytes);
    return status;
}

typedef struct {
    pith_device *device;
    const pith_kernel_ *kernel;
    pith_program *program;
} building;

static pith_status build(void *context)
{
    const building *b = context;
    const pith_kernel_ *kernel = b->kernel;
    const pith_gpu *gpu = b->device->state;
    pith_source source = {.name = kernel->name, .contract = kernel->contract};
    pith_status status = pith_variant_text(&b->program->variant, gpu->prologue,
                                           gpu->is_cuda ? kernel->cuda : kernel->opencl, &source);
    if (!status)
        status = load_or_compile(b->device, kernel, &source, b->program);
    free(source.text);
    return status;
}

static uint64_t equal_sizes(const pith_variant *a, const pith_variant *b)
{
    uint64_t equal = 0;
    for (int k = 0; k < a->size_count; ++k)
        equal |= (uint64_t)(a->sizes[k] == b->sizes[k]) << k;
    return equal;
}

/* The program that knows most of this launch's sizes, unless a new one should be built; `size_mask` then says
 * for which. A kernel's first launches get all that they ask for, the next only the sizes that have never
 * changed, and later ones none. So sizes that keep changing cost a bounded number of compilations. */
static const pith_program *search(const pith_program *list, uint64_t id, pith_variant *variant)
{
    const size_t used = offsetof(pith_variant, fixed) + (size_t)variant->fixed_count * sizeof *variant->fixed;
    const pith_program *best = NULL;
    uint64_t steady = variant->size_mask;
    int versions = 0;
    for (; list; list = list->next) {
        const uint64_t known = list->variant.size_mask,
                       equal = list->id == id ? equal_sizes(&list->variant, variant) : 0;
        if (list->id != id)
            continue;
        versions += known != 0;
        steady &= known ? known & equal : steady;
        if (!(known & ~equal) && memcmp(&list->variant, variant, used) == 0 &&
            (!best || __builtin_popcountl(known) > __builtin_popcountl(best->variant.size_mask)))
            best = list;
    }
    variant->size_mask = versions < FULL_VERSIONS   ? variant->size_mask
                         : versions < MOST_VERSIONS ? steady
                                                    : 0;
    return best && !(variant->size_mask & ~best->variant.size_mask) ? best : NULL;
}

/* With its own copy of the assertions, since the kernel may be in a plug-in that is unloaded before it. */
static pith_program *new_program(const pith_kernel_ *kernel)
{
    size_t count = 0, text_bytes = 0;
    for (; kernel->assertions[count].text; ++count)
        text_bytes += strlen(kernel->assertions[count].text) + 1;
    pith_program *made = calloc(1, sizeof *made + (count + 1) * sizeof *made->assertions + text_bytes);
    if (!made)
        return NULL;
    char *text = (char *)(made->assertions + count + 1);
    for (size_t k = 0; k < count; ++k) {
        made->assertions[k] = (pith_assertion_){kernel->assertions[k].code, text};
        text = stpcpy(text, kernel->assertions[k].text) + 1;
    }
    made->id = kernel->id;
    return made;
}

static pith_status add_program(pith_device *device, const pith_kernel_ *kernel, const pith_variant *variant,
                               _Atomic(pith_program *) *bucket)
{
    pith_program *made = new_program(kernel);
    if (!made)
        return pith_out_of_memory();
    made->next = *bucket;
    made->variant = *variant;
    pith_event *event = PITH_PROFILE(compile, device, kernel);
    const int64_t start = pith_nanoseconds();
    const pith_status status = pith_with_stack(PITH_DRIVER_STACK, build, &(building){device, kernel, made});
    device->compile_nanoseconds += pith_nanoseconds() - start;
    pith_profile_end(event);
    if (status)
        free(made);
    else
        *bucket = made;
    return status;
}

pith_status pith_gpu_find_program(pith_device *device, const pith_kernel_ *kernel, pith_variant *variant,
                                  const pith_program **program)
{
    pith_gpu *gpu = device->state;
    _Atomic(pith_program *) *bucket = &gpu->programs[kernel->id % PITH_PROGRAM_BUCKETS];
    *program = search(*bucket, kernel->id, variant);
    if (*program)
        return PITH_OK;

    pith_lock(&gpu->lock);
    const pith_status status =
        search(*bucket, kernel->id, variant) ? PITH_OK : add_program(device, kernel, variant, bucket);
    pith_unlock(&gpu->lock);
    *program = search(*bucket, kernel->id, variant);
    return status;
}

const char *pith_gpu_find_assertion(pith_gpu *gpu, uint32_t code)
{
    for (int k = 0; k < PITH_PROGRAM_BUCKETS; ++k)
        for (const pith_program *program = gpu->programs[k]; program; program = program->next)
            for (const pith_assertion_ *each = program->assertions; each->text; ++each)
                if (each->code == code)
                    return each->text;
    return "a kernel wrote outside its views";
}
