/* Greedy colouring in rounds. A vertex waits for its neighbours that come earlier in some order, and then
 * takes the lowest colour that none of them has. So the result is that of a serial pass in that order.
 *
 * A vertex's neighbours are its row of the graph, and its row of the transpose unless the two are the same.
 */
#ifndef PITH_SPARSE_GRAPH_COLOR_KERNELS_H
#define PITH_SPARSE_GRAPH_COLOR_KERNELS_H

#include <pith/kernel.h>

#define PITH_UNCOLORED (-1)

/* A round reads the length of its list, counts the next one's, and clears the counter after that. The last
 * counter is the number of vertices coloured. */
#define PITH_LIST_COUNTERS 3
#define PITH_COLORED_COUNTER PITH_LIST_COUNTERS

/* How many vertices a lone member collects before it contends for the list's counter. The members of a larger
 * team contend together, so each goes at once. */
#define PITH_BUFFERED 64

typedef struct pith_coloring {
    int32_t sides;     /* 2 if there is a transpose to read */
    int32_t scrambled; /* the order is not that of the indices */
    int32_t round;
    int32_t vertices;
} pith_coloring;

/* The lower goes first. One to one, so no two vertices tie. */
static inline uint32_t pith_priority(const pith_coloring coloring, int32_t vertex)
{
    uint32_t priority = (uint32_t)vertex;
    for (int k = 0; coloring.scrambled && k < 3; ++k)
        priority = (priority ^ priority >> 15) * 0x9E3779B1U;
    return priority;
}

typedef struct pith_vertex_buffer {
    int32_t count, vertex[PITH_BUFFERED];
} pith_vertex_buffer;

static inline int32_t pith_buffer_room(pith_team team)
{
    return pith_team_size(team) == 1 ? PITH_BUFFERED : 1;
}

static inline void pith_flush_vertices(pith_team team, pith_vertex_buffer *buffer, int32_t *length,
                                       int32_t *list)
{
    const int32_t at = buffer->count > 0 ? pith_atomic_add(length, buffer->count) : 0;
    for (int32_t k = 0; k < pith_buffer_room(team) && k < buffer->count; ++k)
        list[at + k] = buffer->vertex[k];
    buffer->count = 0;
}

static inline void pith_push_vertex(pith_team team, int32_t vertex, pith_vertex_buffer *buffer,
                                    int32_t *length, int32_t *list)
{
    buffer->vertex[buffer->count++ % pith_buffer_room(team)] = vertex;
    if (buffer->count == pith_buffer_room(team))
        pith_flush_vertices(team, buffer, length, list);
}

/* Counts what each uncoloured vertex waits for, and lists those that wait for nothing. */
PITH_TEAM(pith_count_waits, team, (VALUE, pith_coloring, coloring), (IN, int64_t, out_offsets),
          (IN, int32_t, out_columns), (IN, int64_t, in_offsets), (IN, int32_t, in_columns),
          (IN, int32_t, colors), (OUT, int64_t, waits), (INOUT, int32_t, counters), (OUT, int32_t, list))
{
    const pith_index share = (coloring.vertices + pith_league_size(team) - 1) / pith_league_size(team);
    const pith_index first = share * pith_league_rank(team),
                     end = pith_min(first + share, (pith_index)coloring.vertices);
    int32_t *length = counters + coloring.round % PITH_LIST_COUNTERS;
    pith_vertex_buffer buffer = {0};
    for (pith_index vertex = first; vertex < end; ++vertex) {
        const uint32_t priority = pith_priority(coloring, (int32_t)vertex);
        int64_t earlier = 0;
        for (int side = 0; side < coloring.sides && colors[vertex] == PITH_UNCOLORED; ++side) {
            const int64_t *offsets = side ? in_offsets : out_offsets;
            const int32_t *columns = side ? in_columns : out_columns;
            PITH_TEAM_FOR(team, k, offsets[vertex], offsets[vertex + 1])
                earlier += pith_priority(coloring, columns[k]) < priority &&
                           (!coloring.scrambled || colors[columns[k]] == PITH_UNCOLORED);
        }
        PITH_TEAM_JOIN(team, SUM, int64_t, earlier);
        PITH_TEAM_SINGLE(team) {
            waits[vertex] = earlier;
            if (earlier == 0 && colors[vertex] == PITH_UNCOLORED)
                pith_push_vertex(team, (int32_t)vertex, &buffer, length, list);
        }
    }
    pith_flush_vertices(team, &buffer, length, list);
}

/* No two listed vertices are neighbours, so the colours that a team reads do not change during the round. */
PITH_TEAM(pith_color_round, team, (VALUE, pith_coloring, coloring), (IN, int64_t, out_offsets),
          (IN, int32_t, out_columns), (IN, int64_t, in_offsets), (IN, int32_t, in_columns),
          (INOUT, int32_t, colors), (INOUT, int64_t, waits), (INOUT, int32_t, counters), (IN, int32_t, list),
          (OUT, int32_t, next_list))
{
    const pith_index listed = counters[coloring.round % PITH_LIST_COUNTERS];
    const pith_index share = (listed + pith_league_size(team) - 1) / pith_league_size(team);
    const pith_index first = share * pith_league_rank(team);
    int32_t *next_length = counters + (coloring.round + 1) % PITH_LIST_COUNTERS;
    pith_vertex_buffer buffer = {0};
    for (pith_index at = first; at < pith_min(first + share, listed); ++at) {
        const int32_t vertex = list[at];
        /* Each pass tries 64 colours. The first also tells the uncoloured neighbours, which all come later.
         */
        int32_t lowest = -64;
        uint64_t taken;
        do {
            lowest += 64;
            taken = 0;
            for (int side = 0; side < coloring.sides; ++side) {
                const int64_t *offsets = side ? in_offsets : out_offsets;
                const int32_t *columns = side ? in_columns : out_columns;
                PITH_TEAM_FOR(team, k, offsets[vertex], offsets[vertex + 1]) {
                    const int32_t neighbor = columns[k];
                    if (neighbor == vertex)
                        continue;
                    const int32_t color = colors[neighbor];
                    if (color >= lowest && color - lowest < 64)
                        taken |= (uint64_t)1 << (color - lowest);
                    else if (color == PITH_UNCOLORED && lowest == 0 &&
                             pith_atomic_add(waits + neighbor, (int64_t)-1) == 1)
                        pith_push_vertex(team, neighbor, &buffer, next_length, next_list);
                }
            }
            PITH_TEAM_JOIN(team, BIT_OR, uint64_t, taken);
        } while (taken == UINT64_MAX);
        PITH_TEAM_SINGLE(team)
            colors[vertex] = lowest + pith_popcount64(taken & ~(taken + 1));
    }
    pith_flush_vertices(team, &buffer, next_length, next_list);
    if (pith_league_rank(team) == 0 && pith_team_rank(team) == 0) {
        counters[(coloring.round + 2) % PITH_LIST_COUNTERS] = 0;
        counters[PITH_COLORED_COUNTER] += (int32_t)listed;
    }
}

PITH_REDUCE(pith_find_top_color, vertex, (MAX, int32_t, top), (IN, int32_t, colors))
{
    *top = pith_max(*top, colors[vertex]);
}

PITH_REDUCE(pith_find_conflicts, k, (SUM, pith_index, conflicts), (IN, int32_t, rows), (IN, int32_t, columns),
            (IN, int32_t, colors))
{
    *conflicts += rows[k] != columns[k] && colors[rows[k]] == colors[columns[k]];
}

#endif
