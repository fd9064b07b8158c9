/* An iteration walks along the channels of one position. It adds up each window afresh, which loses nothing
 * to cancellation. `by_roots` says that beta is 3/4. */
#include <pith/kernel.h>

PITH_FUSE_PRODUCTS;

enum { MAX_WINDOW = 15 };

typedef struct lrn_settings {
    float k, alpha_over_n, beta;
} lrn_settings;

static inline void push(float *latest, int window, float value)
{
    for (int age = window - 1; age > 0; age--)
        latest[age] = latest[age - 1];
    latest[0] = value;
}

/* x^(-1/4) for a normal x, without a division: a quarter of the exponent, which is within 4%, and twice the
 * first terms of the series for what is missing. */
static inline float inverse_fourth_root(float x)
{
    float root = pith_f32_from_bits(0x4F58CAE5U - pith_f32_bits(x) / 4);
    for (int step = 0; step < 2; step++) {
        const float missing = 1 - x * (root * root) * (root * root);
        root += root * missing * (1.0F / 4 + 5.0F / 32 * missing);
    }
    return root;
}

/* omega^-beta and omega^-1 */
typedef struct weights {
    float power, inverse;
} weights;

static inline weights weigh(lrn_settings s, int by_roots, float squares)
{
    const float omega = s.k + s.alpha_over_n * squares;
    if (!by_roots)
        return (weights){powf(omega, -s.beta), 1 / omega};
    const float root = inverse_fourth_root(omega);
    return (weights){root * root * root, root * root * root * root};
}

PITH_FOR_2D(lrn_forward, sample, position, (FIXED, int, window), (FIXED, int, by_roots),
            (VALUE, lrn_settings, s), (VALUE, pith_index, channels), (VALUE, pith_index, positions),
            (IN, float, x), (OUT, float, y))
{
    const pith_index origin = sample * channels * positions + position;
    for (pith_index c = 0; c < channels; c++) {
        float squares = 0;
        for (int d = -(window / 2); d <= window / 2; d++)
            if (c + d >= 0 && c + d < channels)
                squares += x[origin + (c + d) * positions] * x[origin + (c + d) * positions];
        y[origin + c * positions] = x[origin + c * positions] * weigh(s, by_roots, squares).power;
    }
}

/* Each array has the latest values, the newest first, and zeros for channels that do not exist.
 * The terms of channel c complete the result for c - reach. `direct` is dy omega^-beta, and `shared` that
 * times x / omega. */
PITH_FOR_2D(lrn_backward, sample, position, (FIXED, int, window), (FIXED, int, by_roots),
            (VALUE, lrn_settings, s), (VALUE, pith_index, channels), (VALUE, pith_index, positions),
            (IN, float, x), (IN, float, dy), (OUT, float, dx))
{
    const pith_index origin = sample * channels * positions + position;
    const int reach = window / 2;
    const float coupling = 2 * s.alpha_over_n * s.beta;
    float xs[MAX_WINDOW] = {0};
    float direct[MAX_WINDOW] = {0};
    float shared[MAX_WINDOW] = {0};
    for (pith_index c = -reach; c < channels + reach; c++) {
        push(xs, window, c + reach < channels ? x[origin + (c + reach) * positions] : 0);
        float squares = 0;
        for (int age = 0; age < window; age++)
            squares += xs[age] * xs[age];
        const weights w = weigh(s, by_roots, squares);
        push(direct, reach + 1, c >= 0 && c < channels ? dy[origin + c * positions] * w.power : 0);
        push(shared, window, direct[0] * (xs[reach] * w.inverse));
        float total = 0;
        for (int age = 0; age < window; age++)
            total += shared[age];
        if (c >= reach)
            dx[origin + (c - reach) * positions] = direct[reach] - coupling * xs[window - 1] * total;
    }
}
