/* What MKL's modules share. */
#ifndef BENCH_PEERS_MKL_PEER_H
#define BENCH_PEERS_MKL_PEER_H

#include "peer.h"

#include <mkl_service.h>

static inline const char *start_mkl(peer_setup *setup)
{
    MKLVersion version;
    mkl_get_version(&version);
    snprintf(setup->version, sizeof setup->version, "%d.%d", version.MajorVersion, version.UpdateVersion);
    mkl_set_num_threads(setup->threads);
    return NULL;
}

#endif
