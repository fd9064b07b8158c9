/* The kernels of euler and of plasma's particles, one for one, with the workloads' own arithmetic. */
#ifndef BENCH_PEERS_KOKKOS_SIMULATIONS_HPP
#define BENCH_PEERS_KOKKOS_SIMULATIONS_HPP

#include "space.hpp"

#include <Kokkos_ScatterView.hpp>
#include <Kokkos_Sort.hpp>

#ifdef __CUDACC__
#define inline __host__ __device__ inline
#endif
#include "../../workloads/euler/scheme.h"
#include "../../workloads/plasma/particle.h"
#undef inline

template <class State> const char *make_state(task *t)
{
    t->state = new State(t);
    return nullptr;
}

template <class State> const char *run_state(task *t)
{
    static_cast<State *>(t->state)->run(t);
    return nullptr;
}

template <class State> void free_state(task *t)
{
    delete static_cast<State *>(t->state);
}

/* ---- euler ---- */

using Field = Kokkos::View<double ***, Kokkos::LayoutRight, Space, Kokkos::MemoryTraits<Kokkos::Restrict>>;

/* Calls a body of (row, column) from a policy whose first index is the fastest on a GPU. */
template <class Body> struct by_cell {
    Body body;
    template <class... Result> KOKKOS_INLINE_FUNCTION void operator()(int a, int b, Result &...result) const
    {
        body(on_host ? a : b, on_host ? b : a, result...);
    }
};

/* Counted from the first cell that is no ghost. A CPU takes whole rows, which vectorise. */
inline auto cells(int top, int bottom, int left, int right)
{
    constexpr auto order = on_host ? Kokkos::Iterate::Right : Kokkos::Iterate::Left;
    using Box = Kokkos::MDRangePolicy<Space, Kokkos::Rank<2, order, order>>;
    if (on_host)
        return Box({GHOSTS + top, GHOSTS + left}, {GHOSTS + bottom, GHOSTS + right}, {1, right - left});
    return Box({GHOSTS + left, GHOSTS + top}, {GHOSTS + right, GHOSTS + bottom}, {64, 4});
}

template <class Box, class Body> void for_cells(Box box, Body body)
{
    Kokkos::parallel_for(box, by_cell<Body>{body});
}

KOKKOS_INLINE_FUNCTION cell cell_at(const Field &field, int i, int j)
{
    return {{field(0, i, j), field(1, i, j), field(2, i, j), field(3, i, j)}};
}

KOKKOS_INLINE_FUNCTION void put_cell(const Field &field, int i, int j, cell given)
{
    for (int q = 0; q < EQUATIONS; q++)
        field(q, i, j) = given.of[q];
}

struct euler {
    const int nx, ny;
    const double width = 1.0 / nx;
    Field fields[7];
    Kokkos::View<double *, Space> clock{"clock", CLOCK};
    Kokkos::View<double, Space> fastest{"fastest"};

    explicit euler(task *t) : nx(task_whole(t, "nx")), ny(task_whole(t, "ny"))
    {
        for (Field &field : fields)
            field = Field("field", EQUATIONS, ny + 2 * GHOSTS, nx + 2 * GHOSTS);
    }

    template <int axis> static void reflect(decltype(cells(0, 1, 0, 1)) box, Field now, int wall)
    {
        for_cells(
            box, KOKKOS_LAMBDA(int i, int j) {
                for (int q = 0; q < EQUATIONS; q++)
                    now(q, i, j) = (q == axis ? -1 : 1) * (axis == ALONG_X ? now(q, i, 2 * wall - 1 - j)
                                                                           : now(q, 2 * wall - 1 - i, j));
            });
    }

    template <int dx, int dy> void find_slopes(Field w, Field slope) const
    {
        for_cells(
            cells(-dy, ny + dy, -dx, nx + dx), KOKKOS_LAMBDA(int i, int j) {
                for (int q = 0; q < EQUATIONS; q++)
                    slope(q, i, j) = limited_slope(w(q, i - dy, j - dx), w(q, i, j), w(q, i + dy, j + dx));
            });
    }

