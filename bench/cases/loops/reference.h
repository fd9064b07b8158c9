/* The loops as plain C on the host's threads, with each operation rounded by itself. */
#ifndef BENCH_CASES_LOOPS_REFERENCE_H
#define BENCH_CASES_LOOPS_REFERENCE_H

#include "peers/peer.h"

/* One repetition of the loop of this name. Returns NULL, or why it failed. */
const char *run_reference(const char *name, task *on_host);

#endif
