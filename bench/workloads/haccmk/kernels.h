#include "../tuning.h"

PITH_ALLOW_CONTRACTION;

/* A team kicks TEAM_TARGETS particles, and stages STAGED_SOURCES at a time. A member holds a group of the
 * targets in registers, as vectors on a CPU, and its lanes share out the sources. */
enum {
    TEAM_TARGETS = 32,
    HELD_TARGETS = PITH_ON_CPU ? TEAM_TARGETS : 4,
    TARGET_GROUPS = TEAM_TARGETS / HELD_TARGETS,
    STAGED_SOURCES = 1024,
};

typedef struct force_law {
    float cutoff2, softening2, kick;
} force_law;

typedef struct source {
    alignas(16) float x;
    float y, z, mass;
} source;

typedef struct targets {
    float x[HELD_TARGETS], y[HELD_TARGETS], z[HELD_TARGETS];
    float pull_x[HELD_TARGETS], pull_y[HELD_TARGETS], pull_z[HELD_TARGETS];
} targets;

/* The long-range force, which a mesh supplies, at the squared distance rho. */
static inline float mesh_force(float rho)
{
    const float tail = -0.00109313F + rho * (6.05491e-5F + rho * -1.47177e-6F);
    return 0.269327F + rho * (-0.0750978F + rho * (0.0114808F + rho * tail));
}

static inline void attract(targets *held, source from, force_law law)
{
    PITH_UNROLL
    for (int k = 0; k < HELD_TARGETS; k++) {
        const float dx = from.x - held->x[k];
        const float dy = from.y - held->y[k];
        const float dz = from.z - held->z[k];
        const float rho = dx * dx + dy * dy + dz * dz;
        const float inverse = pith_rsqrtf(rho + law.softening2);
        const float force = from.mass * (inverse * inverse * inverse - mesh_force(rho));
        const float in_range = rho < law.cutoff2 ? force : 0;
        held->pull_x[k] += in_range * dx;
        held->pull_y[k] += in_range * dy;
        held->pull_z[k] += in_range * dz;
    }
}

PITH_TEAM(haccmk_kick, team, (VALUE, force_law, law), (VALUE, pith_index, n_targets),
          (VALUE, pith_index, n_sources), (IN, float, x), (IN, float, y), (IN, float, z), (IN, float, mass),
          (INOUT, float, vx), (INOUT, float, vy), (INOUT, float, vz), (SCRATCH, source, staged))
{
    const int threads = pith_team_size(team) * pith_vector_length(team);
    const int thread = pith_team_rank(team) * pith_vector_length(team) + pith_vector_rank(team);

    /* Members without a group of their own still help to stage the sources. */
    for (int turn = 0; turn < TARGET_GROUPS; turn += pith_team_size(team)) {
        const pith_index group = turn + pith_team_rank(team);
        const pith_index first = pith_league_rank(team) * TEAM_TARGETS + group * HELD_TARGETS;
        targets held;
        PITH_UNROLL
        for (int k = 0; k < HELD_TARGETS; k++) {
            const pith_index i = pith_min(first + k, n_targets - 1);
            held.x[k] = x[i];
            held.y[k] = y[i];
            held.z[k] = z[i];
            held.pull_x[k] = held.pull_y[k] = held.pull_z[k] = 0;
        }

        for (pith_index start = 0; start < n_sources; start += STAGED_SOURCES) {
            const int count = (int)pith_min(n_sources - start, STAGED_SOURCES);
            for (int j = thread; j < count; j += threads)
                staged[j] = (source){x[start + j], y[start + j], z[start + j], mass[start + j]};
            pith_team_barrier(team);
            for (int j = pith_vector_rank(team); j < count; j += pith_vector_length(team))
                attract(&held, staged[j], law);
            pith_team_barrier(team);
        }

        PITH_UNROLL
        for (int k = 0; k < HELD_TARGETS; k++) {
            PITH_VECTOR_JOIN(team, SUM, float, held.pull_x[k]);
            PITH_VECTOR_JOIN(team, SUM, float, held.pull_y[k]);
            PITH_VECTOR_JOIN(team, SUM, float, held.pull_z[k]);
            if (pith_vector_rank(team) == 0 && group < TARGET_GROUPS && first + k < n_targets) {
                vx[first + k] += law.kick * held.pull_x[k];
                vy[first + k] += law.kick * held.pull_y[k];
                vz[first + k] += law.kick * held.pull_z[k];
            }
        }
    }
}
