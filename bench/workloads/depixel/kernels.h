#include "../tuning.h"

PITH_ALLOW_CONTRACTION;

/* The bits of a link, clockwise, and those of a cell. */
enum { UP_LEFT, UP, UP_RIGHT, RIGHT, DOWN_RIGHT, DOWN, DOWN_LEFT, LEFT };
enum { TOP_SIDE = 1, RIGHT_SIDE = 2, BOTTOM_SIDE = 4, LEFT_SIDE = 8, FALLING = 16, RISING = 32 };

/* ---- Colours: Y, U and V ten bits apart, so that one subtraction compares all three ---- */

enum { NO_COLOUR = 400 }; /* for what lies outside the image: no pixel has a Y near this */

static inline uint32_t to_byte(float value)
{
    const float scaled = 255 * value;
    return (uint32_t)pith_max(pith_min((int)scaled, 255), 0);
}

static inline uint32_t colour_of(const float *pixel)
{
    const float y = 0.299F * pixel[0] + 0.587F * pixel[1] + 0.114F * pixel[2];
    return to_byte(y) | to_byte(0.713F * (pixel[0] - y) + 0.5F) << 10 |
           to_byte(0.564F * (pixel[2] - y) + 0.5F) << 20;
}

static inline uint32_t colour_at(const float *image, int height, int width, int row, int column)
{
    const bool inside = row >= 0 && row < height && column >= 0 && column < width;
    return inside ? colour_of(image + (pith_index)3 * (row * width + column)) : NO_COLOUR;
}

static inline uint32_t bytes_of(uint32_t colour)
{
    return (colour & 0xFF) | (colour >> 2 & 0xFF00) | (colour >> 4 & 0xFF0000);
}

static inline uint32_t colour_in(uint32_t word)
{
    return (word & 0xFF00) >> 8 | (word & 0xFF0000) >> 6 | (word & 0xFF000000) >> 4;
}

/* A difference beyond its threshold, in either direction, borrows from the guard bit above it. */
enum { GUARDS = 512 | 512 << 10 | 512 << 20, BIAS = GUARDS + (48 | 7 << 10 | 6 << 20) };

static inline bool is_alike(uint32_t a, uint32_t b)
{
    return ((BIAS + (a - b)) & (BIAS - (a - b)) & GUARDS) == GUARDS;
}

/* The same answer as the top bit, which costs a GPU less to move into a word than a comparison's. */
static inline uint32_t alike(uint32_t a, uint32_t b)
{
    return (~((BIAS + a - b) & (BIAS + b - a)) & GUARDS) - 1;
}

/* ---- The first pass. It appends its crossings to a list, in any order. ---- */

/* A column of a band in which some cells need a vote, with a bit for each of their rows. */
typedef struct crossing {
    int32_t top; /* the place of its first pixel */
    uint32_t rows;
} crossing;

#include "depixel_rows.h"
#include "depixel_tiles.h"

/* ---- The second pass. A pixel is its place in `links`. ---- */

static inline int valence(uint32_t word)
{
    return pith_popcount32(word & 0xFF);
}

static inline int neighbour(int pixel, int direction, int width)
{
    const int down = (direction >= DOWN_RIGHT && direction <= DOWN_LEFT) - (direction <= UP_RIGHT);
    const int right =
        (direction >= UP_RIGHT && direction <= DOWN_RIGHT) - (direction == UP_LEFT || direction >= DOWN_LEFT);
    return pixel + down * width + right;
}

enum { RING = -1 };

/* How many more links the chain has that leaves `start` in a direction, or RING. */
static inline int follow(const uint32_t *links, int width, int start, int direction)
{
    int length = 0;
    for (int pixel = neighbour(start, direction, width); valence(links[pixel]) == 2; length++) {
        if (pixel == start)
            return RING;
        direction = 31 - pith_clz32((links[pixel] & 0xFF) ^ 1U << (direction ^ 4));
        pixel = neighbour(pixel, direction, width);
    }
    return length;
}

static inline int curve(const uint32_t *links, int height, int width, int start, int direction)
{
    const int ahead = follow(links, width, start, direction);
    if (ahead == RING)
        return height * width;
    return 1 + ahead + follow(links, width, neighbour(start, direction, width), direction ^ 4);
}

/* The side of the window in which a vote counts the pixels that are alike. */
enum { WINDOW = 8 };

/* What a pixel of the window adds to the vote. */
static inline int balance(uint32_t other, uint32_t nw, uint32_t ne)
{
    return (int)(alike(colour_in(other), colour_in(ne)) >> 31) -
           (int)(alike(colour_in(other), colour_in(nw)) >> 31);
}

/* Positive for the falling diagonal, negative for the rising one. The members share the window's columns. */
static inline int vote(pith_team team, const uint32_t *links, int height, int width, int nw)
{
    const int ne = nw + 1;
    const int top = nw / width - 3;
    const int left = nw % width - 3;

    /* The window includes NW and NE. They are unlike each other here, so each adds one for itself and the two
     * cancel. */
    int total = 0;
    if (PITH_ON_CPU && top >= 0 && top + WINDOW <= height && left >= 0 && left + WINDOW <= width) {
        uint32_t window[WINDOW * WINDOW];
        for (int r = 0; r < WINDOW; r++)
            for (int k = 0; k < WINDOW; k++)
                window[r * WINDOW + k] = (links + (top + r) * (pith_index)width + left)[k];
        for (int k = 0; k < WINDOW * WINDOW; k++)
            total += balance(window[k], links[nw], links[ne]);
    } else {
        PITH_TEAM_SUM(team, int, total, column, pith_max(left, 0), pith_min(left + WINDOW, width)) {
            PITH_UNROLL
            for (int r = 0; r < WINDOW; r++) {
                const int row = pith_min(pith_max(top + r, 0), height - 1);
                const int added = balance(links[row * width + (int)column], links[nw], links[ne]);
                total += row == top + r ? added : 0;
            }
        }
    }
    return total + 5 * ((valence(links[nw]) == 1) - (valence(links[ne]) == 1)) +
           curve(links, height, width, nw, DOWN_RIGHT) - curve(links, height, width, ne, DOWN_LEFT);
}

/* For the first vote of a crossing. */
static inline void fetch_window(crossing c, int width, const uint32_t *links, const uint32_t *cells)
{
    const int pixel = c.top + (31 - pith_clz32(c.rows)) * width;
    pith_prefetch(cells + pixel, 1);
    for (pith_index r = -3; r < WINDOW - 3; r++) {
        pith_prefetch(links + pixel + r * width - 3, 1);
        pith_prefetch(links + pixel + r * width + 4, 1);
    }
}

/* Only the device knows the length of the list, so any number of teams share it. */
PITH_TEAM(depixel_resolve, team, (VALUE, int, height), (VALUE, int, width), (IN, uint32_t, links),
          (IN, int32_t, listed), (IN, crossing, crossings), (INOUT, uint32_t, cells))
{
    for (pith_index k = pith_league_rank(team); k < *listed; k += pith_league_size(team)) {
        if (PITH_ON_CPU && k + pith_league_size(team) < *listed)
            fetch_window(crossings[k + pith_league_size(team)], width, links, cells);
        for (uint32_t rows = crossings[k].rows; rows;) {
            const int r = 31 - pith_clz32(rows);
            const int pixel = crossings[k].top + r * width;
            const int total = vote(team, links, height, width, pixel);
            PITH_TEAM_SINGLE(team)
                if (total != 0)
                    pith_atomic_xor(&cells[pixel], total > 0 ? (uint32_t)RISING : (uint32_t)FALLING);
            rows ^= 1U << r;
        }
    }
}
