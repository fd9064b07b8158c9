#include <pith/random.h>

/* Each walker has a stream of its own, and step k is draw k of it. */
PITH_FOR(walk, walker, (VALUE, uint64_t, seed), (VALUE, uint64_t, steps), (OUT, float, ends),
         (OUT, int32_t, names))
{
    float place = 0;
    for (uint64_t step = 0; step < steps; ++step)
        place += pith_random_normal_f32(seed, (uint64_t)walker, step);
    ends[walker] = place;
    names[walker] = (int32_t)walker;
}
