/* Constants rounded to double, and to float (_F_). A LOW constant is what that rounding left out. */
#ifndef PITH_KERNEL_HOST_MATH_CONSTANTS_H_
#define PITH_KERNEL_HOST_MATH_CONSTANTS_H_

#define PITH_LN2_ 0x1.62e42fefa39efp-1
#define PITH_LN2_LOW_ 0x1.abc9e3b39803fp-56
#define PITH_LN2_F_ 0x1.62e43p-1f
#define PITH_LN2_LOW_F_ (-0x1.05c61p-29f)

#define PITH_LOG2_E_ 0x1.71547652b82fep0
#define PITH_LOG2_E_LOW_ 0x1.777d0ffda0d24p-56
#define PITH_LOG2_E_F_ 0x1.715476p0f
#define PITH_LOG2_E_LOW_F_ 0x1.4ae0cp-26f

#define PITH_LOG10_E_ 0x1.bcb7b1526e50ep-2
#define PITH_LOG10_E_LOW_ 0x1.95355baaafad3p-57
#define PITH_LOG10_E_F_ 0x1.bcb7b2p-2f
#define PITH_LOG10_E_LOW_F_ (-0x1.5b235ep-27f)

#define PITH_LOG10_2_ 0x1.34413509f79ffp-2
#define PITH_LOG10_2_LOW_ (-0x1.9dc1da994fd21p-59)
#define PITH_LOG10_2_F_ 0x1.344136p-2f
#define PITH_LOG10_2_LOW_F_ (-0x1.ec10cp-27f)

#define PITH_HALF_PI_ 0x1.921fb54442d18p0
#define PITH_HALF_PI_LOW_ 0x1.1a62633145c07p-54
#define PITH_HALF_PI_F_ 0x1.921fb6p0f
#define PITH_HALF_PI_LOW_F_ (-0x1.777a5cp-25f)

#endif
