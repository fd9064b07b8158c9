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

inline const char *start_kokkos(peer_setup *setup)
{
    snprintf(setup->version, sizeof setup->version, "%d.%d.%02d", KOKKOS_VERSION_MAJOR, KOKKOS_VERSION_MINOR,
             KOKKOS_VERSION_PATCH);
    Kokkos::InitializationSettings settings;
    settings.set_disable_warnings(true).set_device_id(setup->gpu);
    Kokkos::initialize(on_host ? settings.set_num_threads(setup->threads) : settings);
    return nullptr;
}

inline const char *wait_for_space()
{
    Space().fence();
    return nullptr;
}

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
