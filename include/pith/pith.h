/* Pith's host API. Kernel files include <pith/kernel.h> instead, which brings this in as well.
 *
 * These rules hold for every function whose own comment does not say otherwise.
 *
 * Arguments: The queue comes first, then the object that the function is named for, then its inputs, then its
 * outputs. A function that is an assignment, such as v = a x or result = x . y, follows the formula. A NULL
 * that is not said to be allowed is refused with PITH_ERROR_ARGUMENT.
 *
 * Ownership: Strings, options and C arrays are read before the call returns, and are not kept. A new handle
 * is the last argument, is NULL on failure, and is the caller's to release, close or destroy. Handles may go
 * in any order, even while work on them is queued.
 *
 * Aliasing: A view that a call writes may not overlap its other views.
 *
 * Emptiness: A view, range or matrix with no elements is valid.
 *
 * Threads: Any thread may make any call, and threads may share a handle. They must not give it up while
 * another uses it, nor write elements that another reads or writes.
 *
 * Waiting: A call that takes a queue runs in order on it. On a GPU it may return before the work is done, and
 * a failure of that work is then reported by the next call that waits.
 *
 * Names: One that ends in an underscore, or has two in a row, is not API and may change in any release. */
#ifndef PITH_PITH_H
#define PITH_PITH_H

#include <pith/algorithms.h>
#include <pith/copy.h>
#include <pith/device.h>
#include <pith/graph.h>
#include <pith/matrix_market.h>
#include <pith/policy.h>
#include <pith/profile.h>
#include <pith/sequence.h>
#include <pith/solver.h>
#include <pith/sparse.h>
#include <pith/status.h>
#include <pith/types.h>
#include <pith/vector.h>
#include <pith/view.h>

#endif
