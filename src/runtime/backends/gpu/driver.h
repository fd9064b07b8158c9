/* What CUDA and OpenCL share: planning launches, keeping compiled kernels, and each queue's work space. A
 * driver supplies only the calls below. */
#ifndef PITH_BACKENDS_GPU_DRIVER_H
#define PITH_BACKENDS_GPU_DRIVER_H

#include "runtime/backends/gpu/variant.h"
#include "runtime/core/cache.h"
#include "runtime/core/launch.h"

enum { PITH_MAIN_ENTRY, PITH_HELPER_ENTRY, PITH_ENTRIES };

/* One variant of one kernel, loaded on one device. */
typedef struct pith_program {
    struct pith_program *next;
    uint64_t id;
    void *module, *entries[PITH_ENTRIES];
    pith_variant variant;
    pith_assertion_ assertions[];
} pith_program;

/* An entry point's arguments are one packed struct, the buffers, and for a league the scratch. */
typedef struct pith_call {
    void *entry;
    pith_index blocks[3]; /* the last varies fastest */
    int threads;
    pith_index scratch_bytes; /* negative if the entry point takes none */
    int buffer_count;
    const pith_memory *buffers[1 + PITH_MAX_PARAMETERS_];
    const void *packed;
    size_t packed_bytes;
} pith_call;

typedef struct pith_gpu_driver {
    pith_status (*compile)(void *context, const pith_source *source, pith_binary *binary);
    /* Sets the module and, for each name that is not NULL, the entry. */
    pith_status (*load)(void *context, pith_binary binary, const char *const names[PITH_ENTRIES],
                        pith_program *program);
    /* Optional: both of those, without a binary in between. */
    pith_status (*load_source)(void *context, const pith_source *source,
                               const char *const names[PITH_ENTRIES], pith_program *program);
    void (*unload)(void *context, pith_program *program);
    pith_status (*run)(pith_queue *queue, const pith_call *call);
} pith_gpu_driver;

enum { PITH_PROGRAM_BUCKETS = 256 };

/* A GPU device's state. The driver fills in the first group, and calls pith_gpu_open. */
typedef struct pith_gpu {
    const pith_gpu_driver *driver;
    void *context;
    const char *prologue; /* defines pith_k_warp_, pith_k_nvidia_ and whatever else the target needs */
    char identity[2048];  /* the device and compiler, for the cache */
    bool is_cuda;         /* it takes CUDA text, and its kernels can write pinned memory */
    bool has_warps;       /* pith_k_nvidia_ */
    /* If not 0, the stack on which the driver puts all of a block's variables, unchecked. */
    pith_index block_stack_bytes;

    pith_mutex lock;                                        /* held while a program is added */
    _Atomic(pith_program *) programs[PITH_PROGRAM_BUCKETS]; /* read without it */
} pith_gpu;

/* A GPU queue's state. */
typedef struct pith_gpu_queue {
    pith_mutex lock;      /* held through a launch, which may be several calls that share `work` */
    pith_memory work;     /* laid out in detail/grid.h */
    pith_memory landing;  /* pinned, for what the host reads back */
    pith_memory result;   /* on the device, if kernels cannot write to the landing themselves */
    bool may_have_failed; /* a kernel with assertions has run since the last report */
    uint32_t scans;       /* the number of the last that left tile statuses in `work` */
    uint32_t fault;       /* read from `work`, and not yet reported */
} pith_gpu_queue;

/* Where a kernel leaves the results that the host asked for. */
static inline const pith_memory *pith_gpu_result(const pith_gpu_queue *state)
{
    return state->result.device ? &state->result : &state->landing;
}

void pith_gpu_open(pith_device *device, pith_gpu *gpu);
void pith_gpu_close(pith_gpu *gpu);

/* After the driver has set up the queue's stream, and before it gives it up. */
pith_status pith_gpu_open_queue(pith_queue *queue);
void pith_gpu_close_queue(pith_queue *queue);

/* Entries for a pith_backend. */
pith_status pith_gpu_launch(pith_queue *queue, const pith_launch *launch);
pith_status pith_gpu_report(pith_queue *queue);

/* Hands a launch's calls to `take`, in a form that can be repeated; or if that is NULL runs them. The caller
 * holds the queue's lock. */
typedef pith_status pith_call_taker(void *context, const pith_call *call);
pith_status pith_gpu_list_calls(pith_queue *queue, const pith_launch *launch, pith_call_taker *take,
                                void *context);

/* ---- Within this folder. The queue's lock is held for the last three. ---- */

pith_status pith_gpu_find_program(pith_device *device, const pith_kernel_ *kernel, pith_variant *variant,
                                  const pith_program **program);
const char *pith_gpu_find_assertion(pith_gpu *gpu, uint32_t code);

pith_status pith_gpu_reserve(pith_queue *queue, pith_index partial_bytes);
/* Gives a scan the place of `bytes` for its tile statuses in the work space, and a number that no word there
 * carries.
 */
pith_status pith_gpu_begin_look_back(pith_queue *queue, pith_index bytes, pith_index *offset,
                                     pith_index *number);
pith_status pith_gpu_fetch_results(pith_queue *queue, const pith_launch *launch);
/* Hands the first `count` partial results to the launch's distributed range. */
pith_status pith_gpu_fetch_partials(pith_queue *queue, const pith_launch *launch, pith_index count);

#endif
