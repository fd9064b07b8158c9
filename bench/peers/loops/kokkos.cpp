/* The loops in Kokkos, on the execution space PEER_SPACE: ranges with their default tiles and schedules. */
#include "../kokkos/space.hpp"
#include "pith/kernel.h"

#include <exception>
#include <string>

/* The last index must vary fastest. A GPU gives the first dimension of a policy to neighbouring threads,
 * whatever the policy's order of iteration, so there the dimensions are reversed. */
constexpr Kokkos::Iterate order = on_host ? Kokkos::Iterate::Right : Kokkos::Iterate::Left;

template <int rank> static auto policy_of(const pith_policy &range)
{
    if constexpr (rank == 1) {
        return LongRange(range.begin[0], range.end[0]);
    } else {
        using Box =
            Kokkos::MDRangePolicy<Space, Kokkos::Rank<rank, order, order>, Kokkos::IndexType<int64_t>>;
        typename Box::point_type begin, end;
        for (int axis = 0; axis < rank; axis++) {
            begin[axis] = range.begin[on_host ? axis : rank - 1 - axis];
            end[axis] = range.end[on_host ? axis : rank - 1 - axis];
        }
        return Box(begin, end);
    }
}

template <class Work> static const char *failure_of(Work work)
{
    static std::string message;
    try {
        work();
        return nullptr;
    } catch (const std::exception &error) {
        message = error.what();
        return message.c_str();
    }
}

template <int rank, class Body> static const char *run_for(const pith_policy &range, const Body &body)
{
    return failure_of([&] { Kokkos::parallel_for(policy_of<rank>(range), body); });
}

using reducer_SUM = Kokkos::Sum<double>;
using reducer_MIN = Kokkos::Min<double>;
using reducer_MINLOC = Kokkos::MinLoc<double, pith_index>;

/* Kokkos has its own struct for a value and its place. */
KOKKOS_INLINE_FUNCTION double converted(double value)
{
    return value;
}

KOKKOS_INLINE_FUNCTION pith_loc_f64 converted(const reducer_MINLOC::value_type &least)
{
    return {least.val, least.loc};
}

KOKKOS_INLINE_FUNCTION reducer_MINLOC::value_type converted(const pith_loc_f64 &least)
{
    return {least.value, least.index};
}

template <class Reducer, class Body, class T>
static const char *run_reduce(const pith_policy &range, const Body &body, T *result)
{
    return failure_of([&] {
        typename Reducer::value_type total;
        Kokkos::parallel_reduce(policy_of<1>(range), body, Reducer(total));
        *result = converted(total);
    });
}

#define pith_atomic_add Kokkos::atomic_add

/* clang-format off */
#define INDICES_1 pith_index i0
#define INDICES_2 INDICES_1, pith_index i1
#define INDICES_3 INDICES_2, pith_index i2
#define INDICES_4 INDICES_3, pith_index i3
#define IN_ORDER_1 i0
#define IN_ORDER_2 on_host ? i0 : i1, on_host ? i1 : i0
#define IN_ORDER_3 on_host ? i0 : i2, i1, on_host ? i2 : i0
#define IN_ORDER_4 on_host ? i0 : i3, on_host ? i1 : i2, on_host ? i2 : i1, on_host ? i3 : i0

#define DEFINE_FOR(rank, name, seen, passed)
#define RUN_FOR(rank, name, passed) \
    return run_for<rank>(range, KOKKOS_LAMBDA(INDICES_##rank) { name##_body(IN_ORDER_##rank LIST passed); });

#define DEFINE_REDUCE(mode, type, name, seen, passed)
#define RUN_REDUCE(mode, type, name, passed)                                                                   \
    return run_reduce<reducer_##mode>(range, KOKKOS_LAMBDA(pith_index i0, reducer_##mode::value_type &total) { \
        type part = converted(total);                                                                          \
        name##_body(i0, &part LIST passed);                                                                    \
        total = converted(part);                                                                               \
    }, result);
/* clang-format on */

#define inline ANYWHERE inline
#include "../../loops/launches.h"
#undef inline

EACH_LOOP(DEFINE_REPEAT)

static const routine routines[] = {EACH_LOOP(LOOP_ROUTINE){}};

const peer bench_peer = {routines, start_kokkos, wait_for_space, Kokkos::finalize};
