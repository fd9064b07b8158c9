#include "workloads/catalog.h"

/* What X(square) in the catalog would declare. */
DECLARE_WORKLOAD(square)

#include "driver.inc"
