#include "workloads/catalog.h"

static const double radian = M_PI / 180;

/* In metres, with the angle that the first pass finds between the points. */
typedef struct line {
    double length, first_sigma;
} line;

static line vincenty(const float pair[4], double a, double f)
{
    const double u1 = atan((1 - f) * tan(pair[0] * radian));
    const double u2 = atan((1 - f) * tan(pair[2] * radian));
    const double sin1 = sin(u1), cos1 = cos(u1), sin2 = sin(u2), cos2 = cos(u2);
    const double longitude = ((double)pair[3] - pair[1]) * radian;

    /* Once lambda repeats exactly, the passes that remain would change nothing. */
    double lambda = longitude, previous = NAN;
    double first_sigma = 0, sigma = 0, S = 0, K = 0, q = 0, m = 0;
    for (int pass = 0; pass < 20 && lambda != previous; pass++) {
        S = sqrt(pow(cos2 * sin(lambda), 2) + pow(cos1 * sin2 - sin1 * cos2 * cos(lambda), 2));
        K = sin1 * sin2 + cos1 * cos2 * cos(lambda);
        sigma = atan2(S, K);
        first_sigma = pass == 0 ? sigma : first_sigma;
        double sin_alpha = S == 0 ? 0 : cos1 * cos2 * sin(lambda) / S;
        q = 1 - sin_alpha * sin_alpha;
        m = q <= 0 ? 0 : K - 2 * sin1 * sin2 / q;
        double C = f / 16 * q * (4 + f * (4 - 3 * q));
        previous = lambda;
        lambda = longitude + (1 - C) * f * sin_alpha * (sigma + C * S * (m + C * K * (2 * m * m - 1)));
    }

    const double root = sqrt(1 + f * (2 - f) / pow(1 - f, 2) * q);
    const double k = (root - 1) / (root + 1);
    const double A = (1 + k * k / 4) / (1 - k);
    const double B = k * (1 - 3 * k * k / 8);
    const double shortening =
        B * S * (m + B / 4 * (K * (2 * m * m - 1) - B / 6 * m * (4 * S * S - 3) * (4 * m * m - 3)));
    return (line){a * (1 - f) * A * (sigma - shortening), first_sigma};
}

void geodesic_check(const problem *p, findings *found)
{
    const pith_index n = whole(p, "n_pairs");
    const double semi_major = real(p, "semi_major");
    const double flattening = 1 / real(p, "inv_flattening");
    const float *points = input(p, "points");
    const array *distance = output(p, "distance");
#pragma omp parallel for
    for (pith_index i = 0; i < n; i++) {
        line l = vincenty(&points[4 * i], semi_major, flattening);
        expect_near(found, distance, i, l.length, l.first_sigma > 3.05 ? 0.01 * l.length : 50);
    }
}
