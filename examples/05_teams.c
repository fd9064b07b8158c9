/* Teams: scratch, a barrier, nested reductions, and vector lanes. */
#include "05_teams.h"
#include "check.h"

int main(void)
{
    enum { ROWS = 30, COLS = 101 };
    float values[ROWS][COLS], norm;
    for (int i = 0; i < ROWS; ++i)
        for (int j = 0; j < COLS; ++j)
            values[i][j] = (float)(i * j);

    pith_device *device;
    pith_view *a;
    check(pith_device_open(NULL, &device));
    check(pith_view_create(device, "a", PITH_F32, PITH_SHAPE(ROWS, COLS), &a));
    check(pith_view_write(a, PITH_F32, (pith_index)ROWS * COLS, values));
    pith_queue *queue = pith_device_queue(device);

    /* The last argument is the length of the scratch. */
    check(center_and_flip(queue, pith_league(ROWS, PITH_AUTO), COLS, a, COLS));

    /* How many teams cover the rows depends on how many members this device gives each. */
    int members, lanes;
    check(pith_league_shape(device, pith_vectorized(pith_league(0, 4), PITH_AUTO), &members, &lanes));
    check(infinity_norm(queue, pith_vectorized(pith_league((ROWS + members - 1) / members, members), lanes),
                        &norm, a));

    check(pith_view_read(a, PITH_F32, (pith_index)ROWS * COLS, values));
    printf("a[1][0] = %g and the norm is %g, by teams of %d x %d\n", values[1][0], norm, members, lanes);
    pith_view_release(a);
    pith_device_close(device);
    return values[1][0] == 50 && norm == (ROWS - 1) * 50 * 51 ? EXIT_SUCCESS : EXIT_FAILURE;
}
