/* Written by scripts/write_coefficients.py. A LOW constant is what rounding left of the one before, and
 * a SHORT one times any exponent is exact. A polynomial's error is its share of the result's. */
#ifndef PITH_KERNEL_MATH_COEFFICIENTS_H
#define PITH_KERNEL_MATH_COEFFICIENTS_H
/* clang-format off */

/* The bits of 2 / pi, after a word for its whole part. */
PITH_CONSTANT uint64_t pith_two_over_pi_[] = {
    0x0000000000000000UL, 0xA2F9836E4E441529UL, 0xFC2757D1F534DDC0UL, 0xDB6295993C439041UL,
    0xFE5163ABDEBBC561UL, 0xB7246E3A424DD2E0UL, 0x06492EEA09D1921CUL, 0xFE1DEB1CB129A73EUL,
    0xE88235F52EBB4484UL, 0xE99C7026B45F7E41UL, 0x3991D639835339F4UL, 0x9C845F8BBDF9283BUL,
    0x1FF897FFDE05980FUL, 0xEF2F118B5A0A6D1FUL, 0x6D367ECF27CB09B7UL, 0x4F463F669E5FEA2DUL,
    0x7527BAC7EBE5F17BUL, 0x3D0739F78A5292EAUL, 0x6BFB5FB11F8D5D08UL, 0x56033046FC7B6BABUL,
};

/* ---- float ---- */

#define PITH_LN2_F32_ (0x1.62e43p-1F)
#define PITH_LN2_LOW_F32_ (-0x1.05c61p-29F)
#define PITH_SHORT_LN2_F32_ (0x1.62e4p-1F)
#define PITH_SHORT_LN2_LOW_F32_ (0x1.7f7d1cp-20F)
#define PITH_SHORT_LOG10_2_F32_ (0x1.344p-2F)
#define PITH_SHORT_LOG10_2_LOW_F32_ (0x1.3509f8p-18F)
#define PITH_LOG2_E_F32_ (0x1.715476p0F)
#define PITH_LOG2_E_LOW_F32_ (0x1.4ae0cp-26F)
#define PITH_LOG10_E_F32_ (0x1.bcb7b2p-2F)
#define PITH_LOG10_E_LOW_F32_ (-0x1.5b235ep-27F)
#define PITH_HALF_PI_F32_ (0x1.921fb6p0F)
#define PITH_HALF_PI_LOW_F32_ (-0x1.777a5cp-25F)
#define PITH_HALF_PI_LOWEST_F32_ (-0x1.ee59dap-50F)
#define PITH_TWO_OVER_PI_F32_ (0x1.45f306p-1F)
#define PITH_SQRT_HALF_F32_ (0x1.6a09e6p-1F)
#define PITH_TWO_THIRDS_F32_ (0x1.555556p-1F)
#define PITH_TWO_THIRDS_LOW_F32_ (-0x1.555556p-26F)
#define PITH_ERFC_MIDDLE_F32_ (0x1.40c522p0F)
#define PITH_ERFC_MIDDLE_LOW_F32_ (0x1.afc93p-25F)
#define PITH_GAMMA_SLOPE_F32_ (0x1.b0ee6p-2F)
#define PITH_GAMMA_SLOPE_LOW_F32_ (0x1.c824f4p-28F)
#define PITH_STIRLING_F32_ (0x1.acfe3ap-2F)
#define PITH_STIRLING_LOW_F32_ (-0x1.e6d052p-27F)
#define PITH_SINC_CURVE_F32_ (-0x1.a51a66p0F)
#define PITH_SINC_CURVE_LOW_F32_ (-0x1.2983eap-27F)

/* e^x = 1 + x + x^2 P(x); error 2^-28.2 */
PITH_FUNCTION float pith_exp_fitf_(float x)
{
    float sum = 0x1.6a58b6p-10F;
    sum = pith_fmaf_(sum, x, 0x1.123b0ap-7F);
    sum = pith_fmaf_(sum, x, 0x1.5558a8p-5F);
    sum = pith_fmaf_(sum, x, 0x1.55549p-3F);
    return pith_fmaf_(sum, x, 0x1.fffffcp-2F);
}

/* 2^x = 1 + x P(x); error 2^-27.9 */
PITH_FUNCTION float pith_exp2_fitf_(float x)
{
    float sum = 0x1.3eb4ccp-13F;
    sum = pith_fmaf_(sum, x, 0x1.5f0b86p-10F);
    sum = pith_fmaf_(sum, x, 0x1.3b3208p-7F);
    sum = pith_fmaf_(sum, x, 0x1.c6af76p-5F);
    sum = pith_fmaf_(sum, x, 0x1.ebfbd6p-3F);
    return pith_fmaf_(sum, x, 0x1.62e43p-1F);
}

/* e^x - 1 = x + x^2 / 2 + x^3 P(x); error 2^-31.0 */
PITH_FUNCTION float pith_expm1_fitf_(float x)
{
    float sum = 0x1.9e0064p-13F;
    sum = pith_fmaf_(sum, x, 0x1.6d417cp-10F);
    sum = pith_fmaf_(sum, x, 0x1.11130cp-7F);
    sum = pith_fmaf_(sum, x, 0x1.5554f2p-5F);
    return pith_fmaf_(sum, x, 0x1.555554p-3F);
}

