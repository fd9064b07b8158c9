/* The first pass on a GPU. A team takes ROWS x TILE pixels, a member to a column, and keeps their colours in
 * scratch with a border of one. */

enum { ROWS = 16, PITCH = TILE + 2 };

/* Shifts an answer into the bottom of `bits`. */
static inline uint32_t append(uint32_t bits, uint32_t answer)
{
    return bits << 1 | answer >> 31;
}

/* Pairs are compared in reading order, so that a compiler sees those that two rows have in common. */
static inline uint32_t with_links(uint32_t bits, const uint32_t *at)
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
static inline uint32_t cell_at(const uint32_t *at)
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

/* `colours` holds (ROWS + 2) * PITCH. */
PITH_TEAM(depixel_link_tiles, team, (VALUE, int, height), (VALUE, int, width), (IN, float, image),
          (OUT, uint32_t, links), (OUT, uint32_t, cells), (INOUT, int32_t, listed),
          (OUT, crossing, crossings), (SCRATCH, uint32_t, colours))
{
    const int tiles_across = (width + TILE - 1) / TILE;
    const int top = (int)pith_league_rank(team) / tiles_across * ROWS;
    const int left = (int)pith_league_rank(team) % tiles_across * TILE;
    const int rows = pith_min(ROWS, height - top);
    const int columns = pith_min(TILE, width - left);

    PITH_TEAM_FOR_UNROLLED(team, column, TILE) {
        if (column >= columns)
            continue;
        PITH_UNROLL
        for (int r = 0; r < ROWS + 2; r++) {
            const int row = pith_min(pith_max(top + r - 1, 0), height - 1);
            const uint32_t colour = colour_of(image + (pith_index)3 * (row * width + left + column));
            colours[r * PITCH + 1 + column] = row == top + r - 1 ? colour : NO_COLOUR;
        }
    }
    PITH_TEAM_FOR_UNROLLED(team, j, 2 * (ROWS + 2)) {
        const int place = j % 2 ? columns + 1 : 0;
        colours[j / 2 * PITCH + place] = colour_at(image, height, width, top + j / 2 - 1, left + place - 1);
    }
    pith_team_barrier(team);

    PITH_TEAM_FOR_UNROLLED(team, column, TILE) {
        if (column >= columns)
            continue;
        const int corner = top * width + left + column;
        uint32_t undecided = 0;
        PITH_UNROLL
        for (int r = 0; r < ROWS; r++) {
            if (r >= rows)
                continue; /* NVIDIA's OpenCL unrolls no loop with a break */
            const uint32_t *at = &colours[(r + 1) * PITCH + 1 + column];
            const uint32_t cell = cell_at(at);
            const uint32_t bytes = bytes_of(*at);
            links[corner + r * width] = with_links(bytes, at);
            cells[corner + r * width] = bytes << 8 | cell;
            undecided |= (uint32_t)(cell >= (FALLING | RISING)) << r;
        }
        if (undecided)
            crossings[pith_atomic_add(listed, 1)] = (crossing){corner, undecided};
    }
}
