/* Two workloads as a C programmer would write them without Pith. */
#ifndef PITH_BENCH_PLAIN_LOOPS_H
#define PITH_BENCH_PLAIN_LOOPS_H

void plain_haversine(long n, const double *restrict pairs, double *restrict distance);
void plain_softmax(long rows, long cols, const float *restrict x, float *restrict y);

#endif
