#include "harness/picture.h"

#include "support/output_file.h"

#include <errno.h>
#include <inttypes.h>
#include <png.h>
#include <stdlib.h>
#include <string.h>

/* libpng's limits: on a side, and on the bytes of an image that it writes in one call. */
enum { MAX_SIDE = 1000000 };
static const pith_index max_pixels = UINT32_MAX / sizeof(rgb);

static pith_index side(const problem *p, const char *parameter_name)
{
    return whole(p, parameter_name) * p->workload->picture.scale;
}

outcome require_picture(const problem *p)
{
    const workload *w = p->workload;
    if (!w->picture.paint)
        return REFUSAL("%s has no picture", w->name);
    pith_index width = side(p, w->picture.width);
    pith_index height = side(p, w->picture.height);
    if (width > MAX_SIDE || height > MAX_SIDE || width * height > max_pixels)
        return REFUSAL("the picture of %s would be %" PRId64 " x %" PRId64
                       " pixels, but may have at most %d a side and %" PRId64 " in all",
                       w->name, width, height, MAX_SIDE, max_pixels);
    return DONE;
}

outcome save_picture(const problem *p, const char *path)
{
    const picture *drawing = &p->workload->picture;
    const pith_index width = side(p, drawing->width);
    const pith_index height = side(p, drawing->height);
    PITH_HEAP rgb *pixels = pith_allocate(width * height, sizeof *pixels);
    if (!pixels)
        return FAILURE("cannot write %s: out of memory", path);
#pragma omp parallel for
    for (pith_index row = 0; row < height; row++)
        drawing->paint(p, row, pixels + row * width);

    png_image image = {.version = PNG_IMAGE_VERSION,
                       .width = (png_uint_32)width,
                       .height = (png_uint_32)height,
                       .format = PNG_FORMAT_RGB};
    PITH_SCOPED(output_file) file = {0};
    PITH_TRY(output_open(&file, path));
    if (!png_image_write_to_stdio(&image, file.stream, false, pixels, 0, NULL))
        return FAILURE("cannot write %s: %s", file.target,
                       ferror(file.stream) ? strerror(errno) : image.message);
    return output_commit(&file, 1);
}
