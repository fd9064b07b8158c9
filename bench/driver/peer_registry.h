/* The peers of one device: those that loaded, and why the others are missing. */
#ifndef BENCH_DRIVER_ROSTER_H
#define BENCH_DRIVER_ROSTER_H

#include "peers/peer.h"
#include "support/outcome.h"

#include <jansson.h>
#include <pith/device.h>

enum { MAX_PEERS = 24 };

typedef struct loaded_peer {
    const char *implementation;
    const peer *peer;
    peer_setup setup;
} loaded_peer;

typedef struct roster {
    loaded_peer peers[MAX_PEERS];
    int count;
    json_t *missing; /* {"implementation", "backend", "reason"} */
} roster;

/* Starts the modules in `folder` that suit the device. `wanted` is a list of implementations such as
 * "mkl,openblas", "none", or NULL for all. Close the roster whatever the outcome. */
outcome roster_open(roster *r, const pith_device_info *device, const char *folder, const char *wanted);
void roster_close(roster *r);

#endif
