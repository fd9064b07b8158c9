/* Kokkos as a peer, on the execution space PEER_SPACE. */
#include "workloads.hpp"
#ifndef __FAST_MATH__
#include "algorithms.hpp"
#include "simulations.hpp"
#endif

namespace
{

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
    {"euler", nullptr, run_state<euler>, make_state<euler>, free_state<euler>},
    {"plasma", "particles", run_state<plasma>, make_state<plasma>, free_state<plasma>},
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

const peer bench_peer = {routines, start_kokkos, wait_for_space, Kokkos::finalize};
