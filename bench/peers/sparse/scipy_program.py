"""SciPy 1.12 or later as a peer. process.h describes its commands and its files.

scipy_program.py transpose FOLDER COLS
scipy_program.py sort-rows FOLDER COLS
scipy_program.py read-matrix FOLDER FILE THREADS
"""

import sys
import time
import warnings
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np
import scipy
from scipy.io import mmread
from scipy.sparse import csr_array

# Gives its answer in compressed rows or columns, and the time at which its own set-up ended.
Repetition = Callable[[], tuple[Any, float]]

# Its parser is parallel since 1.12; an earlier SciPy fails here.
parser: Any = import_module("scipy.io._fast_matrix_market")


def load(folder: Path, cols: int) -> Any:
    offsets = np.fromfile(folder / "offsets", np.int64).astype(np.int32)
    columns = np.fromfile(folder / "columns", np.int32)
    values = np.fromfile(folder / "values", np.float64)
    return csr_array((values, columns, offsets), shape=(len(offsets) - 1, cols))


def transposing(matrix: Any) -> Repetition:
    def repeat() -> tuple[Any, float]:
        start = time.perf_counter()
        return matrix.tocsc(), start

    return repeat


def sorting(matrix: Any) -> Repetition:
    def repeat() -> tuple[Any, float]:
        copy = matrix.copy()
        start = time.perf_counter()
        copy.sort_indices()
        return copy, start

    return repeat


def reading(path: str, threads: int) -> Repetition:
    parser.PARALLELISM = threads
    warnings.simplefilter("ignore", DeprecationWarning)  # mmread's result may be of either class

    def repeat() -> tuple[Any, float]:
        start = time.perf_counter()
        return csr_array(mmread(path)), start

    return repeat


def serve(repeat: Repetition, folder: Path) -> None:
    print("ready", flush=True)
    answer: Any = None
    for command in sys.stdin:
        start = time.perf_counter()
        if command == "save\n":
            answer.indptr.astype(np.int64).tofile(folder / "answer.offsets")
            answer.indices.astype(np.int32, copy=False).tofile(folder / "answer.columns")
            answer.data.tofile(folder / "answer.values")
        else:
            del answer
            answer, start = repeat()
        print(time.perf_counter() - start, flush=True)


def main() -> None:
    match sys.argv[1:]:
        case ["version"]:
            print(scipy.__version__)
        case ["transpose", folder, cols]:
            serve(transposing(load(Path(folder), int(cols))), Path(folder))
        case ["sort-rows", folder, cols]:
            serve(sorting(load(Path(folder), int(cols))), Path(folder))
        case ["read-matrix", folder, path, threads]:
            serve(reading(path, int(threads)), Path(folder))
        case _:
            sys.exit(__doc__)


if __name__ == "__main__":
    main()