/* log(1 + x) = x log(e) + x^2 P(x); error 2^-27.8 */
PITH_FUNCTION float pith_log_fitf_(float x)
{
    const float square = x * x;
    float odd = 0x1.085c1ep-3F;
    odd = pith_fmaf_(odd, square, 0x1.226ea8p-3F);
    odd = pith_fmaf_(odd, square, 0x1.99a414p-3F);
    float sum = -0x1.38356ap-4F;
    sum = pith_fmaf_(sum, square, -0x1.0f40a8p-3F);
    sum = pith_fmaf_(sum, square, -0x1.5425bep-3F);
    sum = pith_fmaf_(sum, square, -0x1.000432p-2F);
    sum = pith_fmaf_(odd, x, sum);
    sum = pith_fmaf_(sum, x, 0x1.55555p-2F);
    return pith_fmaf_(sum, x, -0x1.fffff8p-2F);
}

/* log2(1 + x) = x log2(e) + x^2 P(x); error 2^-27.7 */
PITH_FUNCTION float pith_log2_fitf_(float x)
{
    const float square = x * x;
    float odd = 0x1.7dfb8p-3F;
    odd = pith_fmaf_(odd, square, 0x1.a2e932p-3F);
    odd = pith_fmaf_(odd, square, 0x1.277ee8p-2F);
    float sum = -0x1.c32002p-4F;
    sum = pith_fmaf_(sum, square, -0x1.877f02p-3F);
    sum = pith_fmaf_(sum, square, -0x1.eab168p-3F);
    sum = pith_fmaf_(sum, square, -0x1.715ac8p-2F);
    sum = pith_fmaf_(odd, x, sum);
    sum = pith_fmaf_(sum, x, 0x1.ec7094p-2F);
    return pith_fmaf_(sum, x, -0x1.71547p-1F);
}

/* log10(1 + x) = x log10(e) + x^2 P(x); error 2^-27.7 */
PITH_FUNCTION float pith_log10_fitf_(float x)
{
    const float square = x * x;
    float odd = 0x1.cbe3a4p-5F;
    odd = pith_fmaf_(odd, square, 0x1.f86bd4p-5F);
    odd = pith_fmaf_(odd, square, 0x1.63d004p-4F);
    float sum = -0x1.0fde08p-5F;
    sum = pith_fmaf_(sum, square, -0x1.d7410ep-5F);
    sum = pith_fmaf_(sum, square, -0x1.27700ap-4F);
    sum = pith_fmaf_(sum, square, -0x1.bcbf28p-4F);
    sum = pith_fmaf_(odd, x, sum);
    sum = pith_fmaf_(sum, x, 0x1.287a7p-3F);
    return pith_fmaf_(sum, x, -0x1.bcb7aap-3F);
}

/* 2 atanh(s) = 2 s + 2 s^3 / 3 + s^5 P(x), for x = s^2; error 2^-36.8 */
PITH_FUNCTION float pith_atanh_fitf_(float x)
{
    float sum = 0x1.dfa076p-3F;
    sum = pith_fmaf_(sum, x, 0x1.245282p-2F);
    return pith_fmaf_(sum, x, 0x1.999ap-2F);
}

/* sin(s) = s + s^3 P(x), for x = s^2; error 2^-32.2 */
PITH_FUNCTION float pith_sin_fitf_(float x)
{
    float sum = 0x1.77c732p-19F;
    sum = pith_fmaf_(sum, x, -0x1.a0483p-13F);
    sum = pith_fmaf_(sum, x, 0x1.111164p-7F);
    return pith_fmaf_(sum, x, -0x1.555556p-3F);
}

/* cos(s) = 1 - x / 2 + x^2 P(x), for x = s^2; error 2^-32.9 */
PITH_FUNCTION float pith_cos_fitf_(float x)
{
    float sum = 0x1.99e428p-16F;
    sum = pith_fmaf_(sum, x, -0x1.6c0c2p-10F);
    return pith_fmaf_(sum, x, 0x1.55554ap-5F);
}

/* asin(s) = s + s^3 P(x), for x = s^2; error 2^-27.6 */
PITH_FUNCTION float pith_asin_fitf_(float x)
{
    float sum = 0x1.5959aap-5F;
    sum = pith_fmaf_(sum, x, 0x1.8c415ap-6F);
    sum = pith_fmaf_(sum, x, 0x1.747b72p-5F);
    sum = pith_fmaf_(sum, x, 0x1.330206p-4F);
    return pith_fmaf_(sum, x, 0x1.5555c8p-3F);
}

/* atan(s) = s + s^3 P(x), for x = s^2; error 2^-28.5 */
PITH_FUNCTION float pith_atan_fitf_(float x)
{
    const float square = x * x;
    float odd = 0x1.6527a6p-7F;
    odd = pith_fmaf_(odd, square, 0x1.da89d2p-5F);
    odd = pith_fmaf_(odd, square, 0x1.c092dcp-4F);
    float sum = -0x1.d5546ap-10F;
    sum = pith_fmaf_(sum, square, -0x1.fe56fap-6F);
    sum = pith_fmaf_(sum, square, -0x1.5820e8p-4F);
    sum = pith_fmaf_(sum, square, -0x1.2420fap-3F);
    sum = pith_fmaf_(odd, x, sum);
    sum = pith_fmaf_(sum, x, 0x1.9991eap-3F);
    return pith_fmaf_(sum, x, -0x1.55553ep-2F);
}

/* sinh(s) = s + s^3 P(x), for x = s^2; error 2^-31.4 */
PITH_FUNCTION float pith_sinh_fitf_(float x)
{
    float sum = 0x1.7677a8p-19F;
    sum = pith_fmaf_(sum, x, 0x1.a01c2p-13F);
    sum = pith_fmaf_(sum, x, 0x1.1110eap-7F);
    return pith_fmaf_(sum, x, 0x1.555556p-3F);
}

