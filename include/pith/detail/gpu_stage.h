/* What a staged view needs before and after the iterations of gpu_for.h, on CUDA. Each thread has one
 * iteration, and each warp moves its own records, in words of type W. */
#ifndef PITH_DETAIL_GPU_STAGE_H
#define PITH_DETAIL_GPU_STAGE_H

#ifdef PITH_TARGET_CUDA_
/* Moves the words whose first 32 bits are in the `mask` of a record's. */
template <class W, int bytes>
PITH_FUNCTION void pith_move_records_(void *to, const void *from, int records, uint32_t mask)
{
    const int words = bytes / (int)sizeof(W), first = pith_thread_() / 32 * 32 * words + pith_thread_() % 32;
    __syncwarp();
    PITH_UNROLL
    for (int turn = 0; turn < words; ++turn) {
        const uint32_t at = (uint32_t)(first + 32 * turn);
        if ((int)at < records * words && (mask >> at % words * (sizeof(W) / 4) & 1))
            ((W *)to)[at] = ((const W *)from)[at];
    }
    __syncwarp();
}
#endif

#define PITH_RECORDS_(field, bytes) (PITH_BUFFER_(char, field) + pith_first * (bytes))
#define PITH_OPEN_STAGE_(W, field, bytes, stored, is_read)                                          \
    PITH_SHARED_ __align__(128) char field##_stage[pith_k_stages_ ? pith_k_threads_ * (bytes) : 1]; \
    if (pith_k_stages_ && (is_read))                                                                \
        pith_move_records_<W, bytes>(field##_stage, PITH_RECORDS_(field, bytes), pith_records, ~0U);
#define PITH_CLOSE_STAGE_(W, field, bytes, stored, is_read) \
    if (pith_k_stages_)                                     \
        pith_move_records_<W, bytes>(PITH_RECORDS_(field, bytes), field##_stage, pith_records, stored);
#define PITH_STAGED_(T, field, bytes) \
    (pith_k_stages_ ? (T *)(field##_stage - pith_first * (bytes)) : PITH_BUFFER_(T, field))

#endif
