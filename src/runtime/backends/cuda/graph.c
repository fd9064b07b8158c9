/* Replays a segment of a sequence as a CUDA graph, with a node for each call that its launches would make.
 * Consecutive launches that are independent form a *stage*, and run side by side after the stage before. */
#include "runtime/backends/cuda/device.h"
#include "runtime/core/bands.h"
#include "runtime/core/scoped.h"
#include "runtime/core/sequence.h"

enum { WIDEST_STAGE = 4 };

typedef struct {
    CUgraphNode nodes[WIDEST_STAGE];
    int count;
} node_set;

typedef struct {
    CUgraph graph;
    CUgraphExec ready;
    pith_memory work; /* of the queue whose work space the nodes use */
    struct node {
        CUgraphNode handle;
        void *entry;
    } * nodes;
    int count;
    struct place {
        int first_node, stage_begin, stage_end;
    } * places; /* of each step */
    bool asserts;

    /* While a step's calls arrive. */
    const pith_cuda *cuda;
    node_set awaited; /* by the next new node */
    int next;
    bool differs; /* they no longer fit their nodes, or their stage */
} graph;

void pith_cuda_forget_graph(pith_device *device, void *plan)
{
    graph *g = plan;
    CUcontext previous = pith_cuda_enter(device->state);
    if (g->ready)
        pith_cu.cuGraphExecDestroy(g->ready);
    if (g->graph)
        pith_cu.cuGraphDestroy(g->graph);
    pith_cuda_restore(previous);
    free(g->nodes);
    free(g->places);
    free(g);
}

/* ---- Stages ---- */

/* Whether a launch touches only its bands. Other kinds share the queue's work space, or store more than they
 * change. */
static bool may_share_a_stage(const pith_launch *launch)
{
    const pith_kernel_ *kernel = launch->kernel;
    for (int k = 0; k < kernel->parameter_count; ++k)
        if (kernel->parameters[k].gathered_bytes || kernel->parameters[k].staged_bytes)
            return false;
    return kernel->pattern == PITH_PATTERN_RANGE_ && kernel->value_size == 0 && !kernel->scatters &&
           kernel->dimensions <= 3 && launch->domain.count > 0;
}

/* How many of the first `most` steps can form a stage; at least one. */
static pith_status measure_stage(pith_step *const *steps, int most, int *width)
{
    pith_bands bands[WIDEST_STAGE] = {{0}};
    pith_status status = PITH_OK;
    *width = 1;
    for (int k = 0; most > 1 && k < most && k < WIDEST_STAGE && may_share_a_stage(&steps[k]->launch); ++k) {
        status = pith_find_bands(&steps[k]->launch, &bands[k]);
        bool fits = !status;
        for (int earlier = 0; fits && earlier < k; ++earlier)
            fits = pith_bands_are_independent(&bands[earlier], &bands[k]);
        if (!fits)
            break;
        *width = k + 1;
    }
    for (int k = 0; k < WIDEST_STAGE; ++k)
        free(bands[k].all);
    return status;
}

/* ---- Nodes ---- */

static pith_kernel_node describe_node(const pith_call *call, void **arguments)
{
    const pith_launch_config config = pith_cuda_configure(call, arguments);
    return (pith_kernel_node){call->entry,
                              {config.blocks[0], config.blocks[1], config.blocks[2]},
                              {config.threads[0], 1, 1},
                              config.scratch_bytes,
                              .arguments = arguments};
}

/* As in a stream, a kernel may start while the one before it ends, where the GPU and the driver allow that.
 */
static pith_status add_node(void *context, const pith_call *call)
{
    static const pith_graph_edge early = {.from_port = 1, .type = 1};
    graph *g = context;
    struct node *longer = reallocarray(g->nodes, (size_t)g->count + 1, sizeof *longer);
    if (!longer)
        return pith_out_of_memory();
    g->nodes = longer;
    struct node *own = &g->nodes[g->count++];
    own->entry = call->entry;
    void *arguments[PITH_CUDA_ARGUMENTS];
    const pith_kernel_node node = describe_node(call, arguments);
    const bool is_early = g->cuda->architecture >= 90 && pith_cuda_add_edges;
    CUresult result = pith_cu.cuGraphAddKernelNode_v2(&own->handle, g->graph, g->awaited.nodes,
                                                      is_early ? 0 : (size_t)g->awaited.count, &node);
    for (int k = 0; is_early && !result && k < g->awaited.count; ++k)
        result = pith_cuda_add_edges(g->graph, &g->awaited.nodes[k], &own->handle, &early, 1);
    g->awaited = (node_set){{own->handle}, 1};
    return pith_cuda_check(result, "to add a kernel to a graph");
}

