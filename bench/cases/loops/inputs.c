#include "cases/loops/inputs.h"

/* ---- Atoms ---- */

static const double spacing = 1.1, displacement = 0.15, reach = 2.5;

static pith_index lattice_side(const problem *p)
{
    return (pith_index)ceil(cbrt(real(p, "n")));
}

void generate_position(portion part)
{
    const pith_index side = lattice_side(part.problem);
    double *position = part.data;
    for (pith_index i = part.begin; i < part.end; i++) {
        const pith_index site[3] = {i % side, i / side % side, i / (side * side)};
        for (int c = 0; c < 3; c++)
            position[3 * i + c] =
                spacing * (double)site[c] + random_real(part.random, 3 * i + c, -displacement, displacement);
    }
}

static bool within_reach(const double *a, const double *b)
{
    const double d[3] = {a[0] - b[0], a[1] - b[1], a[2] - b[2]};
    return d[0] * d[0] + d[1] * d[1] + d[2] * d[2] < reach * reach;
}

/* Looks among the 5 by 5 by 5 sites around each atom. */
void generate_neighbours(portion part)
{
    const pith_index n = whole(part.problem, "n");
    const pith_index width = whole(part.problem, "width");
    const pith_index side = lattice_side(part.problem);
    const double *position = input(part.problem, "position");
    for (pith_index i = part.begin; i < part.end; i++) {
        int32_t *row = (int32_t *)part.data + i * width;
        pith_index count = 0;
        for (int site = 0; site < 125 && count < width; site++) {
            const pith_index j = i + ((site / 25 - 2) * side + site / 5 % 5 - 2) * side + site % 5 - 2;
            if (j != i && j >= 0 && j < n && within_reach(&position[3 * i], &position[3 * j]))
                row[count++] = (int32_t)j;
        }
        while (count < width)
            row[count++] = -1;
    }
}

void generate_count(portion part)
{
    const pith_index width = whole(part.problem, "width");
    const int32_t *neighbours = input(part.problem, "neighbours");
    for (pith_index i = part.begin; i < part.end; i++) {
        int32_t count = 0;
        while (count < width && neighbours[i * width + count] >= 0)
            count++;
        ((int32_t *)part.data)[i] = count;
    }
}

void generate_cell(portion part)
{
    const pith_index m = whole(part.problem, "m");
    for (pith_index i = part.begin; i < part.end; i++)
        ((int32_t *)part.data)[i] = (int32_t)random_whole(part.random, i, 0, m - 1);
}

/* ---- Triangles ---- */

void generate_points(portion part)
{
    const pith_index n = whole(part.problem, "n");
    double *points = part.data;
    for (pith_index i = part.begin; i < part.end; i++) {
        for (pith_index j = 0; j < n; j++) {
            const pith_index at = 2 * (i * n + j);
            points[at] = (double)j + random_real(part.random, at, -0.2, 0.2);
            points[at + 1] = (double)i + random_real(part.random, at + 1, -0.2, 0.2);
        }
    }
}

void generate_corners(portion part)
{
    const pith_index n = whole(part.problem, "n");
    int32_t *corners = part.data;
    for (pith_index e = part.begin; e < part.end; e++) {
        const pith_index cell = e / 2;
        const pith_index first = cell + cell / (n - 1);
        corners[3 * e] = (int32_t)first;
        corners[3 * e + 1] = (int32_t)(e % 2 ? first + n + 1 : first + 1);
        corners[3 * e + 2] = (int32_t)(e % 2 ? first + n : first + n + 1);
    }
}

/* ---- A sparse matrix ---- */

/* The rows are halved again and again, and each time one half gets 35 to 65% of their entries. So lengths
 * are about log-normal, and long rows lie together. */
void generate_start(portion part)
{
    const pith_index n = whole(part.problem, "n");
    const double entries = real(part.problem, "entries");
    for (pith_index i = part.begin; i < part.end; i++) {
        pith_index low = 0, high = n;
        double begin = 0, end = entries;
        while (low < i && i < high) {
            const pith_index middle = (low + high) / 2;
            const double cut = begin + (end - begin) * random_real(part.random, middle, 0.35, 0.65);
            if (i < middle) {
                high = middle;
                end = cut;
            } else {
                low = middle;
                begin = cut;
            }
        }
        ((int32_t *)part.data)[i] = (int32_t)(i == low ? begin : end);
    }
}

void generate_column(portion part)
{
    enum { HALF_BAND = 5000 };
    const pith_index n = whole(part.problem, "n");
    const int32_t *start = input(part.problem, "start");
    pith_index row = 0;
    for (pith_index step = n; step > 0; step /= 2)
        while (row + step < n && start[row + step] <= part.begin)
            row += step;
    for (pith_index k = part.begin; k < part.end; k++) {
        while (start[row + 1] <= k)
            row++;
        ((int32_t *)part.data)[k] =
            (int32_t)random_whole(part.random, k, row > HALF_BAND ? row - HALF_BAND : 0,
                                  row + HALF_BAND < n ? row + HALF_BAND : n - 1);
    }
}