/* tanh(s) = s + s^3 P(x), for x = s^2; error 2^-27.7 */
PITH_FUNCTION float pith_tanh_fitf_(float x)
{
    float sum = -0x1.758facp-8F;
    sum = pith_fmaf_(sum, x, 0x1.5211c4p-6F);
    sum = pith_fmaf_(sum, x, -0x1.b838ap-5F);
    sum = pith_fmaf_(sum, x, 0x1.110704p-3F);
    return pith_fmaf_(sum, x, -0x1.555532p-2F);
}

/* erf(s) = s + s P(x), for x = s^2; error 2^-29.3 */
PITH_FUNCTION float pith_erf_fitf_(float x)
{
    float sum = 0x1.4916f2p-14F;
    sum = pith_fmaf_(sum, x, -0x1.a3d7ecp-11F);
    sum = pith_fmaf_(sum, x, 0x1.54017p-8F);
    sum = pith_fmaf_(sum, x, -0x1.b7f88cp-6F);
    sum = pith_fmaf_(sum, x, 0x1.ce2cf2p-4F);
    sum = pith_fmaf_(sum, x, -0x1.81273ep-2F);
    return pith_fmaf_(sum, x, 0x1.06eba8p-3F);
}

/* erf(1 + x) = 1 - e^P(x); error 2^-26.9 */
PITH_FUNCTION float pith_erf_tail_fitf_(float x)
{
    float sum = 0x1.726bap-13F;
    sum = pith_fmaf_(sum, x, -0x1.d4e1dap-10F);
    sum = pith_fmaf_(sum, x, 0x1.423c1ep-7F);
    sum = pith_fmaf_(sum, x, -0x1.53a776p-5F);
    sum = pith_fmaf_(sum, x, -0x1.afaec8p-1F);
    sum = pith_fmaf_(sum, x, -0x1.51c99ep1F);
    return pith_fmaf_(sum, x, -0x1.d97fcp0F);
}

/* erfc(s) e^(s^2) (1 + 2 s) = G(x) = G(0) + x P(x), for x = (s - 3) / (s + 3); error 2^-28.4 */
PITH_FUNCTION float pith_erfc_fitf_(float x)
{
    const float square = x * x;
    float odd = -0x1.16b386p-12F;
    odd = pith_fmaf_(odd, square, 0x1.0661d6p-9F);
    odd = pith_fmaf_(odd, square, -0x1.85e78cp-6F);
    odd = pith_fmaf_(odd, square, -0x1.e888a6p-4F);
    float sum = -0x1.95708p-11F;
    sum = pith_fmaf_(sum, square, 0x1.501bbep-9F);
    sum = pith_fmaf_(sum, square, 0x1.17be56p-4F);
    sum = pith_fmaf_(sum, square, 0x1.0983fap-3F);
    sum = pith_fmaf_(odd, x, sum);
    sum = pith_fmaf_(sum, x, -0x1.85a19p-5F);
    return pith_fmaf_(sum, x, -0x1.15c088p-3F);
}

/* ln gamma(2 + x) = (1 - euler) x + x^2 P(x); error 2^-31.4 */
PITH_FUNCTION float pith_gamma_fitf_(float x)
{
    const float square = x * x;
    float odd = -0x1.08e2fep-12F;
    odd = pith_fmaf_(odd, square, -0x1.37043ep-10F);
    odd = pith_fmaf_(odd, square, -0x1.e40dep-8F);
    float sum = 0x1.7127a2p-14F;
    sum = pith_fmaf_(sum, square, 0x1.115dp-11F);
    sum = pith_fmaf_(sum, square, 0x1.7a8544p-9F);
    sum = pith_fmaf_(sum, square, 0x1.513306p-6F);
    sum = pith_fmaf_(odd, x, sum);
    sum = pith_fmaf_(sum, x, -0x1.13dffep-4F);
    return pith_fmaf_(sum, x, 0x1.4a34ccp-2F);
}

/* ln gamma(z) = (z - 1/2) ln z - z + ln(2 pi) / 2 + P(x) / z, for x = 1 / z^2; error 2^-31.6 */
PITH_FUNCTION float pith_stirling_fitf_(float x)
{
    float sum = -0x1.b08772p-12F;
    sum = pith_fmaf_(sum, x, 0x1.975a56p-11F);
    sum = pith_fmaf_(sum, x, -0x1.6c033cp-9F);
    return pith_fmaf_(sum, x, 0x1.555554p-4F);
}

/* sin(pi s) / (pi s) = 1 - pi^2 x / 6 + x^2 P(x), for x = s^2; error 2^-33.8 */
PITH_FUNCTION float pith_sinc_fitf_(float x)
{
    float sum = -0x1.25c06cp-9F;
    sum = pith_fmaf_(sum, x, 0x1.abf5a6p-6F);
    sum = pith_fmaf_(sum, x, -0x1.86a74ep-3F);
    return pith_fmaf_(sum, x, 0x1.9f9cbp-1F);
}

/* ---- double ---- */

