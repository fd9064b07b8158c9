/* Runs five kernels on the GPU, or with an argument on the CPU, and succeeds if their answer is right. */
#include <Kokkos_Core.hpp>

constexpr int rows = 100, cols = 70, n = rows * cols;

template <class Space> double five_kernels()
{
    using League = Kokkos::TeamPolicy<Space>;
    const Kokkos::RangePolicy<Space> all(0, n);
    const Kokkos::View<double *, Space> x("x", n), y("y", n);
    Kokkos::parallel_for(
        all, KOKKOS_LAMBDA(int i) { x(i) = i % 7; });
    Kokkos::parallel_for(
        all, KOKKOS_LAMBDA(int i) { y(i) = sin(x(i)) * sin(x(i)) + cos(x(i)) * cos(x(i)); });
    Kokkos::parallel_for(
        all, KOKKOS_LAMBDA(int i) { y(i) += 2 * x(i); });
    Kokkos::parallel_for(
        League(rows, Kokkos::AUTO), KOKKOS_LAMBDA(const typename League::member_type &team) {
            const int row = team.league_rank() * cols;
            double sum;
            Kokkos::parallel_reduce(
                Kokkos::TeamThreadRange(team, cols), [&](int j, double &part) { part += y(row + j); }, sum);
            Kokkos::parallel_for(Kokkos::TeamThreadRange(team, cols),
                                 [&](int j) { y(row + j) -= sum / cols; });
        });
    double sum;
    Kokkos::parallel_reduce(
        all, KOKKOS_LAMBDA(int i, double &part) { part += x(i) * y(i); }, sum);
    return sum;
}

int main(int argc, char **argv)
{
    Kokkos::ScopeGuard guard(argc, argv);
    const double sum =
        argc > 1 ? five_kernels<Kokkos::DefaultHostExecutionSpace>() : five_kernels<Kokkos::Cuda>();
    return !(fabs(sum - 8 * n) < 1e-6);
}