    template <int dx, int dy> void find_fluxes(Field w, Field slope, Field flux) const
    {
        for_cells(
            cells(0, ny + dy, 0, nx + dx), KOKKOS_LAMBDA(int i, int j) {
                cell left, right;
                for (int q = 0; q < EQUATIONS; q++) {
                    left.of[q] = w(q, i - dy, j - dx) + 0.5 * slope(q, i - dy, j - dx);
                    right.of[q] = w(q, i, j) - 0.5 * slope(q, i, j);
                }
                put_cell(flux, i, j, flux_between(left, right, dx ? ALONG_X : ALONG_Y));
            });
    }

    template <int stage> void take_stage() const
    {
        const Field now = fields[stage], next = fields[1 - stage], w = fields[2], fx = fields[5],
                    fy = fields[6];
        const auto times = clock;
        const double h = width;
        reflect<ALONG_Y>(cells(-GHOSTS, 0, 0, nx), now, GHOSTS);
        reflect<ALONG_Y>(cells(ny, ny + GHOSTS, 0, nx), now, GHOSTS + ny);
        reflect<ALONG_X>(cells(-GHOSTS, ny + GHOSTS, -GHOSTS, 0), now, GHOSTS);
        reflect<ALONG_X>(cells(-GHOSTS, ny + GHOSTS, nx, nx + GHOSTS), now, GHOSTS + nx);
        for_cells(
            cells(-GHOSTS, ny + GHOSTS, -GHOSTS, nx + GHOSTS),
            KOKKOS_LAMBDA(int i, int j) { put_cell(w, i, j, primitive_of(cell_at(now, i, j))); });
        find_slopes<1, 0>(w, fields[3]);
        find_slopes<0, 1>(w, fields[4]);
        find_fluxes<1, 0>(w, fields[3], fx);
        find_fluxes<0, 1>(w, fields[4], fy);
        for_cells(
            cells(0, ny, 0, nx), KOKKOS_LAMBDA(int i, int j) {
                for (int q = 0; q < EQUATIONS; q++) {
                    const double outflow = (fx(q, i, j + 1) - fx(q, i, j)) + (fy(q, i + 1, j) - fy(q, i, j));
                    const double advanced = now(q, i, j) - times(STEP) / h * outflow;
                    next(q, i, j) = stage == 0 ? advanced : 0.5 * (next(q, i, j) + advanced);
                }
            });
    }

    /* The host never waits for the step's length. */
    void run(task *t) const
    {
        const Field now = fields[0];
        const auto times = clock;
        const auto speed = fastest;
        const int problem = strcmp(t->variant, "sod") ? BLAST : SOD;
        const double h = width, height = double(ny) / nx, end = problem == SOD ? 0.2 : INFINITY;
        const auto greatest_speed = KOKKOS_LAMBDA(int i, int j, double &most)
        {
            most = greater(most, signal_speed(primitive_of(cell_at(now, i, j))));
        };
        Kokkos::deep_copy(Space(), times, 0);
        for_cells(
            cells(0, ny, 0, nx), KOKKOS_LAMBDA(int i, int j) {
                put_cell(now, i, j,
                         initial_cell(problem, (j - GHOSTS + 0.5) * h, (i - GHOSTS + 0.5) * h, height));
            });
        for (int64_t left = task_whole(t, "steps"); left > 0; left--) {
            Kokkos::parallel_reduce(cells(0, ny, 0, nx), by_cell<decltype(greatest_speed)>{greatest_speed},
                                    Kokkos::Max<double, Space>(speed));
            Kokkos::parallel_for(
                Range(0, 1), KOKKOS_LAMBDA(int) {
                    times(STEP) = step_for(h, speed(), times(TIME), end);
                    times(TIME) += times(STEP);
                });
            take_stage<0>();
            take_stage<1>();
        }
        const Field state(static_cast<double *>(task_array(t, "state")), EQUATIONS, ny, nx);
        for_cells(
            cells(0, ny, 0, nx),
            KOKKOS_LAMBDA(int i, int j) { put_cell(state, i - GHOSTS, j - GHOSTS, cell_at(now, i, j)); });
        Kokkos::deep_copy(Space(), vector_of<double>(t, "time", 1),
                          Kokkos::subview(times, Kokkos::make_pair(int(TIME), TIME + 1)));
    }
};

