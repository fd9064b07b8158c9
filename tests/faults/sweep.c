#include "sweep.h"

#include "shortage.h"

#include <ctype.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>
#include <zlib.h>

enum { MAX_KEPT = 128, MAX_COMPLAINTS = 8 };

pith_device *device;
pith_queue *queue;

/* What a pass finds; it is shared with the processes that run passes. */
static struct findings {
    long failing; /* which allocation, from 1 */
    bool refused;
    unsigned long answer;
    long blocks, handles;
    int free_descriptor, complaints;
    char attempts[1 << 16]; /* the text of every one so far */
} * found;

static sweep_plan plan;
static int report; /* standard error, which a scenario may redirect */

static struct {
    const char *text;
    void *handle;
    pith_view *written[2];
    void *original[2]; /* what those views held */
    unsigned long before;
    bool repeated;
} attempt;

__attribute__((format(printf, 1, 2))) static void complain(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    dprintf(report, "with allocation %ld%s failing: ", found->failing, plan.lasting ? " and the rest" : "");
    vdprintf(report, format, arguments);
    dprintf(report, "\n    the latest message is \"%s\"\n", pith_error_message());
    va_end(arguments);
    found->complaints += 1;
}

void require(bool holds, const char *text)
{
    if (holds)
        return;
    complain("cannot go on after %s", text);
    _exit(EXIT_FAILURE);
}

/* ---- What a pass keeps and watches ---- */

static struct kept {
    void (*release)(void *);
    void *thing;
    size_t bytes; /* of watched host memory */
} kept[MAX_KEPT];
static int kept_count;

static void release_view(void *view)
{
    pith_view_release(view);
}

static void release_matrix(void *matrix)
{
    pith_matrix_release(matrix);
}

static void *keep(struct kept one)
{
    EXPECT(kept_count < MAX_KEPT);
    kept[kept_count++] = one;
    return one.thing;
}

void at_end(void (*release)(void *), void *handle)
{
    keep((struct kept){release, handle, 0});
}

void watch(const void *memory, size_t bytes)
{
    keep((struct kept){NULL, (void *)memory, bytes});
}

pith_view *keep_view(pith_view *view)
{
    return view ? keep((struct kept){release_view, view, 0}) : NULL;
}

pith_matrix *keep_matrix(pith_matrix *matrix)
{
    const pith_matrix_info *info = pith_matrix_describe(matrix);
    keep_view(pith_view_retain(info->offsets));
    keep_view(pith_view_retain(info->columns));
    keep_view(pith_view_retain(info->values));
    return keep((struct kept){release_matrix, matrix, 0});
}

static size_t bytes_of(const pith_view *view)
{
    return (size_t)(pith_view_describe(view)->count * pith_type_size(pith_view_describe(view)->type));
}

static void *contents(pith_view *view)
{
    void *values = malloc(bytes_of(view) + 1);
    MUST(pith_view_read(view, pith_view_describe(view)->type, pith_view_describe(view)->count, values));
    return values;
}

static unsigned long checksum_of_watched(void)
{
    unsigned long sum = 0;
    for (const struct kept *each = kept; each < kept + kept_count; ++each) {
        void *values = each->release == release_view ? contents(each->thing) : NULL;
        sum = values ? crc32_z(sum, values, bytes_of(each->thing)) : crc32_z(sum, each->thing, each->bytes);
        free(values);
    }
    return sum;
}

/* ---- Attempts ---- */

static void arm(void)
{
    if (attempt.handle) /* the call must not count on finding NULL there */
        memset(attempt.handle, 0xA5, sizeof(void *));
    shortage.requests = shortage.refusals = 0;
    shortage.armed = true;
}

void begin_attempt(const char *text, void *handle, pith_view *view, pith_view *other)
{
    const size_t used = strlen(found->attempts);
    if (found->failing == 0 && !strstr(found->attempts, text))
        snprintf(found->attempts + used, sizeof found->attempts - used, " %s", text);
    attempt.text = text;
    attempt.handle = handle;
    attempt.written[0] = view;
    attempt.written[1] = other;
    for (int k = 0; k < 2; ++k)
        attempt.original[k] = attempt.written[k] ? contents(attempt.written[k]) : NULL;
    attempt.before = checksum_of_watched();
    attempt.repeated = false;
    found->answer = 31 * found->answer + attempt.before;
    arm();
}

