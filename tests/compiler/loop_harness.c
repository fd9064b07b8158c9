#include "loop_harness.h"

#include <inttypes.h>
#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { SKIPPED = 77, INSTRUCTION_SETS = 3, PATIENCE_SECONDS = 60 };

/* The whole of one array on the host, in row-major order. */
typedef struct contents {
    pith_index count;
    size_t bytes;
    char *before, *expected, *found;
} contents;

typedef struct trial {
    const loop_kernel *kernel;
    const loop_launch *launch;
    contents arrays[MOST_ARGUMENTS]; /* empty for one that lies in another's */
} trial;

static pith_device *devices[INSTRUCTION_SETS], *checker;
static int device_count;

static void require(pith_status status)
{
    if (status) {
        fprintf(stderr, "%s\n", pith_error_message());
        exit(status == PITH_ERROR_UNAVAILABLE && !checker ? SKIPPED : EXIT_FAILURE);
    }
}

/* ---- Launches that do not return ---- */

static char running[2048]; /* the device and the launch, as a message names them */

static void report_signal(int number)
{
    (void)!write(STDERR_FILENO, running, strlen(running));
    raise(number);
}

/* A sanitizer's own handlers stay, since they say more. */
static void catch_signals(void)
{
    static const int fatal[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGALRM};
    for (size_t k = 0; k < sizeof fatal / sizeof *fatal; ++k) {
        struct sigaction present;
        if (sigaction(fatal[k], NULL, &present) == 0 && present.sa_handler == SIG_DFL)
            sigaction(fatal[k],
                      &(struct sigaction){.sa_handler = report_signal, .sa_flags = (int)SA_RESETHAND}, NULL);
    }
}

/* ---- Devices ---- */

void open_devices(const char *name)
{
    static const pith_device_options narrower[] = {{.isa = "baseline", .threads = 3},
                                                   {.isa = "avx2", .threads = 2}};
    require(pith_device_open(name, &devices[device_count++]));
    const pith_device_info *widest = pith_device_describe(devices[0]);
    if (widest->host_memory && !getenv("PITH_ISA"))
        for (int k = 0; k < INSTRUCTION_SETS - 1 && strcmp(narrower[k].isa, widest->target) != 0; ++k)
            if (pith_device_open_with(name, &narrower[k], &devices[device_count]) == PITH_OK)
                ++device_count;

    /* So that a large launch is larger than the caches, and its stores are streamed. */
    for (int k = 0; widest->host_memory && k < device_count; ++k)
        ((pith_device_info *)pith_device_describe(devices[k]))->cache_bytes = 1 << 18;
    require(pith_device_open("check", &checker));
    catch_signals();
}

void close_devices(void)
{
    while (device_count)
        pith_device_close(devices[--device_count]);
    pith_device_close(checker);
}

/* ---- Scalars ---- */

typedef union scalar {
    uint64_t bits; /* a narrower integer is its first bytes, since Pith's hosts are little-endian */
    float f;
    double d;
} scalar;

static size_t size_of(char code)
{
    return strchr("bBx", code) ? 1 : strchr("hH", code) ? 2 : strchr("iIf", code) ? 4 : 8;
}

static uint64_t draw(uint64_t *state)
{
    uint64_t x = *state += 0x9e3779b97f4a7c15U;
    x = (x ^ x >> 31) * 0xd6e8feb86659fd93U;
    return x ^ x >> 32;
}

static scalar draw_scalar(uint64_t *state, const loop_array *array, int high, int sign)
{
    const char code = array->codes[0];
    static const double special[] = {0, -0.0, 0, -0.0, 0, -0.0, 1, -1, 1, 0.5, INFINITY, -INFINITY, NAN, NAN};
    const uint64_t x = draw(state), kind = x & 255;
    uint64_t integer = kind < 128 ? x >> 8 ^ x << 48 : (x >> 8) % 16;
    double real = (double)(int64_t)x * 0x1p-62;
    if (array->fill == SPECIAL && kind < 96)
        real = special[(x >> 8) % (sizeof special / sizeof *special)];
    if (array->fill == SPECIAL && real * sign < 0) /* so that a zero is often the least or the greatest */
        real = -real;
    if (array->fill == WHOLE || array->fill == HOLES) {
        const int64_t whole = array->low + (int64_t)((x >> 8) % (uint64_t)(high - array->low + 1));
        integer = array->fill == HOLES && kind < 64 ? (uint64_t)1 << 40 : (uint64_t)whole;
        real = whole == 0 && kind < 128 ? -0.0 : (double)whole;
    }
    return code == 'f' ? (scalar){.f = (float)real} : code == 'd' ? (scalar){.d = real} : (scalar){integer};
}

