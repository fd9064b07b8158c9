#include "mpi/gather.h"

#include "bridge/bridge.h"
#include "mpi/gather_kernels.h"

#define FOR_WORD(word, name) ((word) == PITH_U64 ? name##_u64 : (word) == PITH_U32 ? name##_u32 : name##_u8)

/* Elements move as the widest words that they are aligned for. */
typedef struct {
    pith_type word;
    int32_t words;
} element;

static element element_of(const pith_view *view)
{
    const pith_type type = pith_view_describe(view)->type;
    const pith_index alignment = pith_bridge.type_alignment(type);
    const pith_type word = alignment >= 8 ? PITH_U64 : alignment >= 4 ? PITH_U32 : PITH_U8;
    return (element){word, (int32_t)(pith_type_size(type) / pith_type_size(word))};
}

static pith_index count_of(const pith_view *view)
{
    return view ? pith_view_describe(view)->count : 0;
}

#define AS_WORDS(e, view, count) PITH_WINDOW(view, 0, (e).word, (count) * (e).words)

pith_status pith_mpi_gather(pith_queue *queue, pith_view *head, pith_view *tail, pith_view *from,
                            pith_view *indices)
{
    const element e = element_of(from);
    return FOR_WORD(e.word, pith_pick_elements)(queue, pith_range(0, count_of(indices)), e.words,
                                                count_of(head), indices, AS_WORDS(e, from, count_of(from)),
                                                AS_WORDS(e, head, count_of(head)),
                                                AS_WORDS(e, tail ? tail : head, count_of(tail)));
}

pith_status pith_mpi_scatter(pith_queue *queue, pith_view *to, pith_view *from, pith_view *places)
{
    const element e = element_of(from);
    return FOR_WORD(e.word, pith_place_elements)(queue, pith_range(0, count_of(places)), e.words, places,
                                                 AS_WORDS(e, from, count_of(from)),
                                                 AS_WORDS(e, to, count_of(to)));
}
