/* The arithmetic of one cell or face of an ideal gas. A cell's conserved values are its density, its momentum
 * along x and y, and its energy; its primitive ones are its density, its velocity and its pressure. */
#ifndef WORKLOADS_EULER_SCHEME_H
#define WORKLOADS_EULER_SCHEME_H

enum { DENSITY, ALONG_X, ALONG_Y, ENERGY, PRESSURE = ENERGY, EQUATIONS, GHOSTS = 2 };
enum { SOD, BLAST };        /* the problems */
enum { STEP, TIME, CLOCK }; /* what the clock holds */

#define GAMMA 1.4
#define COURANT 0.4

typedef struct cell {
    double of[EQUATIONS];
} cell;

/* At rest, in a box of width 1 and this height. */
static inline cell initial_cell(int problem, double x, double y, double height)
{
    const double dx = x - 0.4, dy = y - 0.4 * height;
    const bool is_inside = problem == SOD ? x < 0.5 : dx * dx + dy * dy < 0.01;
    const cell made = {{is_inside ? 1 : 0.125, 0, 0, (is_inside ? 1 : 0.1) / (GAMMA - 1)}};
    return made;
}

static inline cell primitive_of(cell u)
{
    const double volume = 1 / u.of[DENSITY], vx = u.of[ALONG_X] * volume, vy = u.of[ALONG_Y] * volume;
    const cell w = {{u.of[DENSITY], vx, vy,
                     (GAMMA - 1) * (u.of[ENERGY] - 0.5 * (u.of[ALONG_X] * vx + u.of[ALONG_Y] * vy))}};
    return w;
}

static inline double sound_speed(cell w)
{
    return sqrt(GAMMA * w.of[PRESSURE] / w.of[DENSITY]);
}

static inline double greater(double a, double b)
{
    return a > b ? a : b;
}

static inline double signal_speed(cell w)
{
    return greater(fabs(w.of[ALONG_X]), fabs(w.of[ALONG_Y])) + sound_speed(w);
}

/* The lesser of the two differences, or 0 at an extremum. */
static inline double limited_slope(double before, double here, double after)
{
    const double a = here - before, b = after - here;
    return a * b <= 0 ? 0 : fabs(a) < fabs(b) ? a : b;
}

static inline cell conserved_of(cell w)
{
    const double mx = w.of[DENSITY] * w.of[ALONG_X], my = w.of[DENSITY] * w.of[ALONG_Y];
    const cell u = {{w.of[DENSITY], mx, my,
                     w.of[PRESSURE] * (1 / (GAMMA - 1)) + 0.5 * (mx * w.of[ALONG_X] + my * w.of[ALONG_Y])}};
    return u;
}

/* Rusanov's flux through a face across `axis`, from the primitive values on its two sides. */
static inline cell flux_between(cell left, cell right, int axis)
{
    const double vl = left.of[axis], vr = right.of[axis];
    const double speed = greater(fabs(vl) + sound_speed(left), fabs(vr) + sound_speed(right));
    const cell ul = conserved_of(left), ur = conserved_of(right);
    cell flux;
    for (int q = 0; q < EQUATIONS; q++)
        flux.of[q] = 0.5 * (ul.of[q] * (vl + speed) + ur.of[q] * (vr - speed));
    flux.of[axis] += 0.5 * (left.of[PRESSURE] + right.of[PRESSURE]);
    flux.of[ENERGY] += 0.5 * (left.of[PRESSURE] * vl + right.of[PRESSURE] * vr);
    return flux;
}

/* The last step ends at `end`, and any after it change nothing. */
static inline double step_for(double width, double fastest, double time, double end)
{
    const double stable = COURANT * width / fastest;
    return greater(stable < end - time ? stable : end - time, 0);
}

#endif
