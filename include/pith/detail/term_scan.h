/* The same order as tree_scan.h's, for terms that one thread holds. `count` is a power of two. */

/* Gives each place the largest block that ends there. */
PITH_FUNCTION void PITH_K_(_sum_up_)(PITH_VALUE_ *pith_terms, int pith_count)
{
    PITH_UNROLL
    for (int pith_step = 1; pith_step < pith_count; pith_step *= 2) {
        PITH_UNROLL
        for (int pith_k = 2 * pith_step - 1; pith_k < pith_count; pith_k += 2 * pith_step)
            pith_terms[pith_k] = PITH_JOINED_(pith_terms[pith_k - pith_step], pith_terms[pith_k]);
    }
}

/* Replaces those blocks with what comes before each term. */
PITH_FUNCTION void PITH_K_(_hand_down_)(PITH_VALUE_ *pith_terms, int pith_count, PITH_VALUE_ pith_before)
{
    pith_terms[pith_count - 1] = pith_before;
    PITH_UNROLL
    for (int pith_step = pith_count / 2; pith_step > 0; pith_step /= 2) {
        PITH_UNROLL
        for (int pith_k = 2 * pith_step - 1; pith_k < pith_count; pith_k += 2 * pith_step) {
            const PITH_VALUE_ pith_block = pith_terms[pith_k - pith_step];
            pith_terms[pith_k - pith_step] = pith_terms[pith_k];
            pith_terms[pith_k] = PITH_JOINED_(pith_terms[pith_k], pith_block);
        }
    }
}
