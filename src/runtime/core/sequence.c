/* Recording a sequence, changing its values, and handing it to a back end. */
#include "runtime/core/sequence.h"

#include "runtime/core/fenv.h"
#include "runtime/core/hooks.h"
#include "runtime/core/integers.h"
#include "runtime/core/scoped.h"
#include "runtime/core/types.h"

#include <stdio.h>

enum { MOST_STEPS = 1 << 20 };

_Thread_local pith_sequence *pith_recording;

pith_queue *pith_recorded_queue(void)
{
    return pith_recording ? pith_recording->queue : NULL;
}

/* ---- Steps ---- */

static bool holds_view(const pith_step *step, int k)
{
    return !step->launch.kernel || pith_takes_view(&step->launch, k);
}

static void pith_step_drop(pith_step **step)
{
    if (!*step)
        return;
    const pith_kernel_ *kernel = (*step)->launch.kernel;
    for (int k = 0; k < (kernel ? kernel->parameter_count : 2); ++k)
        if (holds_view(*step, k))
            pith_view_release((*step)->arguments[k]);
        else
            free((*step)->arguments[k]);
    pith_view_release((pith_view *)(*step)->launch.bins);
    free(*step);
}

static pith_status keep_argument(pith_step *step, int k, const void *given)
{
    if (holds_view(step, k))
        return pith_view_duplicate(given, (pith_view **)&step->arguments[k]);
    const pith_parameter_ *declared = &step->launch.kernel->parameters[k];
    if (declared->role == PITH_ROLE_UNUSED_)
        return PITH_OK;
    const pith_index bytes =
        declared->role == PITH_ROLE_SCRATCH_ ? (pith_index)sizeof(pith_index) : declared->size;
    step->arguments[k] = aligned_alloc(PITH_ALIGNMENT, (size_t)pith_align(bytes, PITH_ALIGNMENT));
    if (!step->arguments[k])
        return pith_out_of_memory();
    memcpy(step->arguments[k], given, (size_t)bytes);
    return PITH_OK;
}

static pith_status add_step(pith_sequence *to, const pith_launch *launch, int count)
{
    const pith_index steps = to->info.steps;
    if (steps == MOST_STEPS)
        return pith_refuse("a sequence may have at most %d launches and copies", MOST_STEPS);
    if ((steps & (steps - 1)) == 0) {
        pith_step **longer = reallocarray(to->steps, (size_t)(2 * steps + 1), sizeof(pith_step *));
        if (!longer)
            return pith_out_of_memory();
        to->steps = longer;
    }
    PITH_SCOPED(pith_step) *step = NULL;
    PITH_TRY(PITH_ALLOCATE(step, 1));
    step->launch = *launch;
    step->launch.arguments = (const void *const *)step->arguments;
    step->launch.domain.distributed = NULL;
    step->launch.bins = NULL;
    if (launch->kernel && launch->kernel->scatters)
        PITH_TRY(pith_view_duplicate(launch->bins, (pith_view **)&step->launch.bins));
    for (int k = 0; k < count; ++k)
        PITH_TRY(keep_argument(step, k, launch->arguments[k]));
    to->steps[to->info.steps++] = PITH_KEEP(step);
    return PITH_OK;
}

pith_status pith_run_step(pith_queue *queue, const pith_step *step)
{
    const pith_backend *backend = queue->device->backend;
    const pith_view *to = step->arguments[0], *from = step->arguments[1];
    pith_event *event = step->launch.kernel ? PITH_PROFILE(kernel, queue, &step->launch)
                                            : PITH_PROFILE(copy, queue, to, from);
    const pith_status status = step->launch.kernel
                                   ? backend->launch(queue, &step->launch)
                                   : backend->transfer(queue, to->address, from->address, to->bytes);
    pith_profile_end(event);
    return status;
}

/* ---- Recording ---- */

