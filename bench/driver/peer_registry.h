/* The peers of one device: those that loaded, and why the others are missing. */
#ifndef BENCH_DRIVER_PEER_REGISTRY_H
#define BENCH_DRIVER_PEER_REGISTRY_H

#include "peers/peer.h"
#include "support/json_file.h"

#include <pith/device.h>

enum { MAX_PEERS = 24 };

typedef struct loaded_peer {
    const char *implementation;
    const peer *peer;
    peer_setup setup;
} loaded_peer;

typedef struct peer_registry {
    loaded_peer peers[MAX_PEERS];
    int count;
    json_t *missing; /* {"implementation", "backend", "reason"} */
} peer_registry;

/* Starts the modules in `folder` that suit the device. `wanted` is a list of implementations such as
 * "mkl,openblas", "none", or NULL for all. Drop the registry whatever the outcome. */
outcome peer_registry_open(peer_registry *r, const pith_device_info *device, const char *folder,
                           const char *wanted);
void peer_registry_drop(peer_registry *r);

bool peer_has_started(const peer_registry *r, const char *implementation);

#endif