#define PITH_LN2_F64_ (0x1.62e42fefa39efp-1)
#define PITH_LN2_LOW_F64_ (0x1.abc9e3b39803fp-56)
#define PITH_SHORT_LN2_F64_ (0x1.62e42fefa4p-1)
#define PITH_SHORT_LN2_LOW_F64_ (-0x1.8432a1b0e2634p-43)
#define PITH_SHORT_LOG10_2_F64_ (0x1.34413509f8p-2)
#define PITH_SHORT_LOG10_2_LOW_F64_ (-0x1.80433b83b532ap-44)
#define PITH_LOG2_E_F64_ (0x1.71547652b82fep0)
#define PITH_LOG2_E_LOW_F64_ (0x1.777d0ffda0d24p-56)
#define PITH_LOG10_E_F64_ (0x1.bcb7b1526e50ep-2)
#define PITH_LOG10_E_LOW_F64_ (0x1.95355baaafad3p-57)
#define PITH_HALF_PI_F64_ (0x1.921fb54442d18p0)
#define PITH_HALF_PI_LOW_F64_ (0x1.1a62633145c07p-54)
#define PITH_HALF_PI_LOWEST_F64_ (-0x1.f1976b7ed8fbcp-110)
#define PITH_TWO_OVER_PI_F64_ (0x1.45f306dc9c883p-1)
#define PITH_SQRT_HALF_F64_ (0x1.6a09e667f3bcdp-1)
#define PITH_TWO_THIRDS_F64_ (0x1.5555555555555p-1)
#define PITH_TWO_THIRDS_LOW_F64_ (0x1.5555555555555p-55)
#define PITH_ERFC_MIDDLE_F64_ (0x1.40c522d7e4987p0)
#define PITH_ERFC_MIDDLE_LOW_F64_ (0x1.a19969d5cf11fp-55)
#define PITH_GAMMA_SLOPE_F64_ (0x1.b0ee6072093cep-2)
#define PITH_GAMMA_SLOPE_LOW_F64_ (0x1.6cb90701fbfabp-58)
#define PITH_STIRLING_F64_ (0x1.acfe390c97d69p-2)
#define PITH_STIRLING_LOW_F64_ (0x1.3494bc9001442p-56)
#define PITH_SINC_CURVE_F64_ (-0x1.a51a6625307d3p0)
#define PITH_SINC_CURVE_LOW_F64_ (-0x1.1873d8912200cp-55)

/* e^x = 1 + x + x^2 P(x); error 2^-57.9 */
PITH_FUNCTION double pith_exp_fit_(double x)
{
    const double square = x * x;
    double odd = 0x1.ad8a3f82afa34p-26;
    odd = pith_fma_(odd, square, 0x1.71df20271e223p-19);
    odd = pith_fma_(odd, square, 0x1.a01a012bef985p-13);
    odd = pith_fma_(odd, square, 0x1.1111111127931p-7);
    double sum = 0x1.28aec5805d858p-22;
    sum = pith_fma_(sum, square, 0x1.a01998a22041ep-16);
    sum = pith_fma_(sum, square, 0x1.6c16c184aec9dp-10);
    sum = pith_fma_(sum, square, 0x1.555555555061ap-5);
    sum = pith_fma_(odd, x, sum);
    sum = pith_fma_(sum, x, 0x1.55555555554fap-3);
    return pith_fma_(sum, x, 0x1.000000000000ap-1);
}

/* 2^x = 1 + x P(x); error 2^-57.4 */
PITH_FUNCTION double pith_exp2_fit_(double x)
{
    const double square = x * x;
    double odd = 0x1.e61af3c2bd8e1p-28;
    odd = pith_fma_(odd, square, 0x1.62bfc7d7dee4ep-20);
    odd = pith_fma_(odd, square, 0x1.4309130ebe981p-13);
    odd = pith_fma_(odd, square, 0x1.3b2ab6fba01b2p-7);
    double sum = 0x1.e9558cbf9b679p-32;
    sum = pith_fma_(sum, square, 0x1.b525354c54d7dp-24);
    sum = pith_fma_(sum, square, 0x1.ffcbfc5e693fap-17);
    sum = pith_fma_(sum, square, 0x1.5d87fe78a0012p-10);
    sum = pith_fma_(sum, square, 0x1.c6b08d704a127p-5);
    sum = pith_fma_(odd, x, sum);
    sum = pith_fma_(sum, x, 0x1.ebfbdff82c5a4p-3);
    return pith_fma_(sum, x, 0x1.62e42fefa39efp-1);
}

/* e^x - 1 = x + x^2 / 2 + x^3 P(x); error 2^-61.5 */
PITH_FUNCTION double pith_expm1_fit_(double x)
{
    const double square = x * x;
    double odd = 0x1.1f1ae5c83ef5cp-29;
    odd = pith_fma_(odd, square, 0x1.27e5130847741p-22);
    odd = pith_fma_(odd, square, 0x1.a01a018e1057bp-16);
    odd = pith_fma_(odd, square, 0x1.6c16c16c1ab18p-10);
    double sum = 0x1.af5ff51752196p-26;
    sum = pith_fma_(sum, square, 0x1.71ddf7b1465c3p-19);
    sum = pith_fma_(sum, square, 0x1.a01a01b01f256p-13);
    sum = pith_fma_(sum, square, 0x1.111111110f62dp-7);
    sum = pith_fma_(odd, x, sum);
    sum = pith_fma_(sum, x, 0x1.555555555554dp-5);
    return pith_fma_(sum, x, 0x1.5555555555559p-3);
}

