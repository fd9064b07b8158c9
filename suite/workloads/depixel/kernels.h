#include "../tuning.h"

PITH_ALLOW_CONTRACTION;

/* A team takes ROWS x TILE pixels, and keeps their colours in scratch with a border of one. */
enum { ROWS = 16, PITCH = TILE + 2, COLUMNS = PITH_ON_CPU ? TILE : 1 };

/* The bits of a link, clockwise, and those of a cell. */
enum { UP_LEFT, UP, UP_RIGHT, RIGHT, DOWN_RIGHT, DOWN, DOWN_LEFT, LEFT };
enum { TOP_SIDE = 1, RIGHT_SIDE = 2, BOTTOM_SIDE = 4, LEFT_SIDE = 8, FALLING = 16, RISING = 32 };

/* ---- Colours: Y, U and V ten bits apart, so that one subtraction compares all three ---- */

enum { NO_COLOUR = 400 }; /* for what lies outside the image: no pixel has a Y near this */

PITH_FUNCTION uint32_t to_byte(float value)
{
    const float scaled = 255 * value;
    return (uint32_t)pith_max(pith_min((int)scaled, 255), 0);
}

PITH_FUNCTION uint32_t colour_of(PITH_GLOBAL const float *pixel)
{
    const float y = 0.299F * pixel[0] + 0.587F * pixel[1] + 0.114F * pixel[2];
    return to_byte(y) | to_byte(0.713F * (pixel[0] - y) + 0.5F) << 10 |
           to_byte(0.564F * (pixel[2] - y) + 0.5F) << 20;
}

PITH_FUNCTION uint32_t bytes_of(uint32_t colour)
{
    return (colour & 0xFF) | (colour >> 2 & 0xFF00) | (colour >> 4 & 0xFF0000);
}

PITH_FUNCTION uint32_t colour_in(uint32_t word)
{
    return (word & 0xFF00) >> 8 | (word & 0xFF0000) >> 6 | (word & 0xFF000000) >> 4;
}

/* A difference beyond its threshold, in either direction, borrows from the guard bit above it. The answer
 * is the top bit of the result, which costs less to move into a word than a comparison's. */
PITH_FUNCTION uint32_t alike(uint32_t a, uint32_t b)
{
    const uint32_t guards = 512 | 512 << 10 | 512 << 20;
    const uint32_t bias = guards + (48 | 7 << 10 | 6 << 20);
    return (~((bias + a - b) & (bias + b - a)) & guards) - 1;
}

/* Shifts an answer into the bottom of `bits`. */
PITH_FUNCTION uint32_t append(uint32_t bits, uint32_t answer)
{
    return bits << 1 | answer >> 31;
}

/* ---- The first pass ---- */

/* Pairs are compared in reading order, so that a compiler sees those that two rows have in common. */
PITH_FUNCTION uint32_t with_links(uint32_t bits, PITH_SCRATCH const uint32_t *at)
{
    const uint32_t own = at[0];
    bits = append(bits, alike(at[-1], own));
    bits = append(bits, alike(own, at[PITCH - 1]));
    bits = append(bits, alike(own, at[PITCH]));
    bits = append(bits, alike(own, at[PITCH + 1]));
    bits = append(bits, alike(own, at[1]));
    bits = append(bits, alike(at[-PITCH + 1], own));
    bits = append(bits, alike(at[-PITCH], own));
    return append(bits, alike(at[-PITCH - 1], own));
}

/* Both diagonals are left set where they need a vote. */
PITH_FUNCTION uint32_t cell_at(PITH_SCRATCH const uint32_t *at)
{
    const uint32_t nw = at[0];
    const uint32_t ne = at[1];
    const uint32_t sw = at[PITCH];
    const uint32_t se = at[PITCH + 1];
    const uint32_t top = alike(nw, ne);
    const uint32_t right = alike(ne, se);
    const uint32_t left = alike(nw, sw);
    const uint32_t falling = alike(nw, se);
    const uint32_t rising = alike(ne, sw);
    const uint32_t flat = falling & rising & (top | (left & right));
    const uint32_t diagonals = append(append(0, rising ^ flat), falling ^ flat);
    const uint32_t cell = append(append(append(append(diagonals, left), alike(sw, se)), right), top);
    return se == NO_COLOUR ? 0 : cell;
}

/* A column of a band in which some cells need a vote, with a bit for each of their rows. */
typedef struct crossing {
    int32_t top; /* the place of its first pixel */
    uint32_t rows;
} crossing;

