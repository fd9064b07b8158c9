/* The launch of a kernel with SCATTER parameters. Its terms go to bins, which the queue keeps empty between
 * launches, and a second kernel rounds those into each view. */
#include "algorithms/operands.h"
#include "algorithms/scatter_kernels.h"
#include "runtime/core/fenv.h"
#include "runtime/core/integers.h"
#include "runtime/core/launch.h"
#include "runtime/core/recording.h"

/* Numbers the sums of all the views in turn, each from the start of a row. */
static pith_index place_sums(pith_launch *launch)
{
    pith_index sums = 0;
    for (int k = 0; k < launch->kernel->parameter_count; ++k) {
        launch->first_sum[k] = sums;
        sums += pith_align(pith_sums_of(launch, k), PITH_BIN_ROW_);
    }
    return sums;
}

static pith_view bins_of(const pith_launch *launch, int k)
{
    return pith_view_window(launch->bins, launch->first_sum[k] * PITH_SUM_WORDS_, PITH_U64,
                            pith_align(pith_sums_of(launch, k), PITH_BIN_ROW_) * PITH_SUM_WORDS_);
}

static pith_status finish(pith_queue *queue, const pith_launch *launch, int k)
{
    const bool is_wide = launch->kernel->parameters[k].scattered_bytes == 8;
    const pith_index sums = pith_sums_of(launch, k);
    pith_view bins = bins_of(launch, k);
    pith_view reals = pith_view_window(pith_view_argument(launch, k), 0, is_wide ? PITH_U64 : PITH_U32, sums);
    return (is_wide ? pith_finish_sums_u64 : pith_finish_sums_u32)(queue, pith_range(0, sums), &bins, &reals);
}

/* Every process takes every step, whatever has failed. */
static pith_status exchange(pith_queue *queue, const pith_launch *launch, const pith_sum_exchange *with,
                            pith_status status)
{
    for (int k = 0; k < launch->kernel->parameter_count; ++k) {
        const pith_parameter_ *declared = &launch->kernel->parameters[k];
        if (!declared->scattered_bytes)
            continue;
        pith_view bins = status ? (pith_view){0} : bins_of(launch, k);
        const pith_scattered_view sums = {launch->kernel->name, declared->name, launch->arguments[k], &bins,
                                          declared->size / declared->scattered_bytes};
        PITH_TRY(with->run(with, queue, status, &sums));
    }
    return status;
}

pith_status pith_launch_scattering_(const pith_kernel_ *kernel, pith_queue *queue, const pith_policy *policy,
                                    const void *const *arguments, bool into)
{
    PITH_TRY(pith_check_abi(kernel));
    PITH_DEFAULT_FENV;
    PITH_SCOPED(pith_workspace) bins = {0};
    pith_launch launch;
    pith_status status = pith_prepare_launch(&launch, kernel, queue, policy, arguments, into);
    if (policy->exchange_)
        PITH_TRY(pith_in_context(pith_refuse_recording(queue, "a sum over several processes"), "%s",
                                 kernel->name));
    if (!status)
        status =
            pith_in_context(pith_workspace_begin_zeroed(queue, place_sums(&launch) * PITH_SUM_WORDS_, &bins),
                            "%s", kernel->name);
    launch.bins = &bins.view[0];
    /* A distributed reduction shares a failure itself, and any other launch leaves that to the exchange. */
    pith_distributed_range *distributed = kernel->value_size > 0 ? policy->distributed_ : NULL;
    status = pith_submit_launch(queue, &launch, distributed, status);
    if (policy->exchange_)
        status = exchange(queue, &launch, policy->exchange_, status);
    for (int k = 0; k < kernel->parameter_count && !status; ++k)
        if (kernel->parameters[k].scattered_bytes)
            status = finish(queue, &launch, k);
    if (status)
        bins.spare = NULL; /* they may not be empty */
    if (policy->exchange_)
        status = policy->exchange_->agree(policy->exchange_, status);
    return distributed || policy->exchange_ ? status : pith_distributed_hold(policy->distributed_, status);
}
