/* Atomics, a constant table and an assertion, on memory that the program already has. */
#include "06_atomics.h"
#include "check.h"

int main(void)
{
    char sentence[] = "a kernel is written once and runs on every device";
    const pith_index length = sizeof sentence - 1;

    pith_device *device;
    pith_view *wrapped, *text, *counts;
    check(pith_device_open(NULL, &device));
    check(pith_view_wrap(pith_host(), "text", PITH_U8, PITH_SHAPE(length), NULL, sentence, &wrapped));
    check(pith_view_mirror(wrapped, device, &text));
    check(pith_deep_copy(text, wrapped));
    check(pith_view_create(device, "counts", PITH_I32, PITH_SHAPE(5), &counts));

    check(count_vowels(pith_device_queue(device), pith_range(0, length), text, counts));

    int32_t found[5];
    check(pith_view_read(counts, PITH_I32, 5, found));
    printf("a %d, e %d, i %d, o %d, u %d\n", found[0], found[1], found[2], found[3], found[4]);

    pith_view_release(counts);
    pith_view_release(text);
    pith_view_release(wrapped);
    pith_device_close(device);
    return found[0] == 2 && found[1] == 8 && found[4] == 1 ? EXIT_SUCCESS : EXIT_FAILURE;
}
