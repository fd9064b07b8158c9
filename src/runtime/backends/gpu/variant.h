/* A GPU compiles a kernel for the shape of its launch, so that the shape costs nothing when it runs. */
#ifndef PITH_BACKENDS_GPU_VARIANT_H
#define PITH_BACKENDS_GPU_VARIANT_H

#include <pith/detail/abi.h>

/* The pith_k_ constants of a kernel's text. Without padding, so variants compare as bytes. */
typedef struct pith_variant {
    int64_t threads;        /* per block */
    int64_t members, lanes; /* of a team */
    int64_t has_scratch;
    int64_t block[3], tile[3]; /* of a range: threads, and the indices that they cover */
    int64_t rows, gang;        /* the iterations that a thread takes at once, along the last two dimensions */
    int64_t adjacent;          /* those of the last are neighbours, rather than a block apart */
    int64_t square;            /* 0, or the order of a gang whose first row is a multiple of `rows` */
    int64_t skips;             /* see pith_box_ */
    int64_t narrow;            /* the indices lie below PITH_NARROW_END_ */
    int64_t aligned;           /* every view's buffer and offset are multiples of 16 bytes */
    int64_t ahead;             /* light loops load for many turns at a time */
    int64_t stages;            /* records pass through scratch */
    int64_t copy_elements;     /* room for each gathered view in a block's scratch, or 0 */
    int64_t tiled;             /* whether a reduction has tiles */
    int64_t resident;          /* blocks that must fit on a compute unit, or 0 */
    int64_t fixed_count, fixed[PITH_MAX_PARAMETERS_];

    /* These do not compare as bytes: a variant serves any launch that has the sizes of its mask. */
    uint64_t size_mask;
    int64_t size_count, sizes[PITH_MAX_SIZES_];
} pith_variant;

/* In the OpenCL text of a kernel that needs double precision, this comes before the place that does and a
 * closing quote. */
#define PITH_NEEDS_DOUBLES "#error double precision is needed at \""

/* What a device's compiler is given. */
typedef struct pith_source {
    const char *name;
    char *text; /* from malloc */
    bool contract;
    int registers; /* for OpenCL, which cannot say so in the text */
} pith_source;

/* The most registers that a thread of an NVIDIA GPU may have, or 0 for no limit. */
int pith_variant_registers(const pith_variant *variant);

/* Sets source->registers, and source->text to the device's prologue, the variant's constants and the kernel.
 */
pith_status pith_variant_text(const pith_variant *variant, const char *prologue, const char *kernel,
                              pith_source *source);

#endif
