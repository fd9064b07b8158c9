#include "kernels.h"
#include "workloads/catalog.h"

static const parameter parameters[] = {
    {"width", "pixels per row", {WHOLE, 1, 65536}, .presets = {301, 4000, 8192}},
    {"height", "rows", {WHOLE, 1, 65536}, .presets = {203, 3000, 8192}},
    {0},
};

/* Whether the image and a copy of it stay in the cache of any one core. */
static bool is_small(const problem *p)
{
    return whole(p, "width") * whole(p, "height") < 65536;
}

/* Larger tiles have less frame. A GPU has a member for each column of a tile and of its frame. */
enum { LEAST_TALL = 6 * BAND, MEMBERS = 512, GPU_WIDE = 480, CPU_TILES = 48 };

/* At most `teams` tiles, if they can be that wide. */
static tiling tiling_for(const problem *p, int wide, pith_index teams)
{
    const pith_index across = divide_up(whole(p, "width"), wide);
    const pith_index tall = divide_up(whole(p, "height"), pith_max(teams / across, 1) * BAND) * BAND;
    return (tiling){(int)whole(p, "height"), (int)whole(p, "width"), (int)pith_max(tall, LEAST_TALL), wide};
}

static pith_index tiles(tiling t)
{
    return divide_up(t.height, t.tall) * divide_up(t.width, t.wide);
}

/* Enough for any number of teams: the most ends, and sides for twice the image's rows. */
static pith_index room_for(const problem *p, int wide)
{
    return tiles(tiling_for(p, wide, INT32_MAX)) * RIM * (pitch_for(wide) + 2 * LEAST_TALL);
}

/* For the image after one pass, or for the frames. */
static pith_index work_room(const problem *p)
{
    if (is_small(p))
        return whole(p, "width") * whole(p, "height");
    return pith_max(room_for(p, GPU_WIDE), room_for(p, CPU_WIDE));
}

static const formula formulas[] = {{.text = "work room", .value = work_room}, {0}};

static const array_spec arrays[] = {
    {"image", IN_OUT, PITH_F32, .shape = {"height", "width"}, .uniform = {REAL, 0, 255},
     .valid = {REAL, -1e37, 1e37}},
    {"work", WORK, PITH_F32, .shape = {"work room"}},
    {0},
};

static cost cost_of(const problem *p)
{
    double pixels = real(p, "width") * real(p, "height");
    return (cost){.bytes = 8 * pixels, .operations = 10 * pixels};
}

static pith_status in_two_passes(trial *t)
{
    const int height = (int)whole(t->problem, "height");
    const int width = (int)whole(t->problem, "width");
    const pith_policy pixels = pith_range_2d(0, height, 0, width);
    PITH_TRY(cbsfil_columns(t->queue, pixels, height, width, view_of(t, "image"), view_of(t, "work")));
    return cbsfil_rows(t->queue, pixels, width, view_of(t, "work"), view_of(t, "image"));
}

static pith_status in_place(trial *t)
{
    const pith_device_info *device = t->device;
    const tiling cut = suits(t, CPU_KERNELS)
                           ? tiling_for(t->problem, CPU_WIDE, CPU_TILES)
                           : tiling_for(t->problem, GPU_WIDE, (pith_index)2 * device->compute_units);
    pith_view *image = view_of(t, "image");
    pith_view *frames = view_of(t, "work");
    PITH_TRY(cbsfil_save_frames(t->queue, pith_league(tiles(cut) * RIM, 256), cut, image, frames));
    if (suits(t, CPU_KERNELS))
        return cbsfil_by_strips(t->queue, pith_dynamic(pith_league(tiles(cut), 1), 1), cut, frames, image);

    const pith_index quads = pitch_for(cut.wide) / 4;
    const pith_policy league = pith_resident(pith_dynamic(pith_league(tiles(cut), MEMBERS), 1), 2 * MEMBERS);
    return cbsfil_by_chunks(t->queue, league, cut.wide, cut.width % 4 == 0, cut, frames, image,
                            packed_view_of(t, "image", PITH_TYPE(quad_f32)), (BAND + 1) * quads);
}

static pith_status run(trial *t)
{
    return is_small(t->problem) ? in_two_passes(t) : in_place(t);
}

const workload cbsfil_workload = {
    .name = "cbsfil",
    .summary = "an image as cubic B-spline coefficients",
    .pattern = "a separable filter; if large, in place down framed tiles",
    .bound = MEMORY_BOUND,
    .parameters = parameters,
    .formulas = formulas,
    .arrays = arrays,
    .cost = cost_of,
    .run = run,
    .check = cbsfil_check,
};
