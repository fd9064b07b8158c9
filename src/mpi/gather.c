#include "mpi/gather.h"

#include "bridge/bridge.h"
#include "mpi/gather_kernels.h"

pith_mpi_words pith_mpi_words_of(const pith_view *view)
{
    const pith_type type = pith_view_describe(view)->type;
    const pith_type word = pith_word_of(pith_bridge.type_alignment(type));
    return (pith_mpi_words){word, (int32_t)(pith_type_size(type) / pith_type_size(word))};
}

static pith_index count_of(const pith_view *view)
{
    return view ? pith_view_describe(view)->count : 0;
}

#define AS_WORDS(e, view, count) PITH_WINDOW(view, 0, (e).word, (count) * (e).words)

pith_status pith_mpi_gather(pith_queue *queue, pith_view *head, pith_view *tail, pith_view *from,
                            pith_view *indices)
{
    const pith_mpi_words e = pith_mpi_words_of(from);
    return PITH_FOR_WORD(e.word, pith_pick_elements)(
        queue, pith_range(0, count_of(indices)), e.words, count_of(head), indices,
        AS_WORDS(e, from, count_of(from)), AS_WORDS(e, head, count_of(head)),
        AS_WORDS(e, tail ? tail : head, count_of(tail)));
}

pith_status pith_mpi_scatter(pith_queue *queue, pith_view *to, pith_view *from, pith_view *places)
{
    const pith_mpi_words e = pith_mpi_words_of(from);
    return PITH_FOR_WORD(e.word, pith_place_elements)(queue, pith_range(0, count_of(places)), e.words, places,
                                                      AS_WORDS(e, from, count_of(from)),
                                                      AS_WORDS(e, to, count_of(to)));
}