static bool is_nan(scalar x, char code)
{
    return code == 'f' ? isnan(x.f) : code == 'd' && isnan(x.d);
}

static void print_scalar(scalar x, char code)
{
    if (code == 'f' || code == 'd')
        printf("%.17g ", code == 'f' ? (double)x.f : x.d);
    printf("0x%" PRIx64, x.bits);
}

/* ---- Arrays on the host ---- */

static char *allocate(size_t bytes)
{
    char *memory = calloc(bytes ? bytes : 1, 1);
    if (!memory)
        abort();
    return memory;
}

static contents make_contents(const loop_array *array, const loop_placement *place, uint64_t seed)
{
    contents made = {.count = 1};
    for (int d = 0; d < place->whole.rank; ++d)
        made.count *= place->whole.extent[d];
    const size_t size = (size_t)pith_type_size(array->type), scalar_size = size_of(array->codes[0]);
    made.bytes = (size_t)made.count * size;
    made.before = allocate(made.bytes);
    made.expected = allocate(made.bytes);
    made.found = allocate(made.bytes);

    /* A view's scalars are all of one type. */
    const int sign = (int)(seed % 3) - 1;
    for (size_t at = 0; !array->identity && at < made.bytes; at += scalar_size) {
        const scalar x = draw_scalar(&seed, array, place->high, sign);
        memcpy(made.before + at, &x, scalar_size);
    }
    memcpy(made.expected, made.before, made.bytes);
    for (size_t at = 0; array->identity && at < made.bytes; at += size)
        memcpy(made.expected + at, array->identity, size);
    return made;
}

/* Any NaN equals any other, since their signs and payloads are not specified. */
static bool print_difference(const loop_array *array, const loop_placement *place, const contents *values)
{
    if (memcmp(values->expected, values->found, values->bytes) == 0)
        return false;
    size_t at = 0;
    for (pith_index element = 0; element < values->count; ++element)
        for (const char *code = array->codes; *code; at += size_of(*code++)) {
            scalar expected = {0};
            scalar found = {0};
            memcpy(&expected, values->expected + at, size_of(*code));
            memcpy(&found, values->found + at, size_of(*code));
            if (*code == 'x' || expected.bits == found.bits ||
                (is_nan(expected, *code) && is_nan(found, *code)))
                continue;
            printf("%s", array->name);
            pith_index stride = values->count;
            for (int d = 0; d < place->whole.rank; ++d) {
                stride /= place->whole.extent[d];
                const pith_index from_first = element / stride % place->whole.extent[d] - place->first[d];
                printf("[%.15g]", (double)from_first / (double)place->step[d]);
            }
            printf(" has ");
            print_scalar(found, *code);
            printf(" for ");
            print_scalar(expected, *code);
            return true;
        }
    return false;
}

/* ---- Running ---- */

static void run_plain(const trial *t)
{
    plain_view views[MOST_ARGUMENTS];
    for (int a = 0; a < t->kernel->array_count; ++a) {
        const loop_placement *place = &t->launch->placements[a];
        pith_index stride = 1;
        pith_index offset = 0;
        views[a].rank = place->whole.rank;
        for (int d = place->whole.rank - 1; d >= 0; stride *= place->whole.extent[d--]) {
            views[a].extent[d] = place->extent[d];
            views[a].stride[d] = stride * place->step[d];
            offset += stride * place->first[d];
        }
        views[a].data = t->arrays[place->owner].expected + offset * pith_type_size(t->kernel->arrays[a].type);
    }

    const pith_index *begin = t->launch->begin;
    const pith_index *end = t->launch->end;
    pith_index at[MOST_AXES];
    for (at[0] = begin[0]; at[0] < end[0]; ++at[0])
        for (at[1] = begin[1]; at[1] < end[1]; ++at[1])
            for (at[2] = begin[2]; at[2] < end[2]; ++at[2])
                for (at[3] = begin[3]; at[3] < end[3]; ++at[3])
                    t->kernel->plain(at, t->launch->numbers, views);
}

static pith_policy policy_of(const loop_launch *launch, int rank)
{
    const pith_index *b = launch->begin;
    const pith_index *e = launch->end;
    pith_policy policy = rank == 1   ? pith_range(b[0], e[0])
                         : rank == 2 ? pith_range_2d(b[0], e[0], b[1], e[1])
                         : rank == 3 ? pith_range_3d(b[0], e[0], b[1], e[1], b[2], e[2])
                                     : pith_range_4d(b[0], e[0], b[1], e[1], b[2], e[2], b[3], e[3]);
    if (launch->tiled)
        policy = rank == 2 ? pith_tiled_2d(policy, launch->tile[0], launch->tile[1])
                           : pith_tiled_3d(policy, launch->tile[0], launch->tile[1], launch->tile[2]);
    return launch->grain ? pith_dynamic(policy, launch->grain) : policy;
}

