/* What Pith reads of the machine, from copies of /proc and /sys as other systems have them. */
#include "command/shell.h"
#include "runtime/core/cgroup.h"
#include "runtime/core/machine.h"

#include <limits.h>
#include <unistd.h>

static void put(const char *path, const char *text)
{
    shell(0, "mkdir -p \"$(dirname %s)\" && printf -- '%s\\n' >%s", path, text, path);
}

static void assert_limits(pith_index bytes, pith_index unused_bytes, int cores, int64_t throttled)
{
    const pith_memory_limit memory = pith_cgroup_memory(".");
    const pith_cpu_quota quota = pith_cgroup_cpu(".");
    assert_int_equal(memory.bytes, bytes);
    assert_int_equal(memory.unused_bytes, unused_bytes);
    assert_int_equal(quota.cores, cores);
    assert_int_equal(quota.throttled, throttled);
}

static void no_group_sets_no_limit(void **state)
{
    (void)state;
    assert_limits(PITH_INDEX_MAX, PITH_INDEX_MAX, INT_MAX, 0);
    put("proc/self/cgroup", "0::/");
    put("sys/fs/cgroup/memory.max", "max");
    put("sys/fs/cgroup/cpu.max", "max 100000");
    assert_limits(PITH_INDEX_MAX, PITH_INDEX_MAX, INT_MAX, 0);
}

/* The job has the least memory, and its partition the least that is unused. */
static void nested_groups_as_slurm_makes_them(void **state)
{
    (void)state;
    put("proc/self/cgroup", "0::/slurm/job_7/step_0");
    put("sys/fs/cgroup/slurm/job_7/step_0/memory.max", "max");
    put("sys/fs/cgroup/slurm/job_7/memory.max", "4000");
    put("sys/fs/cgroup/slurm/job_7/memory.stat", "anon_thp 1\\nanon 1000\\nfile 2500");
    put("sys/fs/cgroup/slurm/memory.max", "9000");
    put("sys/fs/cgroup/slurm/memory.stat", "anon 7000");
    put("sys/fs/cgroup/slurm/job_7/cpu.max", "260000 100000");
    put("sys/fs/cgroup/slurm/job_7/cpu.stat", "nr_throttled 2\\nthrottled_usec 5");
    put("sys/fs/cgroup/slurm/cpu.max", "800000 100000");
    assert_limits(4000, 2000, 3, 5000);
}

static void version_1_beside_an_empty_version_2(void **state)
{
    (void)state;
    put("proc/self/cgroup", "5:cpuset:/other\\n4:memory:/job\\n3:cpu,cpuacct:/job\\n0::/");
    put("sys/fs/cgroup/memory/memory.limit_in_bytes", "9223372036854771712");
    put("sys/fs/cgroup/memory/job/memory.limit_in_bytes", "5000");
    put("sys/fs/cgroup/memory/job/memory.stat", "rss 1\\ntotal_rss 1500\\ntotal_rss_huge 0");
    put("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "-1");
    put("sys/fs/cgroup/cpu,cpuacct/job/cpu.cfs_quota_us", "10000");
    put("sys/fs/cgroup/cpu,cpuacct/job/cpu.cfs_period_us", "50000");
    put("sys/fs/cgroup/cpu,cpuacct/job/cpu.stat", "throttled_time 12");
    assert_limits(5000, 3500, 1, 12);
}

static void a_container_that_sees_only_its_own_group(void **state)
{
    (void)state;
    put("proc/self/cgroup", "4:memory:/docker/0123");
    put("sys/fs/cgroup/memory/memory.limit_in_bytes", "6000");
    assert_limits(6000, 6000, INT_MAX, 0);
}

/* Four cores of two threads each, and a cache to every two cores. */
static void the_caches_that_threads_reach_are_summed(void **state)
{
    (void)state;
    shell(0, "for cpu in 0 1 2 3 4 5 6 7; do at=sys/devices/system/cpu/cpu$cpu/cache; first=$((cpu %% 4 / 2 "
             "* 2)); "
             "mkdir -p $at/index2 $at/index3; echo 1024K >$at/index2/size; echo 32768K >$at/index3/size; "
             "echo $first-$((first + 1)),$((first + 4))-$((first + 5)) >$at/index3/shared_cpu_list; done");
    cpu_set_t cpus;
    CPU_ZERO(&cpus);
    CPU_SET(1, &cpus);
    CPU_SET(4, &cpus);
    assert_int_equal(pith_host_cache_bytes(".", &cpus, 8), 32 << 20);
    CPU_SET(7, &cpus);
    assert_int_equal(pith_host_cache_bytes(".", &cpus, 8), 64 << 20);
    assert_int_equal(pith_host_cache_bytes(".", &cpus, 1), 32 << 20);
    assert_int_equal(pith_host_cache_bytes("nowhere", &cpus, 8), 0);
}

enum { LARGE_PAGE = 64 << 10 };

static int advised, misaligned;

long real_sysconf(int name) __asm__("__real_sysconf");
long wrapped_sysconf(int name) __asm__("__wrap_sysconf");
int wrapped_madvise(void *first, size_t bytes, int advice) __asm__("__wrap_madvise");

long wrapped_sysconf(int name)
{
    return name == _SC_PAGESIZE ? LARGE_PAGE : real_sysconf(name);
}

int wrapped_madvise(void *first, size_t bytes, int advice)
{
    (void)bytes, (void)advice;
    advised += 1;
    misaligned += (uintptr_t)first % LARGE_PAGE != 0;
    return 0;
}

static void pages_may_have_64_kib(void **state)
{
    (void)state;
    for (int k = 0; k < 4; ++k) {
        pith_view *view;
        assert_ok(pith_view_create(pith_host(), "large", PITH_U8, PITH_SHAPE((4 << 20) + 4096 * k), &view));
        test_keep(view);
    }
    test_release_kept();
    assert_int_equal(advised, 4);
    assert_int_equal(misaligned, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        shell_test(no_group_sets_no_limit),
        shell_test(nested_groups_as_slurm_makes_them),
        shell_test(version_1_beside_an_empty_version_2),
        shell_test(a_container_that_sees_only_its_own_group),
        shell_test(the_caches_that_threads_reach_are_summed),
        cmocka_unit_test(pages_may_have_64_kib),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