static pith_status update_node(void *context, const pith_call *call)
{
    graph *g = context;
    void *arguments[PITH_CUDA_ARGUMENTS];
    const pith_kernel_node node = describe_node(call, arguments);
    g->differs |= g->next == g->count || g->nodes[g->next].entry != call->entry;
    return g->differs ? PITH_OK
                      : pith_cuda_check(pith_cu.cuGraphExecKernelNodeSetParams_v2(
                                            g->ready, g->nodes[g->next++].handle, &node),
                                        "to change a graph");
}

static bool uses_work_of(const graph *g, const pith_queue *queue)
{
    const pith_memory *work = &((const pith_gpu_queue *)queue->state)->work;
    return g->work.base == work->base && g->work.bytes == work->bytes;
}

static pith_status add_stage(pith_queue *queue, const pith_segment *segment, graph *g, int begin, int end)
{
    const node_set before = g->awaited;
    node_set last = {.count = 0};
    for (int k = begin; k < end; ++k) {
        pith_step *step = segment->steps[k];
        g->places[k] = (struct place){g->count, begin, end};
        g->asserts |= step->launch.kernel->assertions->text != NULL;
        g->awaited = before;
        step->has_new_values = false;
        PITH_TRY(pith_gpu_list_calls(queue, &step->launch, add_node, g));
        if (g->count > g->places[k].first_node)
            last.nodes[last.count++] = g->awaited.nodes[0];
    }
    g->awaited = last.count ? last : before;
    return PITH_OK;
}

static pith_status build(pith_queue *queue, pith_segment *segment)
{
    graph *g;
    PITH_TRY(PITH_ALLOCATE(g, 1));
    *g = (graph){.work = ((const pith_gpu_queue *)queue->state)->work, .cuda = queue->device->state};
    segment->plan = g;
    segment->joined = segment->count;
    PITH_TRY(PITH_ALLOCATE(g->places, segment->count));
    PITH_TRY(pith_cuda_check(pith_cu.cuGraphCreate(&g->graph, 0), "to make a graph"));
    for (int begin = 0, width; begin < segment->count; begin += width) {
        PITH_TRY(measure_stage(segment->steps + begin, segment->count - begin, &width));
        PITH_TRY(add_stage(queue, segment, g, begin, begin + width));
    }
    return pith_cuda_check(pith_cu.cuGraphInstantiateWithFlags(&g->ready, g->graph, 0), "to finish a graph");
}

static pith_status update(pith_queue *queue, const pith_segment *segment, graph *g)
{
    for (int k = 0; k < segment->count && !g->differs; ++k) {
        pith_step *step = segment->steps[k];
        if (!step->has_new_values)
            continue;
        const struct place at = g->places[k];
        int width;
        PITH_TRY(measure_stage(segment->steps + at.stage_begin, at.stage_end - at.stage_begin, &width));
        g->differs = at.stage_begin + width < at.stage_end;
        g->next = at.first_node;
        PITH_TRY(pith_gpu_list_calls(queue, &step->launch, update_node, g));
        step->has_new_values = false;
    }
    return PITH_OK;
}

/* Building may enlarge the work space, and must then be done again. */
static pith_status launch_graph(pith_queue *queue, pith_segment *segment)
{
    graph *g = segment->plan;
    if (g && g->ready)
        PITH_TRY(update(queue, segment, g));
    for (; !g || !g->ready || g->differs || !uses_work_of(g, queue); g = segment->plan) {
        if (g)
            pith_cuda_forget_graph(queue->device, PITH_KEEP(segment->plan));
        PITH_TRY(build(queue, segment));
    }
    ((pith_gpu_queue *)queue->state)->may_have_failed |= g->asserts;
    return pith_cuda_check(pith_cu.cuGraphLaunch(g->ready, queue->stream), "to launch a graph");
}

pith_status pith_cuda_replay(pith_queue *queue, pith_segment *segment)
{
    pith_gpu_queue *state = queue->state;
    pith_lock(&state->lock);
    CUcontext previous = pith_cuda_enter(queue->device->state);
    const pith_status status = launch_graph(queue, segment);
    pith_cuda_restore(previous);
    pith_unlock(&state->lock);
    return status;
}
