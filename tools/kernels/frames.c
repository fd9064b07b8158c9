#include "frames.h"

#include "support.h"

#include <stdlib.h>
#include <string.h>

/* A smaller frame is of scalars, which an optimised build keeps in registers. */
enum { SCALAR_FRAME = 256, MOST_BYTES = 1 << 30 };

/* A line of the report is "place:function", a tab, and the bytes. */
static long frame_of(const char *report, const char *function)
{
    const char *key = formatted(":%s\t", function), *line = strstr(report, key);
    const long bytes = line ? strtol(line + strlen(key), NULL, 10) : 0;
    return bytes > SCALAR_FRAME ? bytes : 0;
}

/* Each call counts, since it is inlined. `totals` has those of the declarations before this one. */
static long with_callees(declarations survey, const long *totals, const declaration *of, long bytes)
{
    for (const token *at = of->body; at < of->body->partner; ++at)
        for (size_t k = 0; is_called(at) && k < survey.count; ++k)
            if (totals[k] > 0 && survey.all[k].function->symbol == at->symbol)
                bytes += totals[k];
    return bytes < MOST_BYTES ? bytes : MOST_BYTES;
}

void measure_frames(const compiler *cc, words reading, kernel_file *file)
{
    const char *bodies = "";
    for (const kernel *each = file->kernels; each < file->kernels + file->kernel_count; ++each)
        bodies = formatted("%s(void (*)(void))%s_body_, ", bodies, each->name);
    const char *report = report_frames(
        cc, reading,
        formatted("#include \"%s\"\nvoid (*pith_bodies_[])(void) = {%s};\n", file->path, bodies));

    /* A helper may be defined after its caller, but none leads back to itself. */
    const declarations survey = file->survey;
    long *totals = allocate(survey.count, sizeof *totals);
    for (bool grew = true; grew;) {
        grew = false;
        for (size_t k = 0; k < survey.count; ++k) {
            const declaration *each = &survey.all[k];
            if (!each->body || !strstr(report, formatted(":%s\t", each->function->symbol->text)))
                continue;
            const long bytes =
                with_callees(survey, totals, each, frame_of(report, each->function->symbol->text));
            grew |= bytes > totals[k];
            totals[k] = bytes;
        }
    }
    for (kernel *each = file->kernels; each < file->kernels + file->kernel_count; ++each) {
        each->private_bytes =
            with_callees(survey, totals, each->source, frame_of(report, formatted("%s_body_", each->name)));
        if (each->private_bytes == MOST_BYTES)
            reject(each->source->function, "the variables of '%s' take 1 GiB or more; use a view",
                   each->name);
        each->light &= each->private_bytes == 0; /* a light body is repeated eight times */
    }
}
