#include <pith/kernel.h>

PITH_FUSE_PRODUCTS;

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

/* ---- The first pass. A team takes a tile, and keeps its colours in scratch with a border. It compares each
 * pair of them once, and keeps the answers for each square of four pixels. ---- */

enum { ROWS = 16, COLUMNS = 256, PITCH = COLUMNS + 3 };
enum { GROUP = (ROWS + 2) / 3 }; /* rows that are read together */

/* Four pairs of a square of pixels. Each sets the bits that it has in the links at both its ends. */
enum {
    FALLS = 1 << DOWN_RIGHT | 1 << UP_LEFT,
    RISES = 1 << DOWN_LEFT | 1 << UP_RIGHT,
    LEFT_EDGE = 1 << DOWN | 1 << UP,
    BOTTOM_EDGE = 1 << RIGHT | 1 << LEFT
};

static inline uint8_t square_of(const uint32_t *upper, const uint32_t *lower)
{
    return (uint8_t)((is_alike(upper[0], lower[1]) ? FALLS : 0) | (is_alike(upper[1], lower[0]) ? RISES : 0) |
                     (is_alike(upper[0], lower[0]) ? LEFT_EDGE : 0) |
                     (is_alike(lower[0], lower[1]) ? BOTTOM_EDGE : 0));
}

/* For the pixel at the top left of the square `below`. */
static inline uint8_t links_between(const uint8_t *above, const uint8_t *below)
{
    return (uint8_t)((above[-1] & (1 << LEFT | 1 << UP_LEFT)) |
                     (above[0] & (1 << UP | 1 << UP_RIGHT | 1 << RIGHT)) |
                     (below[0] & (1 << DOWN_RIGHT | 1 << DOWN)) | (below[-1] & 1 << DOWN_LEFT));
}

/* Both diagonals are left set where they need a vote. */
static inline uint8_t cell_between(const uint8_t *above, const uint8_t *below)
{
    const uint8_t sides = (above[0] & BOTTOM_EDGE ? TOP_SIDE : 0) | (below[1] & LEFT_EDGE ? RIGHT_SIDE : 0) |
                          (below[0] & BOTTOM_EDGE ? BOTTOM_SIDE : 0) | (below[0] & LEFT_EDGE ? LEFT_SIDE : 0);
    const uint8_t all = sides | (below[0] & FALLS ? FALLING : 0) | (below[0] & RISES ? RISING : 0);
    const uint8_t by_top = FALLING | RISING | TOP_SIDE;
    const uint8_t by_sides = FALLING | RISING | LEFT_SIDE | RIGHT_SIDE;
    const bool flat = ((all & by_top) == by_top) | ((all & by_sides) == by_sides);
    return flat ? sides : all;
}

/* `crossings` has a word for each column of a band of ROWS rows, with a bit for each of its cells that needs
 * a vote. `colours` and `squares` hold (ROWS + 2) * PITCH, and `undecided` COLUMNS. */
PITH_TEAM(depixel_link, team, (VALUE, int, height), (VALUE, int, width), (IN, float, image),
          (OUT, uint32_t, links), (OUT, uint32_t, cells), (OUT, uint32_t, crossings),
          (SCRATCH, uint32_t, colours), (SCRATCH, uint8_t, squares), (SCRATCH, uint32_t, undecided))
{
    const int tiles_across = (width + COLUMNS - 1) / COLUMNS;
    const int band = (int)pith_league_rank(team) / tiles_across;
    const int left = (int)pith_league_rank(team) % tiles_across * COLUMNS;
    const int top = band * ROWS;
    const int columns = pith_min(COLUMNS, width - left);

    for (pith_index first = 0; first < ROWS + 2; first += GROUP) {
        PITH_TEAM_FOR(team, k, columns) {
            for (pith_index step = 0; step < GROUP; step++) {
                const pith_index r = first + step;
                const pith_index row = pith_min(pith_max(top + r - 1, 0), height - 1);
                const uint32_t colour = colour_of(image + 3 * (row * width + left + k));
                colours[r * PITCH + 1 + k] = row == top + r - 1 ? colour : NO_COLOUR;
            }
        }
    }
    PITH_TEAM_FOR(team, r, ROWS + 2) {
        colours[r * PITCH] = colour_at(image, height, width, top + (int)r - 1, left - 1);
        colours[r * PITCH + 1 + columns] = colour_at(image, height, width, top + (int)r - 1, left + columns);
        colours[r * PITCH + 2 + columns] = NO_COLOUR;
    }
    PITH_TEAM_FOR(team, k, columns)
        undecided[k] = 0;
    pith_team_barrier(team);

    for (pith_index r = 0; r < ROWS + 1; r++) {
        PITH_TEAM_FOR(team, k, columns)
            squares[r * PITCH + k] = square_of(&colours[r * PITCH + k], &colours[(r + 1) * PITCH + k]);
    }
    PITH_TEAM_FOR(team, j, (pith_index)2 * (ROWS + 1)) {
        const pith_index at = j / 2 * PITCH + columns + j % 2;
        squares[at] = square_of(&colours[at], &colours[at + PITCH]);
    }
    pith_team_barrier(team);

    for (int r = 0; r < pith_min(ROWS, height - top); r++) {
        const pith_index start = (top + r) * width + left;
        const int with_cells = top + r + 1 < height ? width - left - 1 : 0;
        PITH_TEAM_FOR(team, k, columns) {
            const pith_index at = (r + 1) * PITCH + 1 + k;
            const uint32_t bytes = bytes_of(colours[at]) << 8;
            const uint32_t whole = cell_between(&squares[at - PITCH], &squares[at]);
            const uint32_t cell = (int)k < with_cells ? whole : 0;
            links[start + k] = bytes | links_between(&squares[at - PITCH], &squares[at]);
            cells[start + k] = bytes | cell;
            undecided[k] |= (uint32_t)(cell >= (FALLING | RISING)) << r;
        }
    }
    PITH_TEAM_FOR(team, k, columns)
        crossings[band * width + left + k] = undecided[k];
}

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
    return is_alike(colour_in(other), colour_in(ne)) - is_alike(colour_in(other), colour_in(nw));
}

/* Positive for the falling diagonal, negative for the rising one. */
static inline int vote(const uint32_t *links, int height, int width, int nw)
{
    const int ne = nw + 1;
    const int top = nw / width - 3;
    const int left = nw % width - 3;

    /* The window includes NW and NE. They are unlike each other here, so each adds one for itself and the two
     * cancel. */
    int total = 0;
    for (int row = pith_max(top, 0); row < pith_min(top + WINDOW, height); row++)
        for (int column = pith_max(left, 0); column < pith_min(left + WINDOW, width); column++)
            total += balance(links[row * width + column], links[nw], links[ne]);
    return total + 5 * ((valence(links[nw]) == 1) - (valence(links[ne]) == 1)) +
           curve(links, height, width, nw, DOWN_RIGHT) - curve(links, height, width, ne, DOWN_LEFT);
}

PITH_FOR_2D(depixel_resolve, band, column, (VALUE, int, height), (VALUE, int, width), (IN, uint32_t, links),
            (IN, uint32_t, crossings), (INOUT, uint32_t, cells))
{
    for (uint32_t rows = crossings[band * width + column]; rows;) {
        const int r = 31 - pith_clz32(rows);
        const int pixel = (int)((band * ROWS + r) * width + column);
        const int total = vote(links, height, width, pixel);
        if (total != 0)
            cells[pixel] ^= total > 0 ? RISING : FALLING;
        rows ^= 1U << r;
    }
}
