/* Devices, which own memory and run kernels, and queues, which order the work on a device. */
#ifndef PITH_DEVICE_H
#define PITH_DEVICE_H

#include <pith/scalars.h>
#include <pith/status.h>
#include <stdbool.h>

typedef struct pith_device pith_device;
typedef struct pith_queue pith_queue;

/* Opens "serial", "openmp", "cuda", "opencl" or "check", with ":N" for the back end's N-th device, from 0.
 * NULL means the environment's PITH_DEVICE if that is set, else the fastest device present. A name that is
 * unknown or absent is an error listing those available. Each call gives a new handle, with its own queue. */
PITH_API pith_status pith_device_open(const char *name, pith_device **device);

/* Waits for the device's work and gives up the handle. Views and created queues keep the device alive, so
 * they may be released afterwards. NULL is ignored. */
PITH_API void pith_device_close(pith_device *device);

/* The device's own queue, valid while the device is; NULL for a NULL device. */
PITH_API pith_queue *pith_device_queue(pith_device *device);

/* Waits for the work on one queue, or on all of a device's, and reports any of it that failed. */
PITH_API pith_status pith_queue_fence(pith_queue *queue);
PITH_API pith_status pith_device_fence(pith_device *device);

/* An "openmp" device that is always open, for views of host memory. Closing it does nothing. */
PITH_API pith_device *pith_host(void);

/* ---- Choosing and inspecting devices ---- */

/* Zero in a field is its default. */
typedef struct pith_device_options {
    int threads;     /* for "openmp", 1 to 4096; by default OMP_NUM_THREADS, else the cores */
    const char *isa; /* on a CPU "baseline", "avx2" or "avx512"; by default PITH_ISA, else the widest */
} pith_device_options;

/* As pith_device_open; `options` may be NULL. */
PITH_API pith_status pith_device_open_with(const char *name, const pith_device_options *options,
                                           pith_device **device);

/* The name of back end `index`, from 0, present or not; NULL past the last. */
PITH_API const char *pith_backend_name(int index);

/* How many devices a back end has here. If none, *count is 0, the status is PITH_ERROR_UNAVAILABLE and
 * the message says why. */
PITH_API pith_status pith_device_count(const char *backend, int *count);

typedef struct pith_device_info {
    const char *backend;      /* "cuda" */
    const char *name;         /* "cuda:0"; opens this device again */
    const char *model;        /* the hardware's own name */
    const char *target;       /* what kernels are built for: "avx2", "sm_90", an OpenCL platform */
    bool is_gpu;              /* false for OpenCL on a CPU */
    bool host_memory;         /* its views are host memory: "serial" and "openmp" */
    int compute_units;        /* threads on a CPU, multiprocessors on a GPU */
    int max_team_size;        /* members times lanes */
    int max_vector_length;    /* lanes */
    pith_index scratch_bytes; /* the most that one team may ask for */
    pith_index memory_bytes;
    pith_index cache_bytes; /* the last-level caches that it reaches, together; 0 if unknown */
} pith_device_info;

/* Facts that never change, owned by the device; NULL for a NULL device. Later releases may add fields. */
PITH_API const pith_device_info *pith_device_describe(const pith_device *device);

typedef struct pith_device_usage {
    pith_index available_bytes; /* what could be allocated now */
    pith_index used_bytes;      /* held by this device's views and work space */
    int64_t allocations;        /* made since it was opened */
    int64_t compilations;       /* kernels compiled from source */
    int64_t cache_loads;        /* kernels loaded from the kernel cache */
    double compile_seconds;     /* spent on both */
} pith_device_usage;

/* The counts at this moment; it does not wait. */
PITH_API pith_status pith_device_get_usage(pith_device *device, pith_device_usage *usage);

/* ---- More queues ---- */

/* Work on one queue runs in order; on a GPU, work on different queues may overlap. On the other devices a
 * launch has finished when it returns. */
PITH_API pith_status pith_queue_create(pith_device *device, pith_queue **queue);

/* A queue that runs on the caller's cudaStream_t or CUstream, which must belong to the device's primary
 * context and outlive the queue. A NULL stream is CUDA's legacy default stream; cudaStreamPerThread is
 * refused. While the stream is capturing a graph, so is whatever needs work space, such as a reduction. */
PITH_API pith_status pith_queue_wrap_cuda(pith_device *device, void *stream, pith_queue **queue);

/* The stream of a queue on a "cuda" device, for the caller's own CUDA work. The queue still owns it. */
PITH_API pith_status pith_queue_cuda_stream(pith_queue *queue, void **stream);

/* Work given to `queue` from now on starts after the work now on `other`. The host waits only if the
 * queues are on different devices. */
PITH_API pith_status pith_queue_after(pith_queue *queue, pith_queue *other);

/* The queue's device; NULL for a NULL queue. */
PITH_API pith_device *pith_queue_device(pith_queue *queue);

/* Waits for the queue's work and frees it. NULL and a device's own queue are ignored. */
PITH_API void pith_queue_destroy(pith_queue *queue);

#endif
