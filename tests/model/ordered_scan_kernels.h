#include <pith/kernel.h>

/* The map x -> scale * x + shift. With an odd scale no term is ever forgotten, and any two that change places
 * show. */
typedef struct {
    uint32_t scale, shift;
} affine;

static inline affine affine_identity(void)
{
    return (affine){1, 0};
}

static inline affine affine_join(affine first, affine then)
{
    return (affine){first.scale * then.scale, first.shift * then.scale + then.shift};
}

static inline affine affine_term(pith_index i)
{
    const uint32_t mixed = (uint32_t)i * 2654435761U;
    return (affine){mixed >> 7 | 1, mixed ^ mixed >> 15};
}

PITH_SCAN(compose, i, last, (CUSTOM, affine, so_far), (OUT, uint32_t, shifts))
{
    *so_far = affine_join(*so_far, affine_term(i));
    if (last)
        shifts[i] = so_far->shift;
}

PITH_TEAM(compose_in_teams, team, (VALUE, pith_index, n), (OUT, uint32_t, by_members),
          (OUT, uint32_t, by_lanes))
{
    affine so_far;
    PITH_TEAM_SCAN(team, CUSTOM, affine, so_far, last, j, n) {
        if (last)
            by_members[j] = so_far.shift;
        so_far = affine_join(so_far, affine_term(j));
    }
    by_members[n] = so_far.shift;
    if (pith_team_rank(team) == 0) {
        PITH_VECTOR_SCAN(team, CUSTOM, affine, so_far, last, j, n) {
            if (last)
                by_lanes[j] = so_far.shift;
            so_far = affine_join(so_far, affine_term(j));
        }
        by_lanes[n] = so_far.shift;
    }
}
