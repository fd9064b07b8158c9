/* Standard input, compressed files and archives, wherever a command reads or writes a file. */
#include "shell.h"

#include <stdio.h>
#include <string.h>

#define RUN "pith run --size small --repeat 1 "

static const char *const compressors[][2] = {{"gzip", "gz"}, {"xz", "xz"}, {"bzip2", "bz2"}, {"zstd", "zst"}};

/* As the SuiteSparse collection lays it out. The solution is (2, 3). */
static void make_system(void)
{
    shell(0, "mkdir m && cd m && banner='%%%%MatrixMarket matrix' && echo notes >m_notes.txt && "
             "printf '%%s\\n' \"$banner coordinate real general\" '2 2 2' '1 1 4' '2 2 8' >m.mtx && "
             "printf '%%s\\n' \"$banner array real general\" '2 1' 8 24 >m_b.mtx && "
             "printf '%%s\\n' \"$banner array real general\" '2 2' 1 2 3 5 >m_coord.mtx && "
             "echo attributes >._m.mtx");
}

static void assert_solves(const char *line)
{
    shell(0, "%s -o -", line);
    assert_string_equal(shell_out, "%%MatrixMarket matrix array real general\n2 1\n2\n3\n");
}

static void a_dash_is_standard_input(void **state)
{
    (void)state;
    make_system();
    shell(0, "cp m/m_coord.mtx ./-");
    assert_solves("cat m/m_b.mtx | pith solve m/m.mtx --rhs -");
    assert_solves(
        "echo title | cat - m/m.mtx >titled; exec <titled; read line; pith solve - --rhs m/m_b.mtx");

    shell(0, "echo one two three | " RUN "wordcount --input text=- --backend serial,check --json -");
    assert_int_equal(json_integer_value(json_at("results/1/outputs/count")), 3);
    shell(0, RUN "softmax --save d >/dev/null && cat d/in/x.npy | " RUN
                 "softmax --input x=- --all-variants --json r.json >/dev/null && cat r.json");
    assert_string_equal(text_at("results/1/verdict"), "PASS");
    shell(0, "cat r.json | pith compare r.json - --json -");
    assert_same(json_number_value(json_at("comparisons/0/geometric_mean")), 1);
    assert_refused(RUN "wordcount --input text=- </dev/null", "-: the file is empty");
    assert_refused("pith matrix info - </dev/null", "-: line 1: the file ends before its banner");
}

static void compressed_files_are_read_whatever_their_names(void **state)
{
    (void)state;
    make_system();
    shell(0, RUN "norm2 --json r.json");
    for (size_t k = 0; k < COUNT(compressors); k++) {
        shell(0,
              "z=%s; $z <m/m.mtx >A; $z <m/m_b.mtx >b; $z <r.json >r; head -2 m/m.mtx | $z >parts; "
              "tail -2 m/m.mtx | $z >>parts",
              compressors[k][0]);
        assert_solves("pith solve A --rhs b");
        assert_solves("cat parts | pith solve - --rhs b");
        shell(0, "pith compare r r.json --json -");
        assert_same(json_number_value(json_at("comparisons/0/geometric_mean")), 1);
    }
}

static void an_archive_gives_its_matrix_and_right_hand_side(void **state)
{
    (void)state;
    static const char *const packings[] = {
        "tar -czf packed m/m.mtx m/m_b.mtx m/m_coord.mtx m/m_notes.txt",
        "tar -czf packed m/m_notes.txt m/._m.mtx m/m_coord.mtx m/m_b.mtx m/m.mtx",
        "tar -cJf packed ./m",
        "tar -cjf packed --format=pax m",
        "tar -cf packed m",
        "zip -qr - m | cat >packed",
    };
    make_system();
    for (size_t k = 0; k < COUNT(packings); k++) {
        shell(0, "%s", packings[k]);
        assert_solves("pith solve packed --rhs packed");
        assert_solves("cat packed | pith solve - --rhs m/m_b.mtx");
    }
    assert_solves(
        "cd m; zip -q A.zip m_notes.txt m.mtx; tar -czf b.tgz m_b.mtx; pith solve A.zip --rhs b.tgz");

    assert_solves("n=$(printf 'gr\\303\\266b.mtx'); cp m/m.mtx $n; LC_ALL=C.UTF-8 zip -q u.zip $n; pith "
                  "solve u.zip --rhs m/m_b.mtx");

    assert_refused("tar -czf a m/m_coord.mtx m/m_notes.txt; pith matrix info a",
                   "the archive holds no matrix");
    assert_refused("tar -czf a m/m.mtx m/m_coord.mtx; pith solve a --rhs a", "the archive holds no vector");
    assert_refused("tar -C m -czf a m_coord.mtx m.mtx; pith matrix info a",
                   "holds both 'm_coord.mtx' and 'm.mtx'");
    assert_refused("sed -i 's/8$/x/' m/m.mtx; tar -czf a m; pith matrix info a", "a: line 4: 'x' is not");
}

