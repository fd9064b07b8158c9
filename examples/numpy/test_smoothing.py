"""The kernel agrees with NumPy in every layout, and copies nothing."""

import contextlib
import io
import os
import resource
import unittest

import numpy as np
from smoothing import Grid, Smoother, main

LIBRARY = os.environ["SMOOTHING_LIBRARY"]


def peak_bytes() -> int:
    """The most memory that the process has held, whoever allocated it."""
    return 1024 * resource.getrusage(resource.RUSAGE_SELF).ru_maxrss


def layouts(rows: int, cols: int) -> list[Grid]:
    draw = np.random.default_rng(1).random
    return [draw((rows, cols)), draw((cols, rows)).T, draw((2 * rows, 3 * cols))[1::2, 2::3]]


class Smoothing(unittest.TestCase):
    smoother = Smoother(LIBRARY)

    def test_every_layout(self) -> None:
        for grid in layouts(70, 45):
            mean = (grid[:-2, 1:-1] + grid[1:-1, :-2] + grid[1:-1, 2:] + grid[2:, 1:-1]) / 4
            for out in layouts(68, 43):
                self.assertEqual(self.smoother.smooth(grid, out), np.abs(mean - grid[1:-1, 1:-1]).max())
                np.testing.assert_array_equal(out, mean)

    def test_nothing_is_copied(self) -> None:
        self.smoother.smooth(np.ones((500, 500)), np.ones((498, 498)))  # starts the threads
        grid, whole = np.ones((2002, 4004))[:, ::2], np.full((4000, 2000), 7.0)
        out = whole[::2].T
        before = peak_bytes()
        self.smoother.smooth(grid, out)
        self.assertLess(peak_bytes() - before, out.nbytes // 4)
        self.assertEqual((out.min(), out.max(), whole[1::2].min()), (1, 1, 7))

        self.smoother.smooth(grid.copy(), out)  # the measure does show a copy
        self.assertGreater(peak_bytes() - before, out.nbytes // 2)

    def test_pith_sees_that_two_arrays_overlap(self) -> None:
        grid = np.zeros((9, 9))
        with self.assertRaisesRegex(ValueError, "ALIASED"):
            self.smoother.smooth(grid, grid[1:-1, 1:-1])

    def test_what_would_need_a_copy_is_refused(self) -> None:
        grid, out = np.zeros((9, 9)), np.zeros((7, 7))
        with self.assertRaisesRegex(ValueError, "stride"):
            self.smoother.smooth(grid[::-1], out)
        with self.assertRaisesRegex(TypeError, "float64"):
            self.smoother.smooth(grid.astype(">f8"), out)
        with self.assertRaisesRegex(ValueError, "interior"):
            self.smoother.smooth(grid, np.zeros((9, 9)))

    def test_the_program(self) -> None:
        with contextlib.redirect_stdout(io.StringIO()) as printed:
            main(LIBRARY)
        self.assertEqual(printed.getvalue(), "the centre is at 25.00 degrees\n")