/* log(1 + x) = x log(e) + x^2 P(x); error 2^-59.0 */
PITH_FUNCTION double pith_log_fit_(double x)
{
    const double square = x * x;
    double odd = 0x1.d622a2e08147ep-5;
    odd = pith_fma_(odd, square, 0x1.ba9dfa31aa4f9p-5);
    odd = pith_fma_(odd, square, 0x1.dcb09316a757p-5);
    odd = pith_fma_(odd, square, 0x1.116a558ef66dfp-4);
    odd = pith_fma_(odd, square, 0x1.3b0d531122e88p-4);
    odd = pith_fma_(odd, square, 0x1.745d5be681244p-4);
    odd = pith_fma_(odd, square, 0x1.c71c700e4e93p-4);
    odd = pith_fma_(odd, square, 0x1.24924927b48d1p-3);
    odd = pith_fma_(odd, square, 0x1.9999999993f17p-3);
    double sum = -0x1.925cc6a19635p-6;
    sum = pith_fma_(sum, square, -0x1.0174e1fb56883p-4);
    sum = pith_fma_(sum, square, -0x1.b3cc809967fb1p-5);
    sum = pith_fma_(sum, square, -0x1.00ddaeef6d0a8p-4);
    sum = pith_fma_(sum, square, -0x1.2487eb788c41ep-4);
    sum = pith_fma_(sum, square, -0x1.55558aaf661fep-4);
    sum = pith_fma_(sum, square, -0x1.999999f536b93p-4);
    sum = pith_fma_(sum, square, -0x1.fffffff6f3ddbp-4);
    sum = pith_fma_(sum, square, -0x1.5555555566e6ap-3);
    sum = pith_fma_(sum, square, -0x1.ffffffffffebep-3);
    sum = pith_fma_(odd, x, sum);
    sum = pith_fma_(sum, x, 0x1.5555555555572p-2);
    return pith_fma_(sum, x, -0x1p-1);
}

/* log2(1 + x) = x log2(e) + x^2 P(x); error 2^-58.9 */
PITH_FUNCTION double pith_log2_fit_(double x)
{
    const double square = x * x;
    double odd = 0x1.53c337dc8f915p-4;
    odd = pith_fma_(odd, square, 0x1.3f05131e391c2p-4);
    odd = pith_fma_(odd, square, 0x1.57e76023d227bp-4);
    odd = pith_fma_(odd, square, 0x1.8a736c2f0aa3ap-4);
    odd = pith_fma_(odd, square, 0x1.c68634ecada65p-4);
    odd = pith_fma_(odd, square, 0x1.0c9ab5e557949p-3);
    odd = pith_fma_(odd, square, 0x1.484b129a8077cp-3);
    odd = pith_fma_(odd, square, 0x1.a61762ac33244p-3);
    odd = pith_fma_(odd, square, 0x1.2776c50ef5a91p-2);
    double sum = -0x1.234939722c5f9p-5;
    sum = pith_fma_(sum, square, -0x1.736fa4321081fp-4);
    sum = pith_fma_(sum, square, -0x1.3a4ca507a4d3ep-4);
    sum = pith_fma_(sum, square, -0x1.7298672a3e289p-4);
    sum = pith_fma_(sum, square, -0x1.a607ee9867b58p-4);
    sum = pith_fma_(sum, square, -0x1.ec70f3ae8ebc2p-4);
    sum = pith_fma_(sum, square, -0x1.2776c52009de7p-3);
    sum = pith_fma_(sum, square, -0x1.7154764d76e01p-3);
    sum = pith_fma_(sum, square, -0x1.ec709dc3b4c7dp-3);
    sum = pith_fma_(sum, square, -0x1.71547652b825ep-2);
    sum = pith_fma_(odd, x, sum);
    sum = pith_fma_(sum, x, 0x1.ec709dc3a0427p-2);
    return pith_fma_(sum, x, -0x1.71547652b82fep-1);
}

/* log10(1 + x) = x log10(e) + x^2 P(x); error 2^-59.0 */
PITH_FUNCTION double pith_log10_fit_(double x)
{
    const double square = x * x;
    double odd = 0x1.9297bc2e7f3c2p-6;
    odd = pith_fma_(odd, square, 0x1.82c9e224ba9f4p-6);
    odd = pith_fma_(odd, square, 0x1.9da7f5dee91cbp-6);
    odd = pith_fma_(odd, square, 0x1.db0179853693dp-6);
    odd = pith_fma_(odd, square, 0x1.11a65edbc4713p-5);
    odd = pith_fma_(odd, square, 0x1.436e8f676a3bfp-5);
    odd = pith_fma_(odd, square, 0x1.8b4df172d287fp-5);
    odd = pith_fma_(odd, square, 0x1.fc3fa61a6e547p-5);
    odd = pith_fma_(odd, square, 0x1.63c6277520539p-4);
    double sum = -0x1.541c3e00ac8a8p-7;
    sum = pith_fma_(sum, square, -0x1.bf19bbf819631p-6);
    sum = pith_fma_(sum, square, -0x1.7b223539d8071p-6);
    sum = pith_fma_(sum, square, -0x1.be1273946674dp-6);
    sum = pith_fma_(sum, square, -0x1.fc32350978163p-6);
    sum = pith_fma_(sum, square, -0x1.287a7c1bf37c5p-5);
    sum = pith_fma_(sum, square, -0x1.63c6297afc603p-5);
    sum = pith_fma_(sum, square, -0x1.bcb7b13f50f5ap-5);
    sum = pith_fma_(sum, square, -0x1.287a7637189f2p-4);
    sum = pith_fma_(sum, square, -0x1.bcb7b1526e17fp-4);
    sum = pith_fma_(odd, x, sum);
    sum = pith_fma_(sum, x, 0x1.287a7636f4376p-3);
    return pith_fma_(sum, x, -0x1.bcb7b1526e50fp-3);
}

