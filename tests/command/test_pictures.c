/* pith run --png */
#include "harness/picture.h"
#include "shell.h"

#include <png.h>

#define RUN "pith run --size small --repeat 1 --backend serial "

static rgb pixels[1 << 16];

static void read_picture(const char *path, pith_index width, pith_index height)
{
    png_image image = {.version = PNG_IMAGE_VERSION};
    assert_true(png_image_begin_read_from_file(&image, path));
    assert_int_equal(image.width, width);
    assert_int_equal(image.height, height);
    assert_int_equal(image.format, PNG_FORMAT_RGB);
    assert_true(png_image_finish_read(&image, NULL, pixels, 0, NULL));
}

static void draw(problem *p, pith_index width, pith_index height)
{
    solve(p);
    assert_done(require_picture(p));
    assert_done(save_picture(p, "a.png"));
    read_picture("a.png", width, height);
}

static void expect_output_image(const char *workload_name, const char *name, pith_index width,
                                pith_index height)
{
    problem p = small_problem(workload_name, "");
    shell(0, RUN "%s --png a.png", workload_name);
    assert_contains(shell_out, "PASS");
    shell(0, RUN "%s --png - >b.png && cmp a.png b.png", workload_name);
    draw(&p, width, height);
    assert_memory_equal(pixels, output_elements(&p, name), (size_t)(width * height) * sizeof(rgb));
    read_picture("b.png", width, height);
    problem_release(&p);
}

static void test_an_image_is_written_as_it_is(void **state)
{
    (void)state;
    expect_output_image("aobench", "image", 61, 37);
    expect_output_image("distort", "dst", 67, 45);
}

static void test_resize_shows_three_planes_or_the_first(void **state)
{
    (void)state;
    const double planes[] = {0x1234, 0xFFFF, 0x5600, 0, 0x78FF, 0x0100};
    problem p = small_problem("resize", "variant=nearest_u16 out_width=1 out_height=2");
    give_shaped(&p, "src", PITH_SHAPE(3, 2, 1), planes, 6);
    draw(&p, 1, 2);
    assert_memory_equal(pixels, "\x12\x56\x78\xFF\x00\x01", 6);
    problem_release(&p);

    p = small_problem("resize", "variant=nearest_u16 out_width=2 out_height=1");
    give_shaped(&p, "src", PITH_SHAPE(2, 1, 2), planes, 4);
    draw(&p, 2, 1);
    assert_memory_equal(pixels, "\x12\x12\x12\xFF\xFF\xFF", 6);
    problem_release(&p);
}

static void test_ising_shows_the_whole_lattice(void **state)
{
    (void)state;
    problem p = small_problem("ising", "");
    draw(&p, 54, 38);
    for (int i = 0; i < 38 * 54; i++) {
        double spin = output_at(&p, (i / 54 + i % 54) % 2 ? "white" : "black", i / 2);
        assert_memory_equal(&pixels[i], spin > 0 ? "\xFF\xFF\xFF" : "\0\0\0", 3);
    }
    problem_release(&p);
}

/* A red diagonal on blue wins both its crossings. */
static void test_depixel_shows_the_graph(void **state)
{
    (void)state;
    const char *expected = "R.BBB."
                           ".R.BB."
                           "B.R.B."
                           "BB.R.."
                           "BBB.R."
                           "......";
    problem p = small_problem("depixel", "");
    float(*image)[3] = give_zeros(&p, "image", PITH_SHAPE(3, 3, 3));
    for (int i = 0; i < 9; i++)
        image[i][i % 4 ? 2 : 0] = 1;
    draw(&p, 6, 6);
    for (int i = 0; expected[i]; i++) {
        const rgb colour = {expected[i] == 'R' ? 255 : 0, 0, expected[i] == 'B' ? 255 : 0};
        assert_memory_equal(&pixels[i], &colour, 3);
    }
    problem_release(&p);
}

static void test_a_refusal_or_failure_keeps_the_old_file(void **state)
{
    (void)state;
    shell(0, "echo old >a.png");
    assert_refused(RUN "cbsfil --png a.png", "cbsfil has no picture");
    assert_refused(RUN "aobench ising --png a.png", "--png needs one workload");
    assert_refused(RUN "ising --all-variants --png a.png", "one variant");
    assert_refused(RUN "ising --set rows=65536 --set cols=65536 --png a.png", "65536 x 65536 pixels");
    assert_refused(RUN "depixel --set width=500001 --png a.png", "at most 1000000 a side");
    assert_refused(RUN "ising --png a.png --json a.png", "--json and --png cannot both write");
    assert_refused(RUN "ising --png absent/a.png", "cannot write 'absent/a.png'");
    shell(1, "trap '' XFSZ; ulimit -f 2; " RUN "distort --set width=200 --png a.png");
    assert_contains(shell_err, "a.png: File too large");
    shell(0, "ls -A; cat a.png");
    assert_string_equal(shell_out, "a.png\nold\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        shell_test(test_an_image_is_written_as_it_is),
        shell_test(test_resize_shows_three_planes_or_the_first),
        shell_test(test_ising_shows_the_whole_lattice),
        shell_test(test_depixel_shows_the_graph),
        shell_test(test_a_refusal_or_failure_keeps_the_old_file),
    };
    return test_run_on_device(tests, COUNT(tests));
}
