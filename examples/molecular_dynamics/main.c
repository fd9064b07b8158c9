/* A Lennard-Jones crystal melts. The result has the same bits on every run and on every device.
 *
 *     molecular_dynamics [unit cells along a side, of four atoms each] [steps] */
#include "../run.h"
#include "kernels.h"

#include <inttypes.h>
#include <limits.h>

typedef struct {
    pith_queue *queue;
    pith_policy atoms;
    matter_views m;
    pith_view *potential, *kinetic; /* one element each, so that no step waits */
} simulation;

static pith_view *array(pith_device *device, const char *label, pith_type type, pith_index count)
{
    pith_view *view;
    check(pith_view_create(device, label, type, PITH_SHAPE(count), &view));
    return view;
}

static simulation create_simulation(pith_device *device, pith_index atoms, double length)
{
    const cube box = {length, (int)(length / CUTOFF)};
    const pith_index cells = (pith_index)box.cells * box.cells * box.cells;
    return (simulation){.queue = pith_device_queue(device),
                        .atoms = pith_range(0, atoms),
                        .m = {.box = box,
                              .position = array(device, "position", PITH_TYPE(vec3), atoms),
                              .velocity = array(device, "velocity", PITH_TYPE(vec3), atoms),
                              .force = array(device, "force", PITH_TYPE(vec3), atoms),
                              .cell = array(device, "cell", PITH_I32, atoms),
                              .atom = array(device, "atom", PITH_I32, atoms),
                              .sorted = array(device, "sorted", PITH_TYPE(vec3), atoms),
                              .population = array(device, "population", PITH_I32, cells),
                              .first = array(device, "first", PITH_I32, cells + 1)},
                        .potential = array(device, "potential", PITH_F64, 1),
                        .kinetic = array(device, "kinetic", PITH_F64, 1)};
}

static void release_simulation(const simulation *s)
{
    pith_view *const views[] = {s->m.position, s->m.velocity,   s->m.force, s->m.cell,    s->m.atom,
                                s->m.sorted,   s->m.population, s->m.first, s->potential, s->kinetic};
    for (size_t k = 0; k < sizeof views / sizeof(pith_view *); ++k)
        pith_view_release(views[k]);
}

static void step(const simulation *s, double dt)
{
    check(kick_and_drift(s->queue, s->atoms, dt, s->m));

    check(pith_fill(s->queue, s->m.population, PITH_I32, &(int){0}));
    check(assign_cells(s->queue, s->atoms, s->m));
    check(pith_prefix_sum_exclusive(s->queue, s->m.first, s->m.population));
    check(pith_sort_by_key(s->queue, s->m.cell, s->m.atom));
    check(gather_positions(s->queue, s->atoms, s->m));

    check(find_forces_into(s->queue, s->atoms, s->potential, s->m));
    check(kick_into(s->queue, s->atoms, s->kinetic, dt, s->m));
}

static double total_energy(const simulation *s)
{
    double potential, kinetic;
    check(pith_view_read(s->potential, PITH_F64, 1, &potential));
    check(pith_view_read(s->kinetic, PITH_F64, 1, &kinetic));
    return potential + kinetic;
}

typedef struct {
    double first_energy, last_energy, force_error, seconds;
    uint64_t state;
} outcome;

static outcome melt(pith_device *device, pith_index side, pith_index steps)
{
    const double density = 0.8442, temperature = 1.44, dt = 0.005, spacing = cbrt(4 / density);
    const pith_index atoms = 4 * side * side * side;
    const simulation s = create_simulation(device, atoms, spacing * (double)side);
    outcome found;

    /* A step of no length finds the first forces, and has a GPU compile the kernels before the timing. */
    check(place_atoms(s.queue, s.atoms, side, spacing, temperature, s.m));
    step(&s, 0);
    found.first_energy = total_energy(&s) / (double)atoms;

    const double start = time_when_done(s.queue);
    for (pith_index t = 0; t < steps; ++t)
        step(&s, dt);
    found.seconds = time_when_done(s.queue) - start;
    found.last_energy = total_energy(&s) / (double)atoms;

    /* All the atoms of a small system, and a few of a large one. */
    const pith_policy sample = pith_range(0, pith_min(atoms, 1 + 10000000 / atoms));
    check(compare_forces(s.queue, sample, &found.force_error, atoms, s.m));
    check(fingerprint(s.queue, s.atoms, &found.state, s.m));
    release_simulation(&s);
    return found;
}

int main(int argc, char **argv)
{
    const pith_index side = argument(argc, argv, 1, 5, 6), steps = argument(argc, argv, 2, 1, 30);
    const pith_index atoms = 4 * side * side * side;
    if (atoms > INT_MAX) {
        fprintf(stderr, "%ld atoms are too many to number with an int\n", atoms);
        return EXIT_FAILURE;
    }
    pith_device *device;
    check(pith_device_open(NULL, &device));
    const outcome found = melt(device, side, steps);
    pith_device_close(device);

    printf("%ld atoms, %ld steps: %.3g million atom steps a second\n", atoms, steps,
           (double)(atoms * steps) / found.seconds / 1e6);
    printf("the energy of an atom went from %.15f to %.15f\n", found.first_energy, found.last_energy);
    printf("the positions and velocities have the fingerprint %016" PRIx64 "\n", found.state);
    printf("the forces are within %.1e of those from all pairs\n", found.force_error);
    bool right = fabs(found.last_energy / found.first_energy - 1) < 1e-3 && found.force_error < 1e-9;

    if (argc == 1) {
        const bool same = melt(pith_host(), side, steps).state == found.state;
        printf("a second run, on the host, ends with %s\n", same ? "the same bits" : "other bits");
        right &= same;
    }
    return right ? EXIT_SUCCESS : EXIT_FAILURE;
}