/* 2 atanh(s) = 2 s + 2 s^3 / 3 + s^5 P(x), for x = s^2; error 2^-66.3 */
PITH_FUNCTION double pith_atanh_fit_(double x)
{
    double sum = 0x1.0e4254b5506b6p-3;
    sum = pith_fma_(sum, x, 0x1.0f7ff266c683p-3);
    sum = pith_fma_(sum, x, 0x1.3b1eebb2dff8fp-3);
    sum = pith_fma_(sum, x, 0x1.745ce9e509008p-3);
    sum = pith_fma_(sum, x, 0x1.c71c722d625ffp-3);
    sum = pith_fma_(sum, x, 0x1.2492492457d7cp-2);
    return pith_fma_(sum, x, 0x1.9999999999b3p-2);
}

/* sin(s) = s + s^3 P(x), for x = s^2; error 2^-57.9 */
PITH_FUNCTION double pith_sin_fit_(double x)
{
    double sum = 0x1.5d8e2c5ca729bp-33;
    sum = pith_fma_(sum, x, -0x1.ae5e54534006bp-26);
    sum = pith_fma_(sum, x, 0x1.71de355ede457p-19);
    sum = pith_fma_(sum, x, -0x1.a01a019bf1f8cp-13);
    sum = pith_fma_(sum, x, 0x1.111111110f75cp-7);
    return pith_fma_(sum, x, -0x1.5555555555548p-3);
}

/* cos(s) = 1 - x / 2 + x^2 P(x), for x = s^2; error 2^-63.9 */
PITH_FUNCTION double pith_cos_fit_(double x)
{
    double sum = -0x1.8fa6a7bb7bd9bp-37;
    sum = pith_fma_(sum, x, 0x1.1ee9dc17500f8p-29);
    sum = pith_fma_(sum, x, -0x1.27e4f7f1fd4ccp-22);
    sum = pith_fma_(sum, x, 0x1.a01a019c8fafcp-16);
    sum = pith_fma_(sum, x, -0x1.6c16c16c15019p-10);
    return pith_fma_(sum, x, 0x1.555555555554bp-5);
}

/* asin(s) = s + s^3 P(x), for x = s^2; error 2^-55.9 */
PITH_FUNCTION double pith_asin_fit_(double x)
{
    const double square = x * x;
    double odd = 0x1.056b6bbc0fbafp-5;
    odd = pith_fma_(odd, square, 0x1.3ff0e73f2e738p-6);
    odd = pith_fma_(odd, square, 0x1.8ec25b411fa72p-7);
    odd = pith_fma_(odd, square, 0x1.1c6be075ee572p-6);
    odd = pith_fma_(odd, square, 0x1.f1c72c3840962p-6);
    double sum = -0x1.09cd46f98e6bap-6;
    sum = pith_fma_(sum, square, 0x1.abd4da40e2fb9p-8);
    sum = pith_fma_(sum, square, 0x1.c6fdd9de8e28cp-7);
    sum = pith_fma_(sum, square, 0x1.6e89f45346ac7p-6);
    sum = pith_fma_(sum, square, 0x1.6db6db427c348p-5);
    sum = pith_fma_(odd, x, sum);
    sum = pith_fma_(sum, x, 0x1.333333336e7fp-4);
    return pith_fma_(sum, x, 0x1.555555555539p-3);
}

/* atan(s) = s + s^3 P(x), for x = s^2; error 2^-57.6 */
PITH_FUNCTION double pith_atan_fit_(double x)
{
    const double square = x * x;
    double odd = 0x1.bb6a4b9f73b3cp-17;
    odd = pith_fma_(odd, square, 0x1.b398ce09467cfp-11);
    odd = pith_fma_(odd, square, 0x1.d772d7321058cp-8);
    odd = pith_fma_(odd, square, 0x1.6820ffe85bc49p-6);
    odd = pith_fma_(odd, square, 0x1.2c26bcf5f69e3p-5);
    odd = pith_fma_(odd, square, 0x1.82d9497f2e19bp-5);
    odd = pith_fma_(odd, square, 0x1.e1bb88f18baadp-5);
    odd = pith_fma_(odd, square, 0x1.3b13663f89e4p-4);
    odd = pith_fma_(odd, square, 0x1.c71c717f42da4p-4);
    double sum = -0x1.3ee2f366eb4e1p-13;
    sum = pith_fma_(sum, square, -0x1.79f2d12658d4ap-9);
    sum = pith_fma_(sum, square, -0x1.c75ce5193edd8p-7);
    sum = pith_fma_(sum, square, -0x1.e9e2b7745a583p-6);
    sum = pith_fma_(sum, square, -0x1.59a019ffef8d9p-5);
    sum = pith_fma_(sum, square, -0x1.ae5df736da351p-5);
    sum = pith_fma_(sum, square, -0x1.110e4e7e29ffbp-4);
    sum = pith_fma_(sum, square, -0x1.745d11a5de893p-4);
    sum = pith_fma_(sum, square, -0x1.249249237c8cap-3);
    sum = pith_fma_(odd, x, sum);
    sum = pith_fma_(sum, x, 0x1.99999999954cp-3);
    return pith_fma_(sum, x, -0x1.5555555555525p-2);
}

