/* Kokkos as a peer, on the execution space PEER_SPACE. */
#include "workloads.hpp"
#ifndef __FAST_MATH__
#include "algorithms.hpp"
#endif

namespace
{

const char *start(peer_setup *setup)
{
    snprintf(setup->version, sizeof setup->version, "%d.%d.%02d", KOKKOS_VERSION_MAJOR, KOKKOS_VERSION_MINOR,
             KOKKOS_VERSION_PATCH);
    Kokkos::InitializationSettings settings;
    settings.set_disable_warnings(true).set_device_id(setup->gpu);
    Kokkos::initialize(on_host ? settings.set_num_threads(setup->threads) : settings);
    return nullptr;
}

const char *wait_for_space()
{
    Space().fence();
    return nullptr;
}

const routine routines[] = {
    {"stream", "triad", triad},
    {"stream", "dot", stream_dot},
    {"norm2", nullptr, norm2},
    {"softmax", "team", softmax},
    {"wordcount", nullptr, wordcount},
    {"stencil1d", nullptr, stencil1d},
    {"michalewicz", nullptr, michalewicz},
    {"projectile", nullptr, projectile},
    {"haversine", nullptr, haversine},
    {"damage", "reduce", damage},
    {"complex", "f32", complex_f32},
    {"reverse", nullptr, reverse},
#ifndef __FAST_MATH__
    {"empty-launch", nullptr, empty_launch},
    {"scan", "i32", scan<int32_t>},
    {"scan", "f64", scan<double>},
    {"sort", "u32", sort<uint32_t>},
    {"sort", "f64", sort<double>},
    {"sort-pairs", "u32", sort_pairs<uint32_t>},
#endif
    {},
};

} // namespace

const peer bench_peer = {routines, start, wait_for_space, Kokkos::finalize};
