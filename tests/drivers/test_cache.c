/* The kernel cache, on folders of the test's own. Root runs it again as an ordinary user. */
#include "apart.h"
#include "runtime/core/cache.h"

#include <fcntl.h>
#include <ftw.h>
#include <glob.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

enum { NOBODY = 65534, SMALL = 1000, LARGE = 100 << 10, MIB = 1 << 20, HOUR = 3600, CROWD = 8 };

/* Each test works in `root`, where the cache is "cache" and this user's part of it is `own`. */
static char root[64], own[64];

static int enter_folder(void **state)
{
    (void)state;
    snprintf(root, sizeof root, "/tmp/pith-cache-XXXXXX");
    snprintf(own, sizeof own, "cache/kernels-%u", geteuid());
    umask(0);
    return !mkdtemp(root) || chdir(root) || setenv("PITH_CACHE_DIR", "cache", true) ||
           unsetenv("PITH_CACHE_MAX_MIB");
}

static int remove_one(const char *path, const struct stat *facts, int kind, struct FTW *place)
{
    (void)facts, (void)kind, (void)place;
    return remove(path);
}

static int leave_folder(void **state)
{
    (void)state;
    return chdir("/") || nftw(root, remove_one, 8, FTW_DEPTH | FTW_PHYS);
}

#define cache_test(function) cmocka_unit_test_setup_teardown(function, enter_folder, leave_folder)

static pith_cache_slot slot_of(int kernel)
{
    char text[16];
    pith_cache_slot slot;
    snprintf(text, sizeof text, "%d", kernel);
    assert_ok(pith_cache_open((const char *[]){text, NULL}, &slot));
    return slot;
}

/* As a device does: returns whether it was a hit, which must have the right bytes, and stores on a miss. */
static bool use(int kernel, size_t size)
{
    static char bytes[2 * MIB];
    memset(bytes, kernel, size);
    pith_cache_slot slot = slot_of(kernel);
    pith_binary found = {0};
    const bool hit = pith_cache_load(&slot, &found);
    if (hit)
        assert_true(found.size == size && memcmp(found.bytes, bytes, size) == 0);
    else
        pith_cache_store(&slot, (pith_binary){bytes, size});
    pith_cache_close(&slot);
    free(found.bytes);
    return hit;
}

static bool cache_works(void)
{
    use(1, SMALL);
    return use(1, SMALL);
}

typedef struct {
    char text[128];
} path;

static path inside(const char *name)
{
    path made;
    snprintf(made.text, sizeof made.text, "%s/%s", own, name);
    return made;
}

static path entry(int kernel)
{
    char name[48];
    const pith_cache_slot slot = slot_of(kernel);
    pith_cache_close(&slot);
    snprintf(name, sizeof name, "%016lx%016lx.kernel", slot.key[0], slot.key[1]);
    return inside(name);
}

static bool exists(const char *name)
{
    struct stat facts;
    return lstat(name, &facts) == 0;
}

static struct stat facts_of(const char *name)
{
    struct stat facts;
    assert_false(lstat(name, &facts));
    return facts;
}

static void put(const char *name, off_t offset, const char *text)
{
    const int file = open(name, O_WRONLY | O_CREAT, 0600);
    assert_true(file >= 0 && pwrite(file, text, strlen(text), offset) > 0 && close(file) == 0);
}

static void age(const char *name, int hours)
{
    const struct timespec then = {time(NULL) - (time_t)hours * HOUR, 0};
    assert_false(utimensat(AT_FDCWD, name, (struct timespec[]){then, then}, AT_SYMLINK_NOFOLLOW));
}

static off_t bytes_of(const char *pattern)
{
    glob_t found = {0};
    off_t bytes = 0;
    glob(inside(pattern).text, 0, NULL, &found);
    for (size_t k = 0; k < found.gl_pathc; ++k)
        bytes += facts_of(found.gl_pathv[k]).st_size;
    globfree(&found);
    return bytes;
}

/* ---- Privacy and trust ---- */

