/* Prefix sums and sorting. On the host Kokkos::sort is std::sort on one thread, so BinSort stands in. */
#ifndef BENCH_PEERS_KOKKOS_ALGORITHMS_HPP
#define BENCH_PEERS_KOKKOS_ALGORITHMS_HPP

#include "space.hpp"

#include <Kokkos_Sort.hpp>

template <class T> const char *scan(task *t)
{
    const int n = task_whole(t, "n");
    const auto terms = vector_of<const T>(t, "terms", n);
    const auto sums = vector_of<T>(t, "sums", n);
    Kokkos::parallel_scan(
        Range(0, n), KOKKOS_LAMBDA(size_t i, T & total, bool last) {
            total += terms(i);
            if (last)
                sums(i) = total;
        });
    return nullptr;
}

template <class T, class... Values> void sort_in_bins(Vector<T> keys, Values... values)
{
    using Keys = Kokkos::View<T *, Space>;
    using Extremes = typename Kokkos::MinMax<T>::value_type;
    Extremes found;
    Kokkos::parallel_reduce(
        Range(0, keys.size()),
        KOKKOS_LAMBDA(size_t i, Extremes & e) {
            e.min_val = Kokkos::min(e.min_val, keys(i));
            e.max_val = Kokkos::max(e.max_val, keys(i));
        },
        Kokkos::MinMax<T>(found));
    if (found.min_val == found.max_val)
        return;
    const Kokkos::BinOp1D<Keys> bins(keys.size() / 2, found.min_val, found.max_val);
    Kokkos::BinSort<Keys, Kokkos::BinOp1D<Keys>> sorter(Space(), Keys(keys), bins, true);
    sorter.create_permute_vector(Space());
    sorter.sort(Space(), keys);
    (sorter.sort(Space(), values), ...);
}

template <class T> const char *sort(task *t)
{
    const auto keys = vector_of<T>(t, "keys", task_whole(t, "n"));
    if constexpr (on_host)
        sort_in_bins(keys);
    else
        Kokkos::sort(Space(), keys);
    return nullptr;
}

template <class T> const char *sort_pairs(task *t)
{
    const auto keys = vector_of<T>(t, "keys", task_whole(t, "n"));
    const auto values = vector_of<uint32_t>(t, "values", keys.size());
    if constexpr (on_host)
        sort_in_bins(keys, values);
    else
        Kokkos::Experimental::sort_by_key(Space(), keys, values);
    return nullptr;
}

#endif