pith_status pith_spoil_recording(pith_status status)
{
    if (status && !pith_recording->failure) {
        pith_recording->failure = status;
        snprintf(pith_recording->message, sizeof pith_recording->message, "%s", pith_error_message());
    }
    return status;
}

pith_status pith_record_launch(const pith_launch *launch)
{
    const pith_kernel_ *kernel = launch->kernel;
    if (kernel->value_size > 0 && !launch->into)
        return pith_spoil_recording(
            pith_refuse("%s cannot be recorded in a sequence, since it waits for its result; use %s_into",
                        kernel->name, kernel->name));
    return pith_spoil_recording(add_step(pith_recording, launch, kernel->parameter_count));
}

pith_status pith_record_transfer(const pith_view *to, const pith_view *from)
{
    return pith_spoil_recording(
        add_step(pith_recording, &(pith_launch){.arguments = (const void *[]){to, from}}, 2));
}

pith_status pith_sequence_begin(pith_queue *queue)
{
    if (!queue)
        return pith_refuse_null("the queue");
    if (pith_recording)
        return pith_refuse("%s: this thread is already recording", __func__);
    PITH_TRY(PITH_ALLOCATE(pith_recording, 1));
    pith_recording->queue = queue;
    pith_recording->device = queue->device;
    pith_device_retain(queue->device);
    queue->recorders += 1;
    return PITH_OK;
}

static pith_status cut_segments(pith_sequence *s)
{
    PITH_TRY(PITH_ALLOCATE(s->segments, s->info.steps));
    for (pith_index k = 0; k < s->info.steps; ++k) {
        if (k == 0 || !s->steps[k]->launch.kernel || !s->steps[k - 1]->launch.kernel)
            s->segments[s->segment_count++].steps = &s->steps[k];
        s->segments[s->segment_count - 1].count += 1;
    }
    return PITH_OK;
}

static void pith_sequence_drop(pith_sequence **sequence)
{
    pith_sequence_destroy(*sequence);
}

pith_status pith_sequence_end(pith_queue *queue, pith_sequence **sequence)
{
    if (sequence)
        *sequence = NULL;
    if (!pith_is_recording(queue))
        return queue ? pith_refuse("%s: this thread is not recording on the queue", __func__)
                     : pith_refuse_null("the queue");
    PITH_SCOPED(pith_sequence) *made = PITH_KEEP(pith_recording);
    queue->recorders -= 1;
    if (made->failure)
        return pith_fail(made->failure, "%s: %s", __func__, made->message);
    if (!sequence)
        return pith_refuse_null("the place for the sequence");
    PITH_TRY(cut_segments(made));
    *sequence = PITH_KEEP(made);
    return PITH_OK;
}

static void forget_plans(pith_sequence *s)
{
    for (pith_segment *each = s->segments; each < s->segments + s->segment_count; ++each)
        if (each->plan)
            s->device->backend->forget_plan(s->device, PITH_KEEP(each->plan));
}

void pith_sequence_destroy(pith_sequence *sequence)
{
    if (!sequence)
        return;
    PITH_DEFAULT_FENV;
    if (sequence->segments)
        forget_plans(sequence);
    for (pith_index k = 0; k < sequence->info.steps; ++k)
        pith_step_drop(&sequence->steps[k]);
    pith_device_release(sequence->device);
    free(sequence->segments);
    free(sequence->steps);
    free(sequence);
}

const pith_sequence_info *pith_sequence_describe(const pith_sequence *sequence)
{
    return sequence ? &sequence->info : NULL;
}

/* ---- Replaying ---- */

/* A profile times each kernel, and a stream that the caller is capturing cannot take a graph. */
static pith_status replay_segment(pith_queue *queue, pith_sequence *sequence, pith_segment *segment)
{
    const pith_backend *backend = queue->device->backend;
    if (backend->replay && segment->count > 1 && !pith_is_profiling() && !pith_refuse_capture(queue, "")) {
        const pith_status status = backend->replay(queue, segment);
        sequence->info.joined_steps += segment->joined;
        return status;
    }
    for (int k = 0; k < segment->count; ++k)
        PITH_TRY(pith_run_step(queue, segment->steps[k]));
    return PITH_OK;
}