static void it_is_private_whatever_the_umask(void **state)
{
    (void)state;
    assert_false(mkdir("cache", 0777));
    assert_true(cache_works());
    assert_int_equal(facts_of(own).st_mode & 0777, 0700);
    assert_int_equal(facts_of(entry(1).text).st_mode & 0777, 0600);
    assert_int_equal(facts_of(inside("ledger").text).st_mode & 0777, 0600);
}

static void assert_replaced(void)
{
    assert_false(use(1, SMALL));
    assert_true(use(1, SMALL));
}

static void a_damaged_entry_is_replaced(void **state)
{
    (void)state;
    assert_true(cache_works());
    const path name = entry(1);
    const off_t size = facts_of(name.text).st_size, lengths[] = {0, 7, 8, 9, size - 1, size + 1, 1L << 32};
    for (size_t k = 0; k < COUNT(lengths); ++k) {
        assert_false(truncate(name.text, lengths[k]));
        assert_replaced();
    }
    for (off_t at = 0; at < size; at += at < 16 ? 1 : 99) {
        unsigned char byte;
        const int file = open(name.text, O_RDWR);
        assert_int_equal(pread(file, &byte, 1, at), 1);
        byte ^= (unsigned char)(1 << at % 8);
        assert_true(pwrite(file, &byte, 1, at) == 1 && close(file) == 0);
        assert_replaced();
    }
    use(2, SMALL);
    assert_false(rename(entry(2).text, name.text));
    assert_replaced();
}

static void an_entry_that_others_could_write_is_replaced(void **state)
{
    (void)state;
    assert_true(cache_works());
    const path name = entry(1);
    assert_false(chmod(name.text, 0620));
    assert_replaced();
    assert_false(chmod(name.text, 0602));
    assert_replaced();
    if (geteuid() == 0) {
        assert_false(chown(name.text, NOBODY, NOBODY));
        assert_replaced();
    }
}

static void so_is_one_that_is_no_plain_file(void **state)
{
    (void)state;
    assert_true(cache_works());
    const path name = entry(1);
    assert_false(rename(name.text, "elsewhere") || symlink("../../elsewhere", name.text));
    const ino_t target = facts_of("elsewhere").st_ino;
    assert_replaced();
    assert_int_equal(facts_of("elsewhere").st_ino, target);
    assert_false(unlink(name.text) || mkfifo(name.text, 0600));
    assert_replaced();

    assert_false(unlink(name.text) || mkdir(name.text, 0700));
    assert_false(cache_works());
    assert_int_equal(bytes_of("*.partial"), 0);
}

static void a_folder_that_others_could_write_is_not_used(void **state)
{
    (void)state;
    assert_true(cache_works());
    for (mode_t others = 0020; others; others >>= 3) {
        assert_false(chmod(own, 0700 | others));
        assert_false(use(1, SMALL) || use(2, SMALL) || exists(entry(2).text));
    }
    assert_false(chmod(own, 0700) || rename(own, "cache/moved") || symlink("moved", own));
    assert_false(cache_works());
    assert_false(unlink(own) || rename("cache/moved", own));
    assert_true(use(1, SMALL));
    if (geteuid() == 0) {
        assert_false(chown(own, NOBODY, NOBODY));
        assert_false(cache_works());
    }
}

static void the_ledger_leads_nowhere_else(void **state)
{
    (void)state;
    assert_true(cache_works());
    const path ledger = inside("ledger");
    put("precious", 0, "text");
    assert_false(unlink(ledger.text) || symlink("../../precious", ledger.text));
    assert_false(use(2, SMALL));
    assert_int_equal(facts_of("precious").st_size, 4);
    assert_false(unlink(ledger.text) || mkfifo(ledger.text, 0600));
    assert_false(use(2, SMALL));
    assert_true(use(1, SMALL));
}

static void use_as_nobody(void *unused)
{
    (void)unused;
    assert_false(setuid(NOBODY));
    assert_replaced();
}

static void users_who_share_a_folder_share_nothing(void **state)
{
    (void)state;
    if (geteuid() != 0)
        skip();
    assert_false(chmod(".", 0755) || mkdir("cache", 0777));
    assert_true(cache_works());
    assert_int_equal(wait_for_child(start_child(use_as_nobody, NULL)), 0);
    assert_true(use(1, SMALL));

    /* Nor does root make folders in a user's home. */
    assert_false(unsetenv("PITH_CACHE_DIR") || unsetenv("XDG_CACHE_HOME") || setenv("HOME", root, true));
    assert_false(chown(".", NOBODY, NOBODY));
    assert_false(cache_works() || exists(".cache"));
}