/* ---- plasma ---- */

/* It times a deposit by atomics and by ScatterView, on sorted electrons, and keeps the faster. */
struct plasma {
    using Reals = Kokkos::View<double *, Space>;
    using Keys = Kokkos::View<int *, Space>;

    const mesh m;
    const int nodes = m.nx * m.ny, count;
    Reals x{"x", size_t(count)}, y{"y", size_t(count)}, vx{"vx", size_t(count)}, vy{"vy", size_t(count)};
    Reals spare{"spare", size_t(count)}, field_x{"x", size_t(nodes)}, field_y{"y", size_t(nodes)}, density;
    Keys keys{"cells", size_t(count)};
    Kokkos::Experimental::ScatterView<double *, Reals::array_layout, Space> copies{density};
    bool uses_atomics = true;

    explicit plasma(task *t)
        : m{int(task_whole(t, "nx")), int(task_whole(t, "ny")), TURN / WAVE_NUMBER / task_real(t, "nx")},
          count(nodes * task_whole(t, "per_cell")),
          density(static_cast<double *>(task_array(t, "density")), nodes)
    {
        load();
        sort();
        double seconds[2];
        for (const bool way : {false, true, false, true}) {
            uses_atomics = way;
            Space().fence();
            const Kokkos::Timer timer;
            deposit();
            Space().fence();
            seconds[way] = timer.seconds();
        }
        uses_atomics = seconds[true] < seconds[false];
    }

    void load() const
    {
        Kokkos::parallel_for(
            Range(0, count), KOKKOS_CLASS_LAMBDA(int p) { put(p, initial_electron(m, p, count)); });
        Kokkos::parallel_for(
            Range(0, nodes), KOKKOS_CLASS_LAMBDA(int node) { field_x(node) = frozen_field(m, node % m.nx); });
    }

    KOKKOS_INLINE_FUNCTION void put(int p, electron e) const
    {
        x(p) = e.x;
        y(p) = e.y;
        vx(p) = e.vx;
        vy(p) = e.vy;
    }

    void sort()
    {
        Kokkos::parallel_for(
            Range(0, count), KOKKOS_CLASS_LAMBDA(int p) { keys(p) = int(y(p)) * m.nx + int(x(p)); });
        Kokkos::BinSort<Keys, Kokkos::BinOp1D<Keys>> sorter(Space(), keys, {nodes, 0, nodes}, false);
        sorter.create_permute_vector(Space());
        const auto order = sorter.get_permute_vector();
        for (Reals *each : {&x, &y, &vx, &vy}) {
            const Reals from = *each, to = spare;
            Kokkos::parallel_for(
                Range(0, count), KOKKOS_LAMBDA(int p) { to(p) = from(order(p)); });
            std::swap(*each, spare);
        }
    }

    void deposit()
    {
        const double weight = double(nodes) / count;
        Kokkos::deep_copy(Space(), density, 0);
        if (uses_atomics)
            return Kokkos::parallel_for(
                Range(0, count), KOKKOS_CLASS_LAMBDA(int p) {
                    const cloud c = cloud_at(m, x(p), y(p));
                    for (int k = 0; k < 4; k++)
                        Kokkos::atomic_add(&density(c.node[k]), weight * c.share[k]);
                });
        copies.reset_except(Space(), density);
        Kokkos::parallel_for(
            Range(0, count), KOKKOS_CLASS_LAMBDA(int p) {
                const cloud c = cloud_at(m, x(p), y(p));
                auto sums = copies.access();
                for (int k = 0; k < 4; k++)
                    sums(c.node[k]) += weight * c.share[k];
            });
        copies.contribute_into(Space(), density);
    }

    void run(task *t)
    {
        load();
        for (int step = 0; step < task_whole(t, "steps"); step++) {
            const double kick = step ? DT : DT / 2;
            if (step % STEPS_BETWEEN_SORTS == 0)
                sort();
            deposit();
            Kokkos::parallel_for(
                Range(0, count), KOKKOS_CLASS_LAMBDA(int p) {
                    put(p, pushed(m, {x(p), y(p), vx(p), vy(p)}, kick, field_x.data(), field_y.data()));
                });
        }
    }
};

#endif
