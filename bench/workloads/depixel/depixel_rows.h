/* The first pass on a CPU. A team of one goes down BAND x WIDE pixels a row at a time. It compares each pair
 * once, and keeps the answers in bytes, of which a vector holds four times as many. A PIECE of a row at a
 * time is fetched or stored between the steps, so that memory is busy during all of them. */

enum { BAND = 32, WIDE = 1024, PIECE = 128 };
enum { MARGIN = 64 }; /* on both sides of a row, which keeps its start aligned */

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

/* The colours of `columns` pixels, with one before and two after. It fetches a third of the `next` row. */
static inline void read_row(const float *image, int height, int width, int row, int left, int columns,
                            const float *next, uint32_t *colours)
{
    pith_prefetch(next - 3, 1);
    pith_prefetch(next + (pith_index)3 * columns, 1);
    colours[-1] = colour_at(image, height, width, row, left - 1);
    colours[columns] = colour_at(image, height, width, row, left + columns);
    colours[columns + 1] = NO_COLOUR;
    if (row < 0 || row >= height) {
        for (int k = 0; k < columns; k++)
            colours[k] = NO_COLOUR;
        return;
    }
    const float *from = image + (pith_index)3 * (row * width + left);
    for (int first = 0; first < columns; first += PIECE) {
        const int end = pith_min(first + PIECE, columns);
        pith_prefetch(next + first, end - first);
        for (pith_index k = first; k < end; k++)
            colours[k] = colour_of(from + 3 * k);
    }
}

/* The squares between two rows of colours, with one before and one after. It fetches the other two thirds. */
static inline void compare_rows(const uint32_t *upper, const uint32_t *lower, int columns, const float *next,
                                uint8_t *squares)
{
    squares[-1] = square_of(upper - 1, lower - 1);
    squares[columns] = square_of(upper + columns, lower + columns);
    for (pith_index first = 0; first < columns; first += PIECE) {
        const pith_index end = pith_min(first + PIECE, columns);
        pith_prefetch(next + columns + 2 * first, 2 * (end - first));
        for (pith_index k = first; k < end; k++)
            squares[k] = square_of(upper + k, lower + k);
    }
}

/* One atomic addition makes room for them all. */
static inline void list_crossings(const uint32_t *undecided, int corner, int columns, int32_t *listed,
                                  crossing *crossings)
{
    int found = 0;
    for (int k = 0; k < columns; k++)
        found += undecided[k] != 0;
    int place = pith_atomic_add(listed, found);
    for (int k = 0; k < columns; k++)
        if (undecided[k])
            crossings[place++] = (crossing){corner + k, undecided[k]};
}

PITH_TEAM(depixel_link_rows, team, (VALUE, int, height), (VALUE, int, width), (IN, float, image),
          (OUT, uint32_t, links), (OUT, uint32_t, cells), (INOUT, int32_t, listed),
          (OUT, crossing, crossings))
{
    const int tiles_across = (width + WIDE - 1) / WIDE;
    const int top = (int)pith_league_rank(team) / tiles_across * BAND;
    const int left = (int)pith_league_rank(team) % tiles_across * WIDE;
    const int rows = pith_min(BAND, height - top);
    const int columns = pith_min(WIDE, width - left);
    alignas(64) uint32_t colours[2][WIDE + 2 * MARGIN];
    alignas(64) uint8_t squares[2][WIDE + 2 * MARGIN];
    alignas(64) uint32_t undecided[WIDE] = {0};

    for (int r = -2; r < rows; r++) {
        const uint32_t *upper = colours[r & 1] + MARGIN;
        const uint8_t *above = squares[r & 1] + MARGIN;
        uint32_t *lower = colours[~r & 1] + MARGIN;
        uint8_t *below = squares[~r & 1] + MARGIN;
        const pith_index next = r + 1 < rows ? (pith_index)(top + r + 2) * width : (top - 1) * width + WIDE;
        read_row(image, height, width, top + r + 1, left, columns, image + 3 * (next + left), lower);
        if (r >= -1)
            compare_rows(upper, lower, columns, image + 3 * (next + left), below);

        const uint8_t has_cells = top + r + 1 < height ? 0xFF : 0;
        for (int first = 0; r >= 0 && first < columns; first += PIECE) {
            const int count = pith_min(PIECE, columns - first);
            alignas(64) uint32_t link_words[PIECE];
            alignas(64) uint32_t cell_words[PIECE];
            for (int k = 0; k < count; k++) {
                const int at = first + k;
                const uint32_t bytes = bytes_of(upper[at]) << 8;
                link_words[k] = bytes | links_between(above + at, below + at);
                cell_words[k] = bytes | (uint8_t)(cell_between(above + at, below + at) & has_cells);
                undecided[at] |= (cell_words[k] & (FALLING | RISING)) == (FALLING | RISING) ? 1U << r : 0;
            }
            if (left + first + count == width)
                cell_words[count - 1] &= ~0xFFU;
            const pith_index start = (top + r) * width + left + first;
            pith_vector_stream(team, links + start, link_words, count);
            pith_vector_stream(team, cells + start, cell_words, count);
        }
    }
    list_crossings(undecided, top * width + left, columns, listed, crossings);
}
