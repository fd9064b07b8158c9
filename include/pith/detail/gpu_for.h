/* A range on a GPU: one block per tile. The shapes of both are constants, so most of these loops vanish. */

PITH_ENTRY_(pith_k_threads_) PITH_K_(_kernel_)(PITH_SIGNATURE_)
{
    PITH_AWAIT_TURN_;
    const pith_box_ pith_box = pith_packed.box_;
    const uint32_t pith_thread = (uint32_t)pith_thread_();
    const pith_index pith_x0 = pith_unit_(pith_box, 2) * pith_k_tile_x_;
    const pith_index pith_y0 = PITH_K_RANK_ > 1 ? pith_unit_(pith_box, 1) * pith_k_tile_y_ : 0;
    const pith_index pith_z0 = PITH_K_RANK_ > 2 ? pith_unit_(pith_box, 0) * pith_k_tile_z_ : 0;
    const pith_index pith_x1 = pith_thread % pith_k_block_x_;
    const pith_index pith_y1 = pith_thread / pith_k_block_x_ % pith_k_block_y_;
    const pith_index pith_z1 = pith_thread / (pith_k_block_x_ * pith_k_block_y_) % pith_k_block_z_;
    const bool pith_unrolls = pith_k_tile_x_ == 4 * pith_k_block_x_;

    for (pith_index pith_z = pith_z1; pith_z < pith_k_tile_z_; pith_z += pith_k_block_z_) {
        for (pith_index pith_y = pith_y1; pith_y < pith_k_tile_y_; pith_y += pith_k_block_y_) {
            if ((PITH_K_RANK_ > 2 && pith_z0 + pith_z >= pith_box.extent_[0]) ||
                (PITH_K_RANK_ > 1 && pith_y0 + pith_y >= pith_box.extent_[1]))
                continue;
#define PITH_VISIT_(x)                                                                                       \
    PITH_BODY_(PITH_K_INDICES_(pith_box.begin_[0] + pith_z0 + pith_z, pith_box.begin_[1] + pith_y0 + pith_y, \
                               pith_box.begin_[2] + pith_x0 + (x)) PITH_K_ARGUMENTS_())
            if (pith_unrolls && pith_x0 + pith_k_tile_x_ <= pith_box.extent_[2]) {
                /* With no test between them, the four iterations' loads are all in flight at once. */
                PITH_UNROLL
                for (int pith_u = 0; pith_u < 4; ++pith_u)
                    PITH_VISIT_(pith_x1 + pith_u * pith_k_block_x_);
            } else {
#pragma unroll 1
                for (pith_index pith_x = pith_x1; pith_x < pith_k_tile_x_; pith_x += pith_k_block_x_)
                    if (pith_x0 + pith_x < pith_box.extent_[2])
                        PITH_VISIT_(pith_x);
            }
#undef PITH_VISIT_
        }
    }
}
