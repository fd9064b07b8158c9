#include <pith/kernel.h>

PITH_FUSE_PRODUCTS;

/* The columns alone are too few to share out, so each is summed in this many bands of rows. */
enum { BANDS = 64 };

/* What a page gives to each page that it links to. */
PITH_FOR(page_rank_share, i, (IN, float, rank), (IN, uint32_t, out_degree), (OUT, float, share))
{
    share[i] = rank[i] / (float)out_degree[i];
}

/* What page j gets from the pages of one band. */
PITH_FOR_2D(page_rank_gather, band, j, (VALUE, pith_index, n), (IN, int32_t, links), (IN, float, share),
            (OUT, float, inflow))
{
    float sum = 0;
    for (pith_index i = n * band / BANDS; i < n * (band + 1) / BANDS; i++)
        sum += (float)links[i * n + j] * share[i];
    inflow[band * n + j] = sum;
}

/* Joins the bands into the new ranks and shares. */
PITH_REDUCE(page_rank_update, j, (MAX, float, change), (VALUE, pith_index, n), (VALUE, float, damping),
            (IN, float, inflow), (IN, uint32_t, out_degree), (INOUT, float, rank), (OUT, float, share))
{
    float sum = 0;
    for (int band = 0; band < BANDS; band++)
        sum += inflow[band * n + j];
    const float next = (1 - damping) / (float)n + damping * sum;
    *change = pith_max(*change, fabsf(next - rank[j]));
    rank[j] = next;
    share[j] = next / (float)out_degree[j];
}
