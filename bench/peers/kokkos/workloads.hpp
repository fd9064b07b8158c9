/* The workloads, each in the pattern that its specification names. */
#ifndef BENCH_PEERS_KOKKOS_WORKLOADS_HPP
#define BENCH_PEERS_KOKKOS_WORKLOADS_HPP

#include "space.hpp"

#include "formulas.h"

/* A row to each member of a team, shared among its vector lanes: a warp on a GPU, a thread on a CPU. */
constexpr int rows_per_team = on_host ? 1 : 8;

inline League league_over_rows(int rows)
{
    return League((rows + rows_per_team - 1) / rows_per_team, rows_per_team, on_host ? 1 : 32);
}

inline const char *empty_launch(task *t)
{
    const int n = task_whole(t, "n");
    const auto mark = vector_of<int32_t>(t, "mark", 1);
    Kokkos::parallel_for(
        Range(0, n), KOKKOS_LAMBDA(int i) {
            if (i == n - 1)
                mark(0) = 1;
        });
    return nullptr;
}

inline const char *triad(task *t)
{
    const int64_t n = task_whole(t, "n");
    const double s = task_real(t, "scalar");
    const auto a = vector_of<double>(t, "a", n);
    const auto b = vector_of<const double>(t, "b", n);
    const auto c = vector_of<const double>(t, "c", n);
    Kokkos::parallel_for(
        LongRange(0, n), KOKKOS_LAMBDA(int64_t i) { a(i) = b(i) + s * c(i); });
    return nullptr;
}

inline const char *stream_dot(task *t)
{
    const int64_t n = task_whole(t, "n");
    const auto b = vector_of<const double>(t, "b", n);
    const auto c = vector_of<const double>(t, "c", n);
    Kokkos::parallel_reduce(
        LongRange(0, n), KOKKOS_LAMBDA(int64_t i, double &sum) { sum += b(i) * c(i); },
        result_of<double>(t, "sum"));
    return nullptr;
}

inline const char *norm2(task *t)
{
    const int n = task_whole(t, "n");
    const auto x = vector_of<const float>(t, "x", n);
    double squares;
    Kokkos::parallel_reduce(
        Range(0, n), KOKKOS_LAMBDA(size_t i, double &sum) { sum += double(x(i)) * x(i); }, squares);
    result_of<float>(t, "norm") = sqrt(squares);
    return nullptr;
}

/* A CPU keeps the exponentials in y. A GPU computes them twice, which costs less than writing y twice. */
inline const char *softmax(task *t)
{
    const int rows = task_whole(t, "rows");
    const int cols = task_whole(t, "cols");
    const auto x = vector_of<const float>(t, "x", rows * cols);
    const auto y = vector_of<float>(t, "y", rows * cols);
    Kokkos::parallel_for(
        league_over_rows(rows), KOKKOS_LAMBDA(const Team &team) {
            const int row = team.league_rank() * rows_per_team + team.team_rank();
            if (row >= rows)
                return;
            const float *in = &x(row * cols);
            float *out = &y(row * cols);
            const auto lanes = Kokkos::ThreadVectorRange(team, cols);
            float highest, total;
            Kokkos::parallel_reduce(
                lanes, [=](int j, float &most) { most = in[j] > most ? in[j] : most; },
                Kokkos::Max<float>(highest));
            Kokkos::parallel_reduce(
                lanes,
                [=](int j, float &sum) {
                    const float e = expf(in[j] - highest);
                    sum += on_host ? out[j] = e : e;
                },
                total);
            const float scale = 1 / total;
            Kokkos::parallel_for(lanes,
                                 [=](int j) { out[j] = (on_host ? out[j] : expf(in[j] - highest)) * scale; });
        });
    return nullptr;
}

/* An index takes a span of the text: one that a CPU vectorises, or that a GPU fetches in a single load. */
inline const char *wordcount(task *t)
{
    constexpr int span = on_host ? 4096 : 16;
    const int n = task_whole(t, "n");
    const auto text = vector_of<const uint8_t>(t, "text", n);
    int words = 0;
    Kokkos::parallel_reduce(
        Range(0, (n - 1) / span + 1),
        KOKKOS_LAMBDA(int k, int &count) {
            struct alignas(16) quad {
                uint32_t part[4];
            };
            const uint8_t *bytes = &text(k * span);
            const int length = Kokkos::min(+span, n - k * span);
            int starts = is_letter(bytes[0]) & !(k > 0 && is_letter(bytes[-1]));
            if (!on_host && length == span) {
                const quad q = *reinterpret_cast<const quad *>(bytes);
                for (int i = 1; i < 16; i++)
                    starts += is_letter(q.part[i / 4] >> i % 4 * 8) &
                              !is_letter(q.part[(i - 1) / 4] >> (i - 1) % 4 * 8);
            } else {
                for (int i = 1; i < length; i++)
                    starts += is_letter(bytes[i]) & !is_letter(bytes[i - 1]);
            }
            count += starts;
        },
        words);
    result_of<int64_t>(t, "count") = words;
    return nullptr;
}

