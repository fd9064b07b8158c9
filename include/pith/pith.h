/* Pith's host API. Kernel files include <pith/kernel.h> instead, which brings this in as well. */
#ifndef PITH_PITH_H
#define PITH_PITH_H

#include <pith/algorithms.h>
#include <pith/copy.h>
#include <pith/device.h>
#include <pith/graph.h>
#include <pith/matrix_market.h>
#include <pith/policy.h>
#include <pith/profile.h>
#include <pith/solver.h>
#include <pith/sparse.h>
#include <pith/status.h>
#include <pith/types.h>
#include <pith/vector.h>
#include <pith/view.h>

#endif