/* sinh(s) = s + s^3 P(x), for x = s^2; error 2^-61.5 */
PITH_FUNCTION double pith_sinh_fit_(double x)
{
    double sum = 0x1.b5318850a9891p-41;
    sum = pith_fma_(sum, x, 0x1.6118d5fb0bb79p-33);
    sum = pith_fma_(sum, x, 0x1.ae646b66196b8p-26);
    sum = pith_fma_(sum, x, 0x1.71de3a40377dcp-19);
    sum = pith_fma_(sum, x, 0x1.a01a01a031b1fp-13);
    sum = pith_fma_(sum, x, 0x1.111111111103fp-7);
    return pith_fma_(sum, x, 0x1.5555555555556p-3);
}

/* tanh(s) = s + s^3 P(x), for x = s^2; error 2^-56.4 */
PITH_FUNCTION double pith_tanh_fit_(double x)
{
    const double square = x * x;
    double odd = 0x1.438f322d0d8bp-14;
    odd = pith_fma_(odd, square, 0x1.3365f3239e115p-11);
    odd = pith_fma_(odd, square, 0x1.d6cf277a1fa3cp-9);
    odd = pith_fma_(odd, square, 0x1.664f477a9f98fp-6);
    double sum = -0x1.0da3a1bc60d71p-16;
    sum = pith_fma_(sum, square, -0x1.df548e3ab794fp-13);
    sum = pith_fma_(sum, square, -0x1.7d689dd82e906p-10);
    sum = pith_fma_(sum, square, -0x1.226e1626bd83p-7);
    sum = pith_fma_(sum, square, -0x1.ba1ba1b504c03p-5);
    sum = pith_fma_(odd, x, sum);
    sum = pith_fma_(sum, x, 0x1.111111110aca3p-3);
    return pith_fma_(sum, x, -0x1.55555555554ffp-2);
}

/* erf(s) = s + s P(x), for x = s^2; error 2^-56.0 */
PITH_FUNCTION double pith_erf_fit_(double x)
{
    const double square = x * x;
    double odd = -0x1.ab136970f52b5p-31;
    odd = pith_fma_(odd, square, -0x1.5bfe588500a7cp-23);
    odd = pith_fma_(odd, square, -0x1.f4ca1fcfb3304p-17);
    odd = pith_fma_(odd, square, -0x1.c02db0144c896p-11);
    odd = pith_fma_(odd, square, -0x1.b82ce311edfd3p-6);
    double sum = 0x1.d6e311c60f273p-27;
    sum = pith_fma_(sum, square, 0x1.b97e3f4e3a5ecp-20);
    sum = pith_fma_(sum, square, 0x1.f9a2b74d41c63p-14);
    sum = pith_fma_(sum, square, 0x1.565bccf7e097bp-8);
    sum = pith_fma_(sum, square, 0x1.ce2f21a0408cfp-4);
    sum = pith_fma_(odd, x, sum);
    sum = pith_fma_(sum, x, -0x1.812746b0379b2p-2);
    return pith_fma_(sum, x, 0x1.06eba8214db68p-3);
}

/* erf(1 + x) = 1 - e^P(x); error 2^-56.9 */
PITH_FUNCTION double pith_erf_tail_fit_(double x)
{
    const double square = x * x;
    double odd = -0x1.5abd92bc56489p-38;
    odd = pith_fma_(odd, square, -0x1.6e550038a66e2p-30);
    odd = pith_fma_(odd, square, -0x1.2184eed8bc037p-25);
    odd = pith_fma_(odd, square, 0x1.b42bec381b0ep-23);
    odd = pith_fma_(odd, square, 0x1.446d9df6ded73p-17);
    odd = pith_fma_(odd, square, 0x1.b928a9363beafp-16);
    odd = pith_fma_(odd, square, -0x1.033f5b4b5db74p-9);
    odd = pith_fma_(odd, square, -0x1.5477f09a2628fp-5);
    double sum = 0x1.096c823572b89p-33;
    sum = pith_fma_(sum, square, 0x1.277496ce440e7p-27);
    sum = pith_fma_(sum, square, 0x1.f9b23b73834eep-25);
    sum = pith_fma_(sum, square, -0x1.1dcfb0a233c51p-19);
    sum = pith_fma_(sum, square, -0x1.c849a83fef35bp-16);
    sum = pith_fma_(sum, square, 0x1.f1b08ee90c35p-13);
    sum = pith_fma_(sum, square, 0x1.48c9d38e90074p-7);
    sum = pith_fma_(sum, square, -0x1.afabc11a2a893p-1);
    sum = pith_fma_(odd, x, sum);
    sum = pith_fma_(sum, x, -0x1.51c9b0006c228p1);
    return pith_fma_(sum, x, -0x1.d97fbf27aa2a1p0);
}