/* ---- Places ---- */

static void the_environment_gives_the_place(void **state)
{
    (void)state;
    assert_false(mkdir("scratch", 0700) || symlink("scratch", "cache"));
    assert_true(cache_works());
    assert_false(setenv("PITH_CACHE_DIR", "", true) || setenv("XDG_CACHE_HOME", root, true));
    assert_true(cache_works() && exists("pith"));
    assert_false(setenv("XDG_CACHE_HOME", "relative", true) || setenv("HOME", root, true));
    assert_true(cache_works() && exists(".cache/pith") && !exists("relative"));
    assert_false(unsetenv("HOME"));
    assert_false(cache_works());
}

static void an_unusable_place_is_only_a_miss(void **state)
{
    (void)state;
    static char endless[2 * PATH_MAX];
    memset(endless, 'x', sizeof endless - 1);
    put("file", 0, "text");
    const char *const places[] = {"file", "file/below", endless};
    for (size_t k = 0; k < COUNT(places); ++k) {
        setenv("PITH_CACHE_DIR", places[k], true);
        assert_false(cache_works());
    }

    setenv("PITH_CACHE_DIR", "cache", true);
    assert_true(cache_works());
    assert_false(chmod(own, 0500));
    assert_true(use(1, SMALL));
    assert_false(use(2, SMALL));
    assert_int_equal(exists(entry(2).text), geteuid() == 0);
    assert_false(chmod(own, 0700));

    struct rlimit before;
    assert_false(getrlimit(RLIMIT_FSIZE, &before) ||
                 setrlimit(RLIMIT_FSIZE, &(struct rlimit){1, before.rlim_max}));
    use(3, SMALL);
    assert_false(setrlimit(RLIMIT_FSIZE, &before) || exists(entry(3).text));
}

/* ---- The limit ---- */

static void the_least_recently_used_go_first(void **state)
{
    (void)state;
    setenv("PITH_CACHE_MAX_MIB", "1", true);
    for (int k = 0; k < 9; ++k) {
        use(k, LARGE);
        age(entry(k).text, 20 - k);
    }
    assert_true(use(0, LARGE));
    use(9, LARGE);
    for (int k = 0; k < 10; ++k)
        assert_int_equal(exists(entry(k).text), k == 0 || k > 3);

    const struct timespec used = facts_of(entry(0).text).st_mtim;
    assert_true(use(0, LARGE));
    assert_int_equal(facts_of(entry(0).text).st_mtim.tv_nsec, used.tv_nsec); /* a recent hit writes nothing */
    assert_false(use(10, MIB + 1) || exists(entry(10).text));
    assert_true(use(9, LARGE));
}

static void only_its_own_files_go(void **state)
{
    (void)state;
    const char *const foreign[] = {
        "notes.kernel", "00112233445566778899aabbccddeeff", "00112233445566778899aabbccddeeff.kernel.old",
        "00112233445566778899aabbccddeeff00.partial", "../00112233445566778899aabbccddeeff.kernel"};
    const path link = inside("00112233445566778899aabbccddeeff.kernel");
    assert_true(cache_works());
    for (size_t k = 0; k < COUNT(foreign); ++k) {
        put(inside(foreign[k]).text, MIB, "text");
        age(inside(foreign[k]).text, 100);
    }
    assert_false(symlink(foreign[0], link.text));
    age(link.text, 100);
    setenv("PITH_CACHE_MAX_MIB", "1", true);
    for (int k = 2; k < 30; ++k)
        use(k, LARGE);
    assert_false(exists(entry(1).text));
    assert_true(use(29, LARGE) && exists(link.text));
    for (size_t k = 0; k < COUNT(foreign); ++k)
        assert_true(exists(inside(foreign[k]).text));
}

