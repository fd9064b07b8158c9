#include "inputs.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>
#include <zlib.h>

static pith_view *vector_of(pith_type type, pith_index count, void *values)
{
    pith_view *vector;
    MUST(pith_view_create(device, "input", type, PITH_SHAPE(count), &vector));
    MUST(pith_view_write(vector, type, count, values));
    free(values);
    return keep_view(vector);
}

pith_view *zero_vector(pith_type type, pith_index count)
{
    return vector_of(type, count, calloc((size_t)count + 1, (size_t)pith_type_size(type)));
}

pith_view *random_vector(pith_index count, unsigned short seed)
{
    double *values = calloc((size_t)count + 1, sizeof *values);
    unsigned short state[3] = {seed};
    for (pith_index k = 0; k < count; ++k)
        values[k] = erand48(state);
    return vector_of(PITH_F64, count, values);
}

pith_view *index_vector(pith_index count, int step, int modulus)
{
    int32_t *values = calloc((size_t)count + 1, sizeof *values);
    for (pith_index k = 0; k < count; ++k)
        values[k] = (int32_t)(k * step % modulus);
    return vector_of(PITH_I32, count, values);
}

static void close_stream(void *stream)
{
    fclose(stream);
}

file_in_memory open_in_memory(void)
{
    file_in_memory file = {.stream = fdopen(memfd_create("input", 0), "w+")};
    EXPECT(file.stream != NULL);
    at_end(close_stream, file.stream);
    snprintf(file.path, sizeof file.path, "/proc/%d/fd/%d", getpid(), fileno(file.stream));
    return file;
}

file_in_memory gzipped(file_in_memory plain)
{
    const file_in_memory file = open_in_memory();
    gzFile packed = gzopen(file.path, "wb1h");
    char block[4096];
    rewind(plain.stream);
    for (size_t bytes; (bytes = fread(block, 1, sizeof block, plain.stream)) > 0;)
        gzwrite(packed, block, (unsigned)bytes);
    EXPECT(gzclose(packed) == Z_OK);
    return file;
}