/* More text than the reader's blocks hold, and far more than deflate could pack into a file of this size. */
static void a_large_matrix_streams_through(void **state)
{
    (void)state;
    shell(0, "mkdir m && { echo '%%%%MatrixMarket matrix coordinate real general'; echo 1 1 2000000; "
             "yes 1 1 2 | head -2000000; } >m/m.mtx && zstd <m/m.mtx >a && tar -c m | zstd >b");
    shell(0, "pith matrix info a --json -");
    assert_same(json_number_value(json_at("sum")), 4e6);
    shell(0, "pith matrix info b --json -");
    assert_same(json_number_value(json_at("sum")), 4e6);
}

static void flip_a_bit(const char *path, long offset_from_end)
{
    FILE *file = fopen(path, "r+b");
    assert_false(fseek(file, -offset_from_end, SEEK_END));
    const int byte = fgetc(file);
    assert_false(fseek(file, -1, SEEK_CUR));
    fputc(byte ^ 1, file);
    assert_false(fclose(file));
}

/* The checksums come last, here well after the matrix and the end of the archive. */
static void damage_is_found_wherever_it_is(void **state)
{
    (void)state;
    static const char *const contents[] = {"cat m/m.mtx", "tar -b 2000 -c m"};
    static const long checksum_from_end[] = {6, 10, 3, 2};
    make_system();
    for (size_t k = 0; k < COUNT(compressors); k++) {
        for (size_t c = 0; c < COUNT(contents); c++) {
            shell(0, "%s | %s >a && head -c -3 a >cut && head -c 40 a >stub", contents[c], compressors[k][0]);
            flip_a_bit("a", checksum_from_end[k]);
            assert_refused("pith matrix info a", "data is damaged");
            assert_refused("pith matrix info cut", "cut short");
            assert_refused("pith matrix info - <stub", "cut short");
        }
    }
    assert_refused("zip -q0 a.zip m/m.mtx; sed -i 's/^2 2 8/2 2 9/' a.zip; pith matrix info a.zip",
                   "damaged");
    assert_refused("tar -c m/m.mtx | head -c 570 | pith matrix info -", "cut short");
}

static void outputs_are_compressed_as_they_are_named(void **state)
{
    (void)state;
    static const char *const lines[] = {
        "pith matrix transpose poisson2d:100 -o",
        "pith matrix color poisson2d:9 -o",
        "pith solve poisson2d:9 -o",
        "pith matrix info poisson2d:9 --json",
        "pith list --json",
        "pith compare r.json r.json --json",
        "pith run distort --size small --repeat 1 --png",
    };
    shell(0, RUN "norm2 --json r.json");
    for (size_t k = 0; k < COUNT(compressors); k++) {
        const char *program = compressors[k][0];
        const char *suffix = compressors[k][1];
        for (size_t n = 0; n < COUNT(lines); n++)
            shell(0, "%s plain && %s out.%s && %s -d <out.%s >unpacked && cmp plain unpacked", lines[n],
                  lines[n], suffix, program, suffix);
        shell(0,
              "z=%s s=%s; " RUN "norm2 adam --json j.$s --csv c.$s >/dev/null && $z -t j.$s c.$s && "
              "test $($z -d <c.$s | wc -l) = 3 && $z -d <j.$s",
              program, suffix);
        assert_string_equal(text_at("results/1/workload"), "adam");
        shell(1, "s=%s; ln -s /dev/full full.$s; pith list --json full.$s", suffix);
        assert_contains(shell_err, "No space left on device");
    }
    shell(0, "pith list --json a.gz && od -An -j4 -N4 -tu4 a.gz | xargs >stamp && test $(cat stamp) = 0");
    shell(0, "pith list --json own.gz >own.gz && cmp a.gz own.gz");
}

static void a_trace_named_gz_is_gzipped(void **state)
{
    (void)state;
    shell(0, "PITH_TRACE=t.json.gz pith solve poisson2d:60 --precond jacobi >/dev/null && gzip -d t.json.gz");
    json_t *trace = json_load_file("t.json", 0, NULL);
    assert_true(json_array_size(trace) > 100);
    json_decref(trace);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        shell_test(a_dash_is_standard_input),
        shell_test(compressed_files_are_read_whatever_their_names),
        shell_test(an_archive_gives_its_matrix_and_right_hand_side),
        shell_test(a_large_matrix_streams_through),
        shell_test(damage_is_found_wherever_it_is),
        shell_test(outputs_are_compressed_as_they_are_named),
        shell_test(a_trace_named_gz_is_gzipped),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