static void a_damaged_ledger_is_redone_and_dead_writers_files_go(void **state)
{
    (void)state;
    const path dead = inside("00112233445566778899aabbccddeeff.partial");
    const path alive = inside("ffeeddccbbaa99887766554433221100.partial");
    assert_true(cache_works());
    put(dead.text, 0, "half");
    age(dead.text, 2);
    put(alive.text, 0, "half");
    put(inside("ledger").text, 0, "no numbers at all");
    use(2, SMALL);
    assert_false(exists(dead.text));
    assert_true(exists(alive.text) && use(1, SMALL) && use(2, SMALL));
}

static void the_limit_is_a_number_and_zero_is_off(void **state)
{
    (void)state;
    pith_cache_slot slot;
    const char *const malformed[] = {"-1", "1G", "1.5", " 1", "99999999999999999999"};
    for (size_t k = 0; k < COUNT(malformed); ++k) {
        setenv("PITH_CACHE_MAX_MIB", malformed[k], true);
        assert_fails(PITH_ERROR_ARGUMENT, pith_cache_open((const char *[]){NULL}, &slot),
                     "PITH_CACHE_MAX_MIB");
    }
    setenv("PITH_CACHE_MAX_MIB", "0", true);
    assert_false(cache_works() || exists("cache"));
}

/* ---- Many processes ---- */

static void churn(void *first)
{
    for (int k = 0; k < 60; ++k)
        use((*(int *)first * 5 + k) % 40, LARGE);
}

static void a_crowd_keeps_the_limit(void **state)
{
    (void)state;
    pid_t crowd[CROWD];
    setenv("PITH_CACHE_MAX_MIB", "1", true);
    for (int k = 0; k < CROWD; ++k)
        crowd[k] = start_child(churn, &k);
    for (int k = 0; k < CROWD; ++k)
        assert_int_equal(wait_for_child(crowd[k]), 0);
    assert_in_range(bytes_of("*.kernel"), LARGE, MIB);
    assert_int_equal(bytes_of("*.partial"), 0);
}

static void expect_a_hit(void *unused)
{
    (void)unused;
    assert_true(use(1, SMALL));
}

/* The children inherit the descriptor that holds the claim, too. */
static void the_others_wait_for_the_one_that_compiles(void **state)
{
    (void)state;
    pid_t crowd[CROWD];
    char bytes[SMALL];
    pith_cache_slot slot = slot_of(1);
    assert_false(pith_cache_load(&slot, &(pith_binary){0}));
    for (int k = 0; k < CROWD; ++k)
        crowd[k] = start_child(expect_a_hit, NULL);
    assert_false(use(2, SMALL));
    usleep(50000);
    pith_cache_store(&slot, (pith_binary){memset(bytes, 1, SMALL), SMALL});
    pith_cache_close(&slot);
    for (int k = 0; k < CROWD; ++k)
        assert_int_equal(wait_for_child(crowd[k]), 0);
}

static const struct CMUnitTest tests[] = {
    cache_test(it_is_private_whatever_the_umask),
    cache_test(a_damaged_entry_is_replaced),
    cache_test(an_entry_that_others_could_write_is_replaced),
    cache_test(so_is_one_that_is_no_plain_file),
    cache_test(a_folder_that_others_could_write_is_not_used),
    cache_test(the_ledger_leads_nowhere_else),
    cache_test(users_who_share_a_folder_share_nothing),
    cache_test(the_environment_gives_the_place),
    cache_test(an_unusable_place_is_only_a_miss),
    cache_test(the_least_recently_used_go_first),
    cache_test(only_its_own_files_go),
    cache_test(a_damaged_ledger_is_redone_and_dead_writers_files_go),
    cache_test(the_limit_is_a_number_and_zero_is_off),
    cache_test(a_crowd_keeps_the_limit),
    cache_test(the_others_wait_for_the_one_that_compiles),
};

static void test_as_nobody(void *unused)
{
    (void)unused;
    assert_false(setgid(NOBODY) || setuid(NOBODY));
    assert_false(cmocka_run_group_tests_name("as an ordinary user", tests, NULL, NULL));
    fflush(NULL);
}

int main(void)
{
    const int failures = cmocka_run_group_tests(tests, NULL, NULL);
    return failures || (geteuid() == 0 && wait_for_child(start_child(test_as_nobody, NULL)));
}