static void check_failure(pith_status status)
{
    const char *message = pith_error_message();
    if (status != PITH_ERROR_MEMORY || !strcasestr(message, "memory"))
        complain("%s gave %s, or does not blame memory", attempt.text, pith_status_name(status));
    if (attempt.handle && memcmp(attempt.handle, &(void *){NULL}, sizeof(void *)) != 0)
        complain("%s did not clear its handle", attempt.text);
    for (int k = 0; k < 2 && attempt.written[k]; ++k) {
        const pith_view_info *info = pith_view_describe(attempt.written[k]);
        MUST(pith_view_write(attempt.written[k], info->type, info->count, attempt.original[k]));
    }
    if (checksum_of_watched() != attempt.before)
        complain("%s failed, and changed a value", attempt.text);
}

bool must_repeat(pith_status status)
{
    shortage.armed = false;
    const bool refused = plan.any ? plan.any(shortage.refusals > 0) : shortage.refusals > 0;
    found->refused |= refused;
    require(!plan.all_agree || plan.all_agree(status), "the ranks disagreed");
    require(!status || (refused && !attempt.repeated), attempt.text);
    if (status) {
        check_failure(status);
        attempt.repeated = true;
        arm();
    } else {
        free(attempt.original[0]);
        free(attempt.original[1]);
    }
    return status != PITH_OK;
}

bool shortage_has_struck(void)
{
    return found->refused || shortage.refusals > 0;
}

void end_without_memory(void)
{
    shortage.armed = false;
    if (shortage.requests > 0)
        complain("%s allocates, but has no status to fail with", attempt.text);
}

/* ---- Passes ---- */

static void *run_scenario(void *scenario)
{
    MUST(pith_queue_create(device, &queue));
    (*(void (**)(void))scenario)();
    found->answer = 31 * found->answer + checksum_of_watched();
    while (kept_count > 0)
        if (kept[--kept_count].release)
            kept[kept_count].release(kept[kept_count].thing);
    pith_queue_destroy(queue);
    return NULL;
}

static void run_in_thread(void (*scenario)(void))
{
    pthread_t thread;
    EXPECT(pthread_create(&thread, NULL, run_scenario, &scenario) == 0 && pthread_join(thread, NULL) == 0);
    found->blocks = shortage.blocks;
    found->handles = shortage.handles;
    close(found->free_descriptor = dup(STDERR_FILENO));
}

static void run_in_process(void (*scenario)(void))
{
    const pid_t child = fork();
    if (child == 0) {
        run_in_thread(scenario);
        _exit(EXIT_SUCCESS);
    }
    int ending = 0;
    if (waitpid(child, &ending, 0) != child || ending != 0)
        complain("the process ended with wait status %d", ending);
}

static void run_pass(void (*scenario)(void), long failing)
{
    found->failing = failing;
    found->refused = false;
    found->answer = 0;
    shortage.countdown = plan.spared ? 0 : failing;
    shortage.lasting = plan.lasting;
    (plan.in_processes ? run_in_process : run_in_thread)(scenario);
}

int sweep(void (*scenario)(void), sweep_plan wanted)
{
    if (!found) {
        found = mmap(NULL, sizeof *found, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
        report = dup(STDERR_FILENO);
    }
    plan = wanted;
    found->complaints = 0;
    run_pass(scenario, 0);
    const unsigned long answer = found->answer;
    long blocks = found->blocks, handles = found->handles;
    const int free_descriptor = found->free_descriptor;
    bool going;
    do {
        run_pass(scenario, found->failing + 1);
        if (found->answer != answer)
            complain("the answer differs");
        if (found->blocks > blocks || found->handles != handles || found->free_descriptor > free_descriptor)
            complain("%ld blocks, %ld handles and %d descriptors leaked", found->blocks - blocks,
                     found->handles - handles, found->free_descriptor - free_descriptor);
        if (!plan.in_processes) {
            blocks = found->blocks;
            handles = found->handles;
        }
        going = found->refused && found->complaints < MAX_COMPLAINTS;
    } while (plan.any ? !plan.any(!going) : going);
    if (found->failing == 1 && !plan.any)
        complain("the scenario allocates nothing");
    if (!plan.spared)
        printf("%ld allocations failed in turn\n", found->failing - 1);
    return found->complaints;
}

/* ---- The whole API ---- */

static bool is_in_name(char c)
{
    return isalnum((unsigned char)c) || c == '_';
}

int count_unreached(const char *header)
{
    FILE *file = fopen(header, "r");
    char *text = NULL;
    EXPECT(file && getdelim(&text, &(size_t){0}, '\0', file) > 0);
    fclose(file);
    int count = 0;
    for (char *next = text; (next = strstr(next, "\nPITH_API "));) {
        char *name = next = strchr(next, '('), call[128];
        while (is_in_name(name[-1]))
            --name;
        snprintf(call, sizeof call, "%.*s(", (int)(next - name), name);
        if (!strstr(found->attempts, call)) {
            fprintf(stderr, "%s: no scenario of tests/faults attempts %s)\n", header, call);
            count += 1;
        }
    }
    free(text);
    return count;
}
