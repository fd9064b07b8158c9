/* A range of four dimensions and an array reducer: centring each colour of a batch of images. */
#include "16_channels.h"
#include "check.h"

int main(void)
{
    enum { IMAGES = 4, SIDE = 16, CHANNELS = 3, PIXELS = IMAGES * SIDE * SIDE, COUNT = PIXELS * CHANNELS };
    static float values[COUNT];
    for (int pixel = 0; pixel < PIXELS; ++pixel)
        for (int c = 0; c < CHANNELS; ++c)
            values[pixel * CHANNELS + c] = (float)(50 * c + pixel % SIDE);

    pith_device *device;
    pith_view *batch, *sums;
    check(pith_device_open(NULL, &device));
    pith_queue *queue = pith_device_queue(device);
    check(pith_view_create(device, "batch", PITH_F32, PITH_SHAPE(IMAGES, SIDE, SIDE, CHANNELS), &batch));
    check(pith_view_create(device, "sums", PITH_F64, PITH_SHAPE(CHANNELS), &sums));
    check(pith_view_write(batch, PITH_F32, COUNT, values));

    /* The first sums stay on the device for the next kernel; the second come to an array on the host. */
    const pith_policy all = pith_range_4d(0, IMAGES, 0, SIDE, 0, SIDE, 0, CHANNELS);
    double before[CHANNELS], after[CHANNELS];
    check(sum_channels_into(queue, all, CHANNELS, sums, batch));
    check(subtract_means(queue, all, PIXELS, sums, batch));
    check(sum_channels(queue, all, CHANNELS, after, batch));
    check(pith_view_read(sums, PITH_F64, CHANNELS, before));

    bool right = true;
    for (int c = 0; c < CHANNELS; ++c) {
        printf("the mean of channel %d went from %g to %g\n", c, before[c] / PIXELS, after[c] / PIXELS);
        right &= before[c] / PIXELS == 50 * c + (SIDE - 1) / 2.0 && after[c] == 0;
    }

    pith_view_release(batch);
    pith_view_release(sums);
    pith_device_close(device);
    return right ? EXIT_SUCCESS : EXIT_FAILURE;
}
