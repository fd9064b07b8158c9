#include <pith/kernel.h>

PITH_FUSE_PRODUCTS;

/* A team takes a flock of consecutive particles, and treats their coordinates as one flat row. That row
 * fills vectors and warps whatever the number of dimensions. `attractor` is g once for each particle of a
 * flock, so that it lines up with the row. */
enum { FLOCK = 32 };

/* Teams add to one of this many copies of the sum that feeds g, so that few contend for each. */
enum { FEED_COPIES = 32 };

enum { IMPROVED = 1, FED = 2 };

typedef struct swarm {
    pith_index particles;
    int32_t dims;
    float sum_below;
} swarm;

typedef struct flock {
    pith_index first, offset; /* its first particle and coordinate */
    int particles, coordinates;
} flock;

static inline flock flock_of(pith_team team, swarm s)
{
    const pith_index first = pith_league_rank(team) * FLOCK;
    const int particles = (int)pith_min(s.particles - first, FLOCK);
    return (flock){first, first * s.dims, particles, particles * s.dims};
}

/* y - 1 */
static inline float deviation(float x)
{
    return (x - 1) * 0.25F;
}

/* sin(3.1415 y)^2. Whole periods are taken out of y exactly, and 3.1415's small shortfall from pi is put in
 * afterwards. That keeps the digits of a distant particle. */
static inline float squared_sine(float x)
{
    const float shortfall = (float)(1 - 3.1415 / PITH_PI);
    const float quarter = 0.25F * x;
    const float periods = (quarter - rintf(quarter)) - 0.25F - shortfall * (quarter + 0.75F);
    const float sine = pith_sinpif(periods);
    return sine * sine;
}

/* Each member must have written the `x` of its own turns. Ends with a barrier. */
static inline void square_sines(pith_team team, const float *x, float *sines, int count)
{
    PITH_TEAM_FOR(team, e, count)
        sines[e] = squared_sine(x[e]);
    pith_team_barrier(team);
}

static inline float levy(const float *x, const float *sines, int dims)
{
    float f = sines[0] + deviation(x[dims - 1]) * deviation(x[dims - 1]);
    for (int j = 0; j < dims - 1; j++) {
        const float term = deviation(x[j]) * deviation(x[j]) * (1 + 10 * sines[j + 1]);
        f += term;
    }
    return f;
}

/* A fitness is never negative, so these keys sort by fitness and then by particle. */
static inline uint64_t standing(float fitness, pith_index particle)
{
    return (uint64_t)pith_f32_bits(fitness) << 32 | (uint64_t)particle;
}

static inline void set_attractor(float *attractor, int dims, pith_index j, float value)
{
    for (pith_index k = 0; k < FLOCK; k++)
        attractor[k * dims + j] = value;
}

/* Evaluates the personal bests, and readies the work arrays. */
PITH_TEAM(pso_start, team, (VALUE, swarm, s), (IN, float, personal_best), (IN, float, global_best),
          (OUT, float, best_fitness), (OUT, float, attractor), (OUT, uint64_t, leader), (OUT, float, feed),
          (SCRATCH, float, x), (SCRATCH, float, sines))
{
    const flock own = flock_of(team, s);
    PITH_TEAM_FOR(team, e, own.coordinates)
        x[e] = personal_best[own.offset + e];
    square_sines(team, x, sines, own.coordinates);
    PITH_TEAM_FOR(team, k, own.particles)
        best_fitness[own.first + k] = levy(&x[k * s.dims], &sines[k * s.dims], s.dims);

    if (pith_league_rank(team) > 0)
        return;
    PITH_TEAM_FOR(team, j, s.dims)
        set_attractor(attractor, s.dims, j, global_best[j]);
    PITH_TEAM_FOR(team, e, (pith_index)FEED_COPIES * s.dims)
        feed[e] = 0;
    PITH_TEAM_SINGLE(team)
        *leader = UINT64_MAX;
}

/* Moves the particles and updates their personal bests. Then it adds those that feed g to `feed`, if
 * `summing`, or else keeps the best standing in `leader`. */
