/* A range on a GPU: one block per tile, and in it a gang of pith_k_rows_ by pith_k_gang_ iterations for a
 * thread at a time. All these shapes are constants, so most of the loops vanish. */

/* What a gathered view needs before and after the iterations; see PITH_K_GATHERED_. */
#define PITH_EACH_IN_COPY_(field)                                                                   \
    for (int pith_at = pith_thread_(); PITH_GATHERS_() && pith_at < (int)pith_packed.field##_count; \
         pith_at += pith_k_threads_)
#define PITH_OPEN_COPY_(T, operation, field, identity)                        \
    PITH_SHARED_ T field##_copy[PITH_GATHERS_() ? pith_k_copy_elements_ : 1]; \
    PITH_EACH_IN_COPY_(field) field##_copy[pith_at] = identity;
#define PITH_CLOSE_COPY_(T, operation, field, identity)                              \
    PITH_EACH_IN_COPY_(field)                                                        \
    {                                                                                \
        const T pith_both[2] = {field##_copy[pith_at], identity};                    \
        uint64_t pith_bits[2] = {0, 0};                                              \
        PITH_COPY_BYTES_(&pith_bits[0], &pith_both[0], sizeof(T));                   \
        PITH_COPY_BYTES_(&pith_bits[1], &pith_both[1], sizeof(T));                   \
        if (pith_bits[0] != pith_bits[1])                                            \
            pith_atomic_##operation(PITH_BUFFER_(T, field) + pith_at, pith_both[0]); \
    }

#define PITH_STEP_(step, row, lane, ...) \
    PITH_K_(step)                        \
    (PITH_K_INDICES_(pith_i, pith_j + (row), pith_k + (lane)*pith_stride) __VA_ARGS__ PITH_K_ARGUMENTS_())

PITH_ENTRY_(pith_k_threads_) PITH_K_ENTRY_(_kernel_)(PITH_SIGNATURE_)
{
    PITH_AWAIT_TURN_;
    PITH_K_GATHERED_(PITH_OPEN_COPY_)
    if (PITH_K_GATHERS_ && PITH_GATHERS_())
        pith_block_barrier_();
    const pith_box_ pith_box = pith_packed.box_;
    const uint32_t pith_thread = (uint32_t)pith_thread_();
    const int pith_stride = pith_k_adjacent_ ? 1 : pith_k_block_x_;
    const pith_k_index_ pith_span = (pith_k_index_)pith_box.span_;
    const pith_k_index_ pith_width = PITH_GATHERS_() && PITH_K_RANK_ == 1 ? pith_span : pith_k_tile_x_;
    const pith_k_index_ pith_height = PITH_GATHERS_() && PITH_K_RANK_ == 2 ? pith_span : pith_k_tile_y_;
    const pith_k_index_ pith_depth = PITH_GATHERS_() && PITH_K_RANK_ == 3 ? pith_span : pith_k_tile_z_;
    const pith_k_index_ pith_x0 = (pith_k_index_)pith_unit_(pith_box, 2) * pith_width;
    const pith_k_index_ pith_y0 = PITH_K_RANK_ > 1 ? (pith_k_index_)pith_unit_(pith_box, 1) * pith_height : 0;
    const pith_k_index_ pith_z0 = PITH_K_RANK_ > 2 ? (pith_k_index_)pith_unit_(pith_box, 0) * pith_depth : 0;
    const pith_k_index_ pith_x1 = pith_thread % pith_k_block_x_ * (pith_k_adjacent_ ? pith_k_gang_ : 1);
    const pith_k_index_ pith_y1 = pith_thread / pith_k_block_x_ % pith_k_block_y_ * pith_k_rows_;
    const pith_k_index_ pith_z1 = pith_thread / (pith_k_block_x_ * pith_k_block_y_) % pith_k_block_z_;
    const pith_index pith_first =
        pith_box.begin_[2] + pith_x0; /* the block's first record, and their number */
    const int pith_records = (int)pith_min(pith_box.extent_[2] - pith_x0, pith_k_threads_);
    PITH_K_STAGED_(PITH_OPEN_STAGE_)

#pragma unroll 1
    for (pith_k_index_ pith_z = pith_z1; pith_z < pith_depth; pith_z += pith_k_block_z_) {
#pragma unroll 1
        for (pith_k_index_ pith_y = pith_y1; pith_y < pith_height; pith_y += pith_k_block_y_ * pith_k_rows_) {
#pragma unroll 1
            for (pith_k_index_ pith_x = pith_x1; pith_x < pith_width;
                 pith_x += pith_k_block_x_ * pith_k_gang_) {
                const pith_k_index_ pith_rows_left =
                    PITH_K_RANK_ > 1 ? (pith_k_index_)pith_box.extent_[1] - pith_y0 - pith_y : 1;
                const pith_k_index_ pith_left = (pith_k_index_)pith_box.extent_[2] - pith_x0 - pith_x;
                if (pith_left <= 0 || pith_rows_left <= 0 ||
                    (PITH_K_RANK_ > 2 && pith_z0 + pith_z >= (pith_k_index_)pith_box.extent_[0]))
                    continue;
                const pith_index pith_i = pith_index_at_(pith_box.begin_[0], pith_z0 + pith_z, 1);
                const pith_index pith_j =
                    pith_index_at_(pith_box.begin_[1], pith_y0 + pith_y, pith_k_square_ ? pith_k_rows_ : 1);
                const pith_index pith_k =
                    pith_index_at_(pith_box.begin_[2], pith_x0 + pith_x, pith_k_adjacent_ ? pith_k_gang_ : 1);
                const pith_k_index_ pith_early =
                    pith_k_skips_ ? (pith_k_index_)pith_box.skipped_ - pith_x0 - pith_x : 0;
#include <pith/detail/gpu_gang.h>
            }
        }
    }
    PITH_K_STAGED_(PITH_CLOSE_STAGE_)
    if (PITH_K_GATHERS_ && PITH_GATHERS_())
        pith_block_barrier_();
    PITH_K_GATHERED_(PITH_CLOSE_COPY_)
}