pith_status pith_sequence_replay(pith_queue *queue, pith_sequence *sequence)
{
    PITH_DEFAULT_FENV;
    if (!queue || !sequence)
        return pith_refuse_null(queue ? "the sequence" : "the queue");
    PITH_TRY(pith_refuse_recording(queue, __func__));
    if (queue->device != sequence->device)
        return pith_refuse("%s: the sequence was recorded on another device, or another handle of it",
                           __func__);
    sequence->info.joined_steps = 0;
    for (int k = 0; k < sequence->segment_count; ++k)
        PITH_TRY(replay_segment(queue, sequence, &sequence->segments[k]));
    return PITH_OK;
}

/* ---- Changing a value ---- */

/* A field of a struct of views also goes by its own name. The library's kernels are not the caller's to
 * change. */
static bool is_named(const pith_kernel_ *kernel, int k, const char *name)
{
    const pith_parameter_ *declared = &kernel->parameters[k];
    const char *field = strchr(declared->name, '.');
    const size_t length = strlen(kernel->name);
    if (strncmp(name, kernel->name, length) == 0 && name[length] == '.')
        name += length + 1;
    return (declared->role == PITH_ROLE_VALUE_ || declared->role == PITH_ROLE_FIXED_) &&
           strncmp(kernel->name, "pith_", strlen("pith_")) != 0 &&
           (strcmp(name, declared->name) == 0 || (field && strcmp(name, field + 1) == 0));
}

static bool may_be_subscript(pith_type type)
{
    return type < PITH_F32 || type > PITH_CF64;
}

static pith_status check_value(const pith_sequence *s, const pith_step *step, const char *name,
                               pith_type type, const void *value, int *found)
{
    pith_launch changed = step->launch;
    const void *arguments[PITH_MAX_PARAMETERS_];
    const int before = *found;
    for (int k = 0; changed.kernel && k < changed.kernel->parameter_count; ++k) {
        const pith_parameter_ *declared = &changed.kernel->parameters[k];
        arguments[k] = step->arguments[k];
        if (!is_named(changed.kernel, k, name))
            continue;
        if (declared->role == PITH_ROLE_FIXED_)
            return pith_refuse("'%s' is FIXED, so it cannot change", declared->name);
        if (declared->scalar ? type != declared->scalar
                             : !pith_type_is_struct(type, declared->type_name, declared->size))
            return pith_refuse("'%s' has the type %s", declared->name, declared->type_name);
        arguments[k] = value;
        *found += 1;
    }
    changed.arguments = arguments;
    return *found > before && may_be_subscript(type) ? pith_check_subscripts(s->device, &changed) : PITH_OK;
}

pith_status pith_sequence_set(pith_sequence *sequence, const char *name, pith_type type, const void *value)
{
    if (!sequence || !name || !value)
        return pith_refuse_null(!sequence ? "the sequence" : !name ? "the name" : "the value");
    pith_step **const end = sequence->steps + sequence->info.steps;
    int found = 0;
    for (pith_step **step = sequence->steps; step < end; ++step)
        PITH_TRY(pith_in_context(check_value(sequence, *step, name, type, value, &found), "%s: %s", __func__,
                                 (*step)->launch.kernel->name));
    if (!found)
        return pith_refuse("%s: no kernel of the sequence has a VALUE parameter '%s'", __func__, name);
    for (pith_step **step = sequence->steps; step < end; ++step)
        for (int k = 0; (*step)->launch.kernel && k < (*step)->launch.kernel->parameter_count; ++k)
            if (is_named((*step)->launch.kernel, k, name)) {
                memcpy((*step)->arguments[k], value, (size_t)pith_type_size(type));
                (*step)->has_new_values = true;
            }
    return PITH_OK;
}
