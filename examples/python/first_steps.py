"""A kernel and a solve from Python. It checks its own results."""

import numpy as np
from scipy import sparse

import pith

kernels = pith.compile("""
    PITH_REDUCE(dot, i, (SUM, double, sum), (IN, double, x), (IN, double, y))
    {
        *sum += x[i] * y[i];
    }
""")
b = np.linspace(0, 1, 10_000)
print(kernels.dot(len(b), b, b))  # on the host, in NumPy's own memory
on_device = pith.array(b)  # a copy on the fastest device
assert kernels.dot(len(b), on_device, on_device) == kernels.dot(len(b), b, b)

line = sparse.diags([-1.0, 2.0, -1.0], [-1, 0, 1], (100, 100))
A = sparse.kronsum(line, line)
x = pith.solve(A, b)  # any SciPy sparse matrix; Pith picks the device and the method
assert np.linalg.norm(A @ x - b) <= 1e-8 * np.linalg.norm(b)

solver = pith.Solver(A, rtol=1e-10)  # keeps its set-up
for step in range(3):
    x = solver.solve(b + step, x0=x)
print(solver.result)
assert np.linalg.norm(A @ x - (b + 2)) <= 1e-10 * np.linalg.norm(b + 2)
