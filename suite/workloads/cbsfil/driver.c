#include "kernels.h"
#include "workloads/catalog.h"

static const parameter parameters[] = {
    {"width", "pixels per row", {WHOLE, 1, 65536}, .presets = {301, 4000, 8192}},
    {"height", "rows", {WHOLE, 1, 65536}, .presets = {203, 3000, 8192}},
    {0},
};

/* Taller tiles have less frame. */
enum { LEAST_TALL = 64 };

static tiling tiling_for(const problem *p, pith_index teams)
{
    const pith_index across = divide_up(whole(p, "width"), WIDE);
    const pith_index tall = divide_up(whole(p, "height"), pith_max(teams / across, 1));
    return (tiling){(int)whole(p, "height"), (int)whole(p, "width"), (int)pith_max(tall, LEAST_TALL),
                    (int)across};
}

static pith_index tiles(tiling t)
{
    return divide_up(t.height, t.tall) * t.across;
}

/* Enough for any number of teams: the most ends, and sides for twice the image's rows. */
static pith_index frame_room(const problem *p)
{
    const tiling finest = tiling_for(p, INT32_MAX);
    return tiles(finest) * RIM * (PITCH + 2 * LEAST_TALL);
}

static const formula formulas[] = {{.text = "frame room", .value = frame_room}, {0}};

static const array_spec arrays[] = {
    {"image", IN_OUT, PITH_F32, .shape = {"height", "width"}, .uniform = {REAL, 0, 255},
     .valid = {REAL, -1e37, 1e37}},
    {"frames", WORK, PITH_F32, .shape = {"frame room"}},
    {0},
};

static cost cost_of(const problem *p)
{
    double pixels = real(p, "width") * real(p, "height");
    return (cost){.bytes = 8 * pixels, .operations = 10 * pixels};
}

static pith_status run(trial *t)
{
    const tiling cut =
        tiling_for(t->problem, (pith_index)t->device->compute_units * (t->device->is_gpu ? 2 : 32));
    const int rows =
        (int)pith_min(t->device->scratch_bytes / (PITCH * (pith_index)sizeof(float)) - 1, MAX_CHUNK);
    pith_view *image = view_of(t, "image");
    pith_view *frames = view_of(t, "frames");
    pith_status status = cbsfil_save_frames(t->queue, pith_league(tiles(cut) * RIM, 256), cut, image, frames);
    if (status)
        return status;
    return cbsfil_filter(t->queue, pith_resident(pith_dynamic(pith_league(tiles(cut), PITCH), 1), 2 * PITCH),
                         rows, cut.width % 4 == 0, cut, frames, image,
                         packed_view_of(t, "image", PITH_TYPE(quad_f32)), (pith_index)(rows + 1) * PITCH / 4);
}

const workload cbsfil_workload = {
    .name = "cbsfil",
    .summary = "an image as cubic B-spline coefficients",
    .pattern = "recurrences down framed tiles, in place",
    .bound = MEMORY_BOUND,
    .parameters = parameters,
    .formulas = formulas,
    .arrays = arrays,
    .cost = cost_of,
    .run = run,
    .check = cbsfil_check,
};