/* `colours` holds (ROWS + 2) * PITCH. The crossings are appended to a list, in any order. */
PITH_TEAM(depixel_link, team, (VALUE, int, height), (VALUE, int, width), (IN, float, image),
          (OUT, uint32_t, links), (OUT, uint32_t, cells), (INOUT, int32_t, listed),
          (OUT, crossing, crossings), (SCRATCH, uint32_t, colours))
{
    const int tiles_across = (width + TILE - 1) / TILE;
    const int top = (int)pith_league_rank(team) / tiles_across * ROWS;
    const int left = (int)pith_league_rank(team) % tiles_across * TILE;
    const int rows = pith_min(ROWS, height - top);
    const int columns = pith_min(TILE, width - left);
    const int count = run_length(COLUMNS, columns);

    UNROLLED_TEAM_FOR(team, first, TILE / COLUMNS) {
        if (first >= columns)
            continue;
        PITH_UNROLL
        for (int r = 0; r < ROWS + 2; r++) {
            const int row = pith_min(pith_max(top + r - 1, 0), height - 1);
            PITH_GLOBAL const float *from = image + (pith_index)3 * (row * width + left + first);
            pith_prefetch(from + (pith_index)3 * TILE, (pith_index)3 * TILE);
            for (pith_index k = 0; k < count; k++) {
                const uint32_t colour = colour_of(from + 3 * k);
                colours[r * PITCH + 1 + first + k] = row == top + r - 1 ? colour : NO_COLOUR;
            }
        }
    }
    UNROLLED_TEAM_FOR(team, j, 2 * (ROWS + 2)) {
        const int place = j % 2 ? columns + 1 : 0;
        const int row = top + j / 2 - 1;
        const int column = left + place - 1;
        const bool inside = row >= 0 && row < height && column >= 0 && column < width;
        colours[j / 2 * PITCH + place] =
            inside ? colour_of(image + (pith_index)3 * (row * width + column)) : NO_COLOUR;
    }
    pith_team_barrier(team);

    UNROLLED_TEAM_FOR(team, first, TILE / COLUMNS) {
        if (first >= columns)
            continue;
        const int corner = top * width + left + first;
        uint32_t undecided[COLUMNS];
        for (int k = 0; k < count; k++)
            undecided[k] = 0;
        PITH_UNROLL
        for (int r = 0; r < ROWS; r++) {
            if (r == rows)
                break;
            uint32_t link_words[COLUMNS];
            uint32_t cell_words[COLUMNS];
            for (int k = 0; k < count; k++) {
                PITH_SCRATCH const uint32_t *at = &colours[(r + 1) * PITCH + 1 + first + k];
                const uint32_t cell = cell_at(at);
                const uint32_t bytes = bytes_of(*at);
                link_words[k] = with_links(bytes, at);
                cell_words[k] = bytes << 8 | cell;
                undecided[k] |= (uint32_t)(cell >= (FALLING | RISING)) << r;
            }
            const pith_index start = corner + r * width;
            pith_vector_stream(team, links + start, link_words, count);
            pith_vector_stream(team, cells + start, cell_words, count);
        }
        for (int k = 0; k < count; k++)
            if (undecided[k])
                crossings[pith_atomic_add(listed, 1)] = (crossing){corner + k, undecided[k]};
    }
}

/* ---- The second pass. A pixel is its place in `links`. ---- */

PITH_FUNCTION int valence(uint32_t word)
{
    return pith_popcount32(word & 0xFF);
}

PITH_FUNCTION int neighbour(int pixel, int direction, int width)
{
    const int down = (direction >= DOWN_RIGHT && direction <= DOWN_LEFT) - (direction <= UP_RIGHT);
    const int right =
        (direction >= UP_RIGHT && direction <= DOWN_RIGHT) - (direction == UP_LEFT || direction >= DOWN_LEFT);
    return pixel + down * width + right;
}

enum { RING = -1 };

/* How many more links the chain has that leaves `start` in a direction, or RING. */
PITH_FUNCTION int follow(PITH_GLOBAL const uint32_t *links, int width, int start, int direction)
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

PITH_FUNCTION int curve(PITH_GLOBAL const uint32_t *links, int height, int width, int start, int direction)
{
    const int ahead = follow(links, width, start, direction);
    if (ahead == RING)
        return height * width;
    return 1 + ahead + follow(links, width, neighbour(start, direction, width), direction ^ 4);
}

/* The side of the window in which a vote counts the pixels that are alike. */
enum { WINDOW = 8 };

/* Positive for the falling diagonal, negative for the rising one. The members share the window's columns. */
PITH_FUNCTION int vote(pith_team team, PITH_GLOBAL const uint32_t *links, int height, int width, int nw)
{
    const int ne = nw + 1;
    const int top = nw / width - 3;
    const int left = nw % width - 3;

    /* The window includes NW and NE. They are unlike each other here, so each adds one for itself and the two
     * cancel. */
    int total = 0;
    PITH_TEAM_SUM(team, int, total, column, pith_max(left, 0), pith_min(left + WINDOW, width)) {
        PITH_UNROLL
        for (int r = 0; r < WINDOW; r++) {
            const int row = pith_min(pith_max(top + r, 0), height - 1);
            const uint32_t other = colour_in(links[row * width + (int)column]);
            const int balance = (int)(alike(other, colour_in(links[ne])) >> 31) -
                                (int)(alike(other, colour_in(links[nw])) >> 31);
            total += row == top + r ? balance : 0;
        }
    }
    return total + 5 * ((valence(links[nw]) == 1) - (valence(links[ne]) == 1)) +
           curve(links, height, width, nw, DOWN_RIGHT) - curve(links, height, width, ne, DOWN_LEFT);
}

/* Only the device knows the length of the list, so any number of teams share it. */
PITH_TEAM(depixel_resolve, team, (VALUE, int, height), (VALUE, int, width), (IN, uint32_t, links),
          (IN, int32_t, listed), (IN, crossing, crossings), (INOUT, uint32_t, cells))
{
    for (pith_index k = pith_league_rank(team); k < *listed; k += pith_league_size(team)) {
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
