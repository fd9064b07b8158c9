/* Pith starts no more threads than it has cores for. This tells it of sixteen, so that tests cut their work
 * into many shares on any machine. The program is linked with --wrap=sched_getaffinity. */
#include <sched.h>

int real_affinity(pid_t thread, size_t bytes, cpu_set_t *cpus) __asm__("__real_sched_getaffinity");
int wrapped_affinity(pid_t thread, size_t bytes, cpu_set_t *cpus) __asm__("__wrap_sched_getaffinity");

int wrapped_affinity(pid_t thread, size_t bytes, cpu_set_t *cpus)
{
    const int result = real_affinity(thread, bytes, cpus);
    for (size_t cpu = 0; cpu < 16; ++cpu)
        CPU_SET(cpu, cpus);
    return result;
}