/* A GPU sums each window in a register. A CPU adds one neighbour at a time to a tile, which vectorises. */
inline const char *stencil1d(task *t)
{
    constexpr int tile = 2048;
    const int n = task_whole(t, "n");
    const int radius = task_whole(t, "radius");
    const auto x = vector_of<const int32_t>(t, "x", n + radius);
    const auto y = vector_of<int32_t>(t, "y", n);
    League league((n + tile - 1) / tile, on_host ? 1 : 256);
    league.set_scratch_size(0, Kokkos::PerTeam(Scratch<int32_t>::shmem_size(tile + 2 * radius)));
    Kokkos::parallel_for(
        league, KOKKOS_LAMBDA(const Team &team) {
            const Scratch<int32_t> window(team.team_scratch(0), tile + 2 * radius);
            const int first = team.league_rank() * tile;
            const int count = Kokkos::min(+tile, n - first);
            const int padding = first ? 0 : radius;
            int32_t *out = &y(first);
            Kokkos::parallel_for(Kokkos::TeamVectorRange(team, padding), [&](int j) { window(j) = 0; });
            Kokkos::parallel_for(Kokkos::TeamVectorRange(team, padding, count + 2 * radius),
                                 [&](int j) { window(j) = x(first - radius + j); });
            team.team_barrier();
            const auto outputs = Kokkos::TeamVectorRange(team, count);
            if (on_host) {
                Kokkos::parallel_for(outputs, [&](int i) { out[i] = window(i); });
                for (int offset = 1; offset <= 2 * radius; offset++)
                    Kokkos::parallel_for(outputs, [&](int i) { out[i] += window(i + offset); });
            } else {
                Kokkos::parallel_for(outputs, [&](int i) {
                    int32_t sum = 0;
                    for (int offset = 0; offset <= 2 * radius; offset++)
                        sum += window(i + offset);
                    out[i] = sum;
                });
            }
        });
    return nullptr;
}

inline const char *michalewicz(task *t)
{
    const int n = task_whole(t, "n");
    const int dim = task_whole(t, "dim");
    const auto x = vector_of<const float>(t, "x", n * dim);
    Kokkos::parallel_reduce(
        Range(0, n),
        KOKKOS_LAMBDA(int i, float &least) {
            least = Kokkos::min(least, michalewicz_value(&x(i * dim), dim));
        },
        Kokkos::Min<float>(result_of<float>(t, "minimum")));
    return nullptr;
}

inline const char *projectile(task *t)
{
    const int64_t n = task_whole(t, "n");
    const auto launch = vector_of<const float>(t, "launch", 5 * n);
    const auto flight = vector_of<float>(t, "flight", 5 * n);
    Kokkos::parallel_for(
        Range(0, n), KOKKOS_LAMBDA(size_t i) { projectile_flight(&launch(5 * i), &flight(5 * i)); });
    return nullptr;
}

inline const char *haversine(task *t)
{
    const int64_t n = task_whole(t, "n");
    const auto pairs = vector_of<const double>(t, "pairs", 4 * n);
    const auto distance = vector_of<double>(t, "distance", n);
    Kokkos::parallel_for(
        Range(0, n), KOKKOS_LAMBDA(size_t i) { distance(i) = haversine_distance(&pairs(4 * i)); });
    return nullptr;
}

inline const char *damage(task *t)
{
    const int n = task_whole(t, "n");
    const int slots = task_whole(t, "slots");
    const int nodes = (n - 1) / slots + 1;
    const auto bonds = vector_of<const int32_t>(t, "bonds", n);
    const auto family = vector_of<const int32_t>(t, "family", nodes);
    const auto intact = vector_of<int32_t>(t, "intact", nodes);
    const auto share = vector_of<double>(t, "damage", nodes);
    Kokkos::parallel_for(
        league_over_rows(nodes), KOKKOS_LAMBDA(const Team &team) {
            const int node = team.league_rank() * rows_per_team + team.team_rank();
            if (node >= nodes)
                return;
            const int32_t *own = &bonds(node * slots);
            int count;
            Kokkos::parallel_reduce(
                Kokkos::ThreadVectorRange(team, Kokkos::min(slots, n - node * slots)),
                [=](int j, int &sum) { sum += own[j] != -1; }, count);
            Kokkos::single(Kokkos::PerThread(team), [&] {
                intact(node) = count;
                share(node) = 1 - double(count) / family(node);
            });
        });
    return nullptr;
}

inline const char *complex_f32(task *t)
{
    const int n = task_whole(t, "n");
    const uint64_t seed = task_whole(t, "seed");
    const auto passed = vector_of<uint8_t>(t, "passed", n);
    const auto witness = vector_of<float>(t, "witness", n);
    Kokkos::parallel_for(
        Range(0, n), KOKKOS_LAMBDA(size_t i) { complex_identities(seed, i, &passed(i), &witness(i)); });
    return nullptr;
}

inline const char *reverse(task *t)
{
    const int n = task_whole(t, "n");
    const auto data = vector_of<int32_t>(t, "data", n);
    League one_team(1, on_host ? 1 : 256);
    one_team.set_scratch_size(0, Kokkos::PerTeam(Scratch<int32_t>::shmem_size(n)));
    for (int64_t left = task_whole(t, "passes"); left > 0; left--)
        Kokkos::parallel_for(
            one_team, KOKKOS_LAMBDA(const Team &team) {
                const Scratch<int32_t> staged(team.team_scratch(0), n);
                Kokkos::parallel_for(Kokkos::TeamVectorRange(team, n), [&](int i) { staged(i) = data(i); });
                team.team_barrier();
                Kokkos::parallel_for(Kokkos::TeamVectorRange(team, n),
                                     [&](int i) { data(i) = staged(n - 1 - i); });
            });
    return nullptr;
}

#endif