static pith_view *slice_of(pith_view *whole, const loop_placement *place)
{
    pith_slices slices = {.count = place->whole.rank};
    for (int d = 0; d < slices.count; ++d)
        slices.slice[d] =
            pith_every(place->first[d], place->first[d] + place->extent[d] * place->step[d], place->step[d]);
    pith_view *slice = NULL;
    require(pith_view_slice(whole, slices, &slice));
    return slice;
}

/* Leaves each array in `found`. Prints the error and returns false if the launch fails. */
static bool run_on(pith_device *device, const trial *t)
{
    pith_view *wholes[MOST_ARGUMENTS] = {0};
    void *arguments[MOST_ARGUMENTS] = {0};
    for (int a = 0; a < t->kernel->array_count; ++a) {
        const loop_array *array = &t->kernel->arrays[a];
        const loop_placement *place = &t->launch->placements[a];
        if (t->arrays[a].found)
            memset(t->arrays[a].found, 0x55, t->arrays[a].bytes);
        if (!array->identity && place->owner == a) {
            const pith_view_options options = {.layout =
                                                   place->column_major ? PITH_COLUMN_MAJOR : PITH_ROW_MAJOR};
            require(
                pith_view_create_with(device, array->name, array->type, place->whole, &options, &wholes[a]));
            require(pith_view_write(wholes[a], array->type, t->arrays[a].count, t->arrays[a].before));
        }
        arguments[a] = array->identity ? (void *)t->arrays[a].found : slice_of(wholes[place->owner], place);
    }

    pith_queue *queue = pith_device_queue(device);
    const pith_policy policy = policy_of(t->launch, t->kernel->rank);
    const bool ran = t->kernel->launcher(queue, policy, t->launch->numbers, arguments) == PITH_OK &&
                     pith_queue_fence(queue) == PITH_OK;
    for (const char *letter = ran ? "" : pith_error_message(); *letter; ++letter)
        putchar(*letter == '\n' ? ' ' : *letter);

    for (int a = 0; a < t->kernel->array_count; ++a) {
        if (ran && wholes[a])
            require(
                pith_view_read(wholes[a], t->kernel->arrays[a].type, t->arrays[a].count, t->arrays[a].found));
        if (!t->kernel->arrays[a].identity)
            pith_view_release(arguments[a]);
        pith_view_release(wholes[a]);
    }
    return ran;
}

/* An oracle's results stand in for those of plain C wherever the order of a reduction matters. */
static bool agrees_on(pith_device *device, const trial *t, bool oracle)
{
    const pith_device_info *info = pith_device_describe(device);
    snprintf(running, sizeof running, " on %s (%s), %s", info->name, info->target, t->launch->text);
    alarm(PATIENCE_SECONDS);
    bool agrees = run_on(device, t);
    alarm(0);
    for (int a = 0; agrees && a < t->kernel->array_count; ++a) {
        const contents *values = &t->arrays[a];
        if (!values->found)
            continue;
        if (oracle && t->kernel->arrays[a].order_matters)
            memcpy(values->expected, values->found, values->bytes);
        else
            agrees = !print_difference(&t->kernel->arrays[a], &t->launch->placements[a], values);
    }
    if (!agrees)
        fputs(running, stdout);
    return agrees;
}

static bool launch_agrees(const loop_kernel *kernel, const loop_launch *launch, uint64_t seed)
{
    trial t = {.kernel = kernel, .launch = launch};
    bool needs_oracle = false;
    for (int a = 0; a < kernel->array_count; ++a) {
        if (launch->placements[a].owner == a)
            t.arrays[a] = make_contents(&kernel->arrays[a], &launch->placements[a], draw(&seed));
        needs_oracle |= kernel->arrays[a].order_matters;
    }
    run_plain(&t);
    bool agrees = !needs_oracle || agrees_on(checker, &t, true);
    for (int k = 0; agrees && k < device_count; ++k)
        agrees = agrees_on(devices[k], &t, false);
    for (int a = 0; a < kernel->array_count; ++a) {
        free(t.arrays[a].before);
        free(t.arrays[a].expected);
        free(t.arrays[a].found);
    }
    return agrees;
}

void compare_kernel(const loop_kernel *kernel)
{
    const bool slow = strcmp(pith_device_describe(devices[0])->backend, "check") == 0;
    uint64_t state = kernel->seed;
    for (int k = 0; k < kernel->launch_count; ++k) {
        const uint64_t seed = draw(&state);
        if (!(slow && kernel->launches[k].large) && !launch_agrees(kernel, &kernel->launches[k], seed))
            break;
    }
    putchar('\n');
}
