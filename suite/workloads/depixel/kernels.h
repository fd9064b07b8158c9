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
    return (uint32_t)pith_min(pith_max((int)scaled, 0), 255);
}

PITH_FUNCTION uint32_t colour_of(PITH_GLOBAL const float *pixel)
{
    const float y = 0.299F * pixel[0] + 0.587F * pixel[1] + 0.114F * pixel[2];
    return to_byte(y) | to_byte(0.713F * (pixel[0] - y) + 0.5F) << 10 |
           to_byte(0.564F * (pixel[2] - y) + 0.5F) << 20;
}

PITH_FUNCTION uint32_t word_of(uint32_t colour)
{
    return (colour << 8 & 0xFF00) | (colour << 6 & 0xFF0000) | (colour << 4 & 0xFF000000);
}

PITH_FUNCTION uint32_t colour_in(uint32_t word)
{
    return (word & 0xFF00) >> 8 | (word & 0xFF0000) >> 6 | (word & 0xFF000000) >> 4;
}

/* A difference beyond its threshold, in either direction, borrows from the guard bit above it. */
PITH_FUNCTION uint32_t alike(uint32_t a, uint32_t b)
{
    const uint32_t guards = 512 | 512 << 10 | 512 << 20;
    const uint32_t bias = guards + (48 | 7 << 10 | 6 << 20);
    return ((bias + a - b) & (bias + b - a) & guards) == guards;
}

/* ---- The first pass ---- */

PITH_FUNCTION uint32_t links_at(PITH_SCRATCH const uint32_t *at)
{
    const uint32_t own = at[0];
    return alike(own, at[-PITCH - 1]) << UP_LEFT | alike(own, at[-PITCH]) << UP |
           alike(own, at[-PITCH + 1]) << UP_RIGHT | alike(own, at[1]) << RIGHT |
           alike(own, at[PITCH + 1]) << DOWN_RIGHT | alike(own, at[PITCH]) << DOWN |
           alike(own, at[PITCH - 1]) << DOWN_LEFT | alike(own, at[-1]) << LEFT;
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
    const uint32_t cell = top * TOP_SIDE | right * RIGHT_SIDE | alike(sw, se) * BOTTOM_SIDE |
                          left * LEFT_SIDE | (falling ^ flat) * FALLING | (rising ^ flat) * RISING;
    return se == NO_COLOUR ? 0 : cell;
}

/* `colours` holds (ROWS + 2) * PITCH. `crossings` gets a word for each column of each band of ROWS rows, with
 * a bit for each cell that needs a vote. */
PITH_TEAM(depixel_link, team, (VALUE, int, height), (VALUE, int, width), (IN, float, image),
          (OUT, uint32_t, links), (OUT, uint32_t, cells), (OUT, uint16_t, crossings),
          (SCRATCH, uint32_t, colours))
{
    const int tiles_across = (width + TILE - 1) / TILE;
    const int band = (int)pith_league_rank(team) / tiles_across;
    const int top = band * ROWS;
    const int left = (int)pith_league_rank(team) % tiles_across * TILE;
    const int columns = pith_min(TILE, width - left);
    const int strips = (columns + COLUMNS - 1) / COLUMNS;

    PITH_TEAM_FOR(team, strip, strips) {
        const pith_index first = strip * COLUMNS;
        const int count = run_length(COLUMNS, columns);
        PITH_UNROLL
        for (int r = 0; r < ROWS + 2; r++) {
            const pith_index row = pith_min(pith_max(top + r - 1, 0), height - 1);
            for (int k = 0; k < count; k++) {
                const uint32_t colour = colour_of(image + 3 * (row * width + left + first + k));
                colours[r * PITCH + 1 + first + k] = row == top + r - 1 ? colour : NO_COLOUR;
            }
        }
    }
    PITH_TEAM_FOR(team, j, (pith_index)2 * (ROWS + 2)) {
        const int place = j % 2 ? columns + 1 : 0;
        const pith_index row = top + j / 2 - 1;
        const int column = left + place - 1;
        const bool inside = row >= 0 && row < height && column >= 0 && column < width;
        colours[j / 2 * PITCH + place] = inside ? colour_of(image + 3 * (row * width + column)) : NO_COLOUR;
    }
    pith_team_barrier(team);

    PITH_TEAM_FOR(team, strip, strips) {
        const pith_index first = strip * COLUMNS;
        const int count = run_length(COLUMNS, columns);
        uint32_t undecided[COLUMNS];
        for (int k = 0; k < count; k++)
            undecided[k] = 0;
        for (pith_index r = 0; r < pith_min(ROWS, height - top); r++) {
            const pith_index start = (top + r) * width + left + first;
            for (int k = 0; k < count; k++) {
                PITH_SCRATCH const uint32_t *at = colours + (r + 1) * PITCH + 1 + first + k;
                const uint32_t cell = cell_at(at);
                links[start + k] = word_of(*at) | links_at(at);
                cells[start + k] = word_of(*at) | cell;
                undecided[k] |= (uint32_t)(cell >= (FALLING | RISING)) << (int)r;
            }
        }
        for (int k = 0; k < count; k++)
            crossings[(pith_index)band * width + left + first + k] = (uint16_t)undecided[k];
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

/* Positive for the falling diagonal, negative for the rising one. */
PITH_FUNCTION int vote(PITH_GLOBAL const uint32_t *links, int height, int width, int row, int column)
{
    const int nw = row * width + column;
    const int ne = nw + 1;
    int total = 5 * ((valence(links[nw]) == 1) - (valence(links[ne]) == 1));

    /* The window includes NW and NE. They are unlike each other here, so each adds one for itself and the two
     * cancel. */
    for (int r = pith_max(row - 3, 0); r <= pith_min(row + 4, height - 1); r++) {
        PITH_UNROLL
        for (int offset = -3; offset <= 4; offset++) {
            const int c = pith_min(pith_max(column + offset, 0), width - 1);
            const uint32_t other = colour_in(links[r * width + c]);
            const int balance =
                (int)alike(other, colour_in(links[ne])) - (int)alike(other, colour_in(links[nw]));
            total += c == column + offset ? balance : 0;
        }
    }
    return total + curve(links, height, width, nw, DOWN_RIGHT) - curve(links, height, width, ne, DOWN_LEFT);
}

PITH_FOR_2D(depixel_resolve, band, column, (VALUE, int, height), (VALUE, int, width), (IN, uint32_t, links),
            (IN, uint16_t, crossings), (INOUT, uint32_t, cells))
{
    for (uint32_t rows = crossings[band * width + column]; rows;) {
        const int r = 31 - pith_clz32(rows);
        const pith_index row = band * ROWS + r;
        const int total = vote(links, height, width, (int)row, (int)column);
        if (total != 0)
            cells[row * width + column] ^= total > 0 ? RISING : FALLING;
        rows ^= 1U << r;
    }
}