/* erfc(s) e^(s^2) (1 + 2 s) = G(x) = G(0) + x P(x), for x = (s - 3) / (s + 3); error 2^-57.2 */
PITH_FUNCTION double pith_erfc_fit_(double x)
{
    const double square = x * x;
    double odd = -0x1.ae39a0d56320ep-28;
    odd = pith_fma_(odd, square, 0x1.5a99274c610e5p-25);
    odd = pith_fma_(odd, square, -0x1.32afca77b186p-23);
    odd = pith_fma_(odd, square, 0x1.81f7d9c9aa572p-22);
    odd = pith_fma_(odd, square, -0x1.89c56577cdfb4p-21);
    odd = pith_fma_(odd, square, 0x1.4c353804bb84ap-18);
    odd = pith_fma_(odd, square, -0x1.b912af85f8807p-14);
    odd = pith_fma_(odd, square, 0x1.ef1bddca19649p-10);
    odd = pith_fma_(odd, square, -0x1.8574c40c73c01p-6);
    odd = pith_fma_(odd, square, -0x1.e88b803a4791fp-4);
    double sum = -0x1.08426dbe45434p-30;
    sum = pith_fma_(sum, square, -0x1.a10153e8638dap-28);
    sum = pith_fma_(sum, square, 0x1.8304a36c5eae4p-24);
    sum = pith_fma_(sum, square, -0x1.4538a40f74f6fp-21);
    sum = pith_fma_(sum, square, 0x1.d135c9b4857fbp-19);
    sum = pith_fma_(sum, square, -0x1.5130f28689175p-16);
    sum = pith_fma_(sum, square, 0x1.0659e17514791p-13);
    sum = pith_fma_(sum, square, -0x1.98db4d851020cp-11);
    sum = pith_fma_(sum, square, 0x1.4b884e2d07935p-9);
    sum = pith_fma_(sum, square, 0x1.17ca2877fb6fbp-4);
    sum = pith_fma_(sum, square, 0x1.098366a5b449fp-3);
    sum = pith_fma_(odd, x, sum);
    sum = pith_fma_(sum, x, -0x1.85a15c58aa68ap-5);
    return pith_fma_(sum, x, -0x1.15c084bb9e8efp-3);
}

/* ln gamma(2 + x) = (1 - euler) x + x^2 P(x); error 2^-60.5 */
PITH_FUNCTION double pith_gamma_fit_(double x)
{
    const double square = x * x;
    double odd = -0x1.9a856ea37fc9fp-26;
    odd = pith_fma_(odd, square, -0x1.c3e79ff7d8c86p-24);
    odd = pith_fma_(odd, square, -0x1.dddc69b58dc02p-22);
    odd = pith_fma_(odd, square, -0x1.11eb6662e4c6cp-19);
    odd = pith_fma_(odd, square, -0x1.3cb96dd606282p-17);
    odd = pith_fma_(odd, square, -0x1.78de774f6080dp-15);
    odd = pith_fma_(odd, square, -0x1.d3fd4be6a4b1ep-13);
    odd = pith_fma_(odd, square, -0x1.38ac5c2ccfb65p-10);
    odd = pith_fma_(odd, square, -0x1.e404fc218e23ep-8);
    double sum = 0x1.2031e7740ecc5p-24;
    sum = pith_fma_(sum, square, 0x1.a9f72c6d50bddp-23);
    sum = pith_fma_(sum, square, 0x1.01e4473f6120ap-20);
    sum = pith_fma_(sum, square, 0x1.257e826f24dbap-18);
    sum = pith_fma_(sum, square, 0x1.580ee819b0583p-16);
    sum = pith_fma_(sum, square, 0x1.a127a8ce10099p-14);
    sum = pith_fma_(sum, square, 0x1.0b36af9962429p-11);
    sum = pith_fma_(sum, square, 0x1.7add6ead81f07p-9);
    sum = pith_fma_(sum, square, 0x1.51322ac7d86cbp-6);
    sum = pith_fma_(odd, x, sum);
    sum = pith_fma_(sum, x, -0x1.13e001a557609p-4);
    return pith_fma_(sum, x, 0x1.4a34cc4a60fa6p-2);
}

/* ln gamma(z) = (z - 1/2) ln z - z + ln(2 pi) / 2 + P(x) / z, for x = 1 / z^2; error 2^-57.7 */
PITH_FUNCTION double pith_stirling_fit_(double x)
{
    const double square = x * x;
    double odd = -0x1.e1e96402541bap-2;
    odd = pith_fma_(odd, square, -0x1.057d7a91cd528p-2);
    odd = pith_fma_(odd, square, -0x1.7a46ec962260ap-6);
    odd = pith_fma_(odd, square, -0x1.f346ffdfc5a36p-10);
    odd = pith_fma_(odd, square, -0x1.3812c436074b9p-11);
    double sum = 0x1.014bb4483b1p-1;
    sum = pith_fma_(sum, square, 0x1.5eef83bfbfe47p-4);
    sum = pith_fma_(sum, square, 0x1.8dcaaa7e651e2p-8);
    sum = pith_fma_(sum, square, 0x1.b924f08b5e6b1p-11);
    sum = pith_fma_(sum, square, 0x1.a019ffdb8c86ap-11);
    sum = pith_fma_(odd, x, sum);
    sum = pith_fma_(sum, x, -0x1.6c16c16b97b6p-9);
    return pith_fma_(sum, x, 0x1.555555555554p-4);
}

/* sin(pi s) / (pi s) = 1 - pi^2 x / 6 + x^2 P(x), for x = s^2; error 2^-61.2 */
PITH_FUNCTION double pith_sinc_fit_(double x)
{
    double sum = 0x1.075cb65ba8a39p-22;
    sum = pith_fma_(sum, x, -0x1.d3e8481e13b7cp-18);
    sum = pith_fma_(sum, x, 0x1.3746a71a34366p-13);
    sum = pith_fma_(sum, x, -0x1.338169aba3aa6p-9);
    sum = pith_fma_(sum, x, 0x1.ac6805ccd8dcap-6);
    sum = pith_fma_(sum, x, -0x1.86a8e4720aca3p-3);
    return pith_fma_(sum, x, 0x1.9f9cb402bc44p-1);
}

/* clang-format on */
#endif
