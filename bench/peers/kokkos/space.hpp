/* The execution space that this module is built for, and views of a task's arrays. */
#ifndef BENCH_PEERS_KOKKOS_SPACE_HPP
#define BENCH_PEERS_KOKKOS_SPACE_HPP

#include "peer.h"

#include <Kokkos_Core.hpp>

using Space = Kokkos::PEER_SPACE;
using Range = Kokkos::RangePolicy<Space>;
using LongRange = Kokkos::RangePolicy<Space, Kokkos::IndexType<int64_t>>;
using League = Kokkos::TeamPolicy<Space>;
using Team = League::member_type;
using Unmanaged = Kokkos::MemoryTraits<Kokkos::Unmanaged>;

template <class T> using Vector = Kokkos::View<T *, Space, Unmanaged>;
template <class T> using Scratch = Kokkos::View<T *, Space::scratch_memory_space, Unmanaged>;

constexpr bool on_host = Kokkos::SpaceAccessibility<Space, Kokkos::HostSpace>::accessible;

template <class T> Vector<T> vector_of(const task *t, const char *name, int64_t length)
{
    return Vector<T>(static_cast<T *>(task_array(t, name)), length);
}

/* A result that the host waits for. */
template <class T> T &result_of(const task *t, const char *name)
{
    return *static_cast<T *>(task_array(t, name));
}

#endif
