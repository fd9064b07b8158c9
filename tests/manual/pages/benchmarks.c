#include <stdint.h>

/* The library that the page makes a peer of. */
double my_dot(int64_t n, const double *x, const double *y);
void my_set_threads(int threads);
const char *my_version(void);

#include "peer.inc"