PITH_TEAM(pso_move, team, (FIXED, int, summing), (FIXED, int, dims), (VALUE, swarm, given),
          (VALUE, pith_index, iteration), (IN, float, r_personal), (IN, float, r_global),
          (IN, float, attractor), (INOUT, float, position), (INOUT, float, velocity),
          (INOUT, float, personal_best), (INOUT, float, best_fitness), (OUT, uint8_t, trace),
          (INOUT, uint64_t, leader), (SCATTER, float, feed), (SCRATCH, float, x), (SCRATCH, float, sines),
          (SCRATCH, uint64_t, standings))
{
    const swarm s = {given.particles, dims, given.sum_below};
    const flock own = flock_of(team, s);
    const float to_personal = 1.5F * r_personal[iteration];
    const float to_global = 1.5F * r_global[iteration];
    PITH_TEAM_FOR(team, e, own.coordinates) {
        const pith_index i = own.offset + e;
        const float from = position[i];
        const float v =
            0.5F * velocity[i] + to_personal * (personal_best[i] - from) + to_global * (attractor[e] - from);
        velocity[i] = v;
        position[i] = x[e] = from + v;
    }
    square_sines(team, x, sines, own.coordinates);

    /* A particle's decisions replace its sines, so that they too line up with the row. */
    float *decisions = sines;
    PITH_TEAM_FOR(team, k, own.particles) {
        const pith_index particle = own.first + k;
        const float fitness = levy(&x[k * s.dims], &sines[k * s.dims], s.dims);
        const float best = best_fitness[particle];
        const int decision = fitness < best ? IMPROVED + (summing && fitness < s.sum_below ? FED : 0) : 0;
        best_fitness[particle] = decision ? fitness : best;
        standings[k] = standing(decision ? fitness : best, particle);
        trace[iteration * s.particles + particle] = (uint8_t)decision;
        for (int j = 0; j < s.dims; j++)
            decisions[k * s.dims + j] = (float)decision;
    }
    pith_team_barrier(team);

    PITH_TEAM_FOR(team, e, own.coordinates)
        if (decisions[e] != 0)
            personal_best[own.offset + e] = x[e];

    if (summing) {
        PITH_TEAM_FOR(team, j, s.dims) {
            float sum = 0;
            for (pith_index e = j; e < own.coordinates; e += s.dims)
                sum += decisions[e] >= FED ? x[e] : 0;
            feed[pith_league_rank(team) % FEED_COPIES * s.dims + j] += sum;
        }
    } else {
        PITH_TEAM_SINGLE(team) {
            uint64_t least = UINT64_MAX;
            for (int k = 0; k < own.particles; k++)
                least = pith_min(least, standings[k]);
            pith_atomic_min(leader, least);
        }
    }
}

/* One team. The leader's standing can only improve, so `leader` needs no reset for the next iteration. */
PITH_TEAM(pso_follow_leader, team, (VALUE, swarm, s), (VALUE, pith_index, iteration), (IN, uint64_t, leader),
          (IN, float, personal_best), (OUT, float, global_best), (OUT, float, attractor),
          (INOUT, uint8_t, trace))
{
    const pith_index particle = (uint32_t)*leader;
    PITH_TEAM_FOR(team, j, s.dims) {
        global_best[j] = personal_best[particle * s.dims + j];
        set_attractor(attractor, s.dims, j, global_best[j]);
    }
    PITH_TEAM_SINGLE(team)
        trace[iteration * s.particles + particle] |= FED;
}

PITH_FOR(pso_follow_sum, j, (VALUE, int, dims), (INOUT, float, feed), (INOUT, float, global_best),
         (OUT, float, attractor))
{
    float sum = 0;
    for (pith_index copy = 0; copy < FEED_COPIES; copy++)
        sum += feed[copy * dims + j];
    for (pith_index copy = 0; copy < FEED_COPIES; copy++)
        feed[copy * dims + j] = 0;
    global_best[j] += sum;
    set_attractor(attractor, dims, j, global_best[j]);
}
