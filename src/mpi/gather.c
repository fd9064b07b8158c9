#include "mpi/gather.h"

#include "mpi/gather_kernels.h"
#include "runtime/core/types.h"
#include "runtime/core/workspace.h"

#define FOR_WORD(word, name) ((word) == PITH_U64 ? name##_u64 : (word) == PITH_U32 ? name##_u32 : name##_u8)

/* The widest that the elements are aligned for. */
static pith_type word_of(const pith_view *view)
{
    const pith_index alignment = pith_type_alignment(view->info.type);
    return alignment >= 8 ? PITH_U64 : alignment >= 4 ? PITH_U32 : PITH_U8;
}

static int32_t words_per_element(const pith_view *view)
{
    return (int32_t)(view->element_bytes / pith_type_size(word_of(view)));
}

static pith_view as_words(const pith_view *view, pith_index count)
{
    return pith_view_window(view, 0, word_of(view), count * words_per_element(view));
}

pith_status pith_mpi_gather(pith_queue *queue, pith_view *head, pith_view *tail, pith_view *from,
                            pith_view *picks)
{
    pith_view source = as_words(from, from->info.count), first = as_words(head, head->info.count);
    pith_view second = tail ? as_words(tail, tail->info.count) : as_words(head, 0);
    return FOR_WORD(word_of(from), pith_pick_elements)(queue, pith_range(0, picks->info.count),
                                                       words_per_element(from), head->info.count, picks,
                                                       &source, &first, &second);
}

pith_status pith_mpi_scatter(pith_queue *queue, pith_view *to, pith_view *from, pith_view *places)
{
    pith_view source = as_words(from, from->info.count), target = as_words(to, to->info.count);
    return FOR_WORD(word_of(from), pith_place_elements)(queue, pith_range(0, places->info.count),
                                                        words_per_element(from), places, &source, &target);
}
