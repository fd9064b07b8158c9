#include "runtime/backends/gpu/variant.h"

#include "runtime/core/status.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    REGISTERS = 1 << 16,
    MOST_REGISTERS = 255
}; /* of a compute unit and of a thread, on every NVIDIA GPU */

int pith_variant_registers(const pith_variant *variant)
{
    const int64_t share = variant->resident > 0 ? REGISTERS / (variant->resident * variant->threads) : 0;
    return share < MOST_REGISTERS ? (int)share : MOST_REGISTERS;
}

pith_status pith_variant_text(const pith_variant *variant, const char *prologue, const char *kernel,
                              pith_source *source)
{
    size_t size;
    FILE *out = open_memstream(&source->text, &size);
    if (!out)
        return pith_out_of_memory();
    fprintf(out, "#define pith_k_contract_ %d\n%s", source->contract, prologue);
    fprintf(out, "#define pith_k_threads_ %ld\n#define pith_k_tiled_ %ld\n", variant->threads,
            variant->tiled);
    fprintf(out, "#define pith_k_members_ %ld\n#define pith_k_lanes_ %ld\n", variant->members,
            variant->lanes);
    if (variant->resident > 0)
        fprintf(out, "#define pith_k_resident_ , %ld\n", variant->resident);
    else
        fputs("#define pith_k_resident_\n", out);
    source->registers = pith_variant_registers(variant);
    const char *poison = getenv("PITH_POISON_SCRATCH");
    fprintf(out, "#define pith_k_poisoned_ %d\n", variant->has_scratch && poison && strcmp(poison, "1") == 0);
    for (int d = 0; d < 3; ++d) {
        fprintf(out, "#define pith_k_block_%c_ %ld\n", "zyx"[d], variant -> block[d]);
        fprintf(out, "#define pith_k_tile_%c_ %ld\n", "zyx"[d], variant -> tile[d]);
    }
    fprintf(out, "#define pith_k_rows_ %ld\n#define pith_k_gang_ %ld\n#define pith_k_adjacent_ %ld\n",
            variant->rows, variant->gang, variant->adjacent);
    fprintf(out, "#define pith_k_index_ %s\n#define pith_k_aligned_ %ld\n", variant->narrow ? "int" : "long",
            variant->aligned);
    fprintf(out, "#define pith_k_square_ %ld\n#define pith_k_skips_ %ld\n#define pith_k_ahead_ %ld\n",
            variant->square, variant->skips, variant->ahead);
    fprintf(out, "#define pith_k_copy_elements_ %ld\n#define pith_k_sizes_ %luUL\n", variant->copy_elements,
            variant->size_mask);
    fprintf(out, "#define pith_k_stages_ %ld\n", variant->stages);
    for (int k = 0; k < variant->size_count; ++k)
        fprintf(out, "#define pith_k_size%d_ %luUL\n", k,
                variant->size_mask >> k & 1 ? (uint64_t)variant->sizes[k] : 0);
    for (int k = 0; k < variant->fixed_count; ++k)
        fprintf(out, "#define pith_k_fixed%d_ %luUL\n", k, (uint64_t)variant->fixed[k]);
    const bool written = fputs(kernel, out) >= 0 && !ferror(out);
    if (fclose(out) == 0 && written && source->text)
        return PITH_OK;
    free(source->text);
    source->text = NULL;
    return pith_out_of_memory();
}
