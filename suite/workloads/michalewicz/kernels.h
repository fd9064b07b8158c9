#include "../tuning.h"

PITH_ALLOW_CONTRACTION;

/* sin(x) sin(j x^2 / pi)^20 */
PITH_FUNCTION float michalewicz_term(float x, int j)
{
    const float s = sinf((float)j * (float)(1 / PITH_PI) * x * x);
    const float s2 = s * s;
    const float s4 = s2 * s2;
    const float s8 = s4 * s4;
    return sinf(x) * (s8 * s8 * s4);
}

PITH_REDUCE_TEAMS(michalewicz_minimum, team, (MIN, float, least), (FIXED, int, dim), (VALUE, pith_index, n),
                  (IN, float, x))
{
    PITH_TEAM_FOR(team, strip, STRIPS) {
        /* Strips past the end repeat the last point, which leaves the minimum as it is. */
        pith_index point[STRIP];
        float f[STRIP];
        for (int k = 0; k < STRIP; k++) {
            point[k] = pith_min(strip_start(team, strip) + k, n - 1) * dim;
            f[k] = 0;
        }
        PITH_UNROLL
        for (int j = 1; j <= dim; j++) {
            float coordinate[STRIP];
            for (int k = 0; k < STRIP; k++)
                coordinate[k] = x[point[k] + j - 1];
            for (int k = 0; k < STRIP; k++)
                f[k] -= michalewicz_term(coordinate[k], j);
        }
        for (int k = 0; k < STRIP; k++)
            *least = pith_min(*least, f[k]);
    }
}
