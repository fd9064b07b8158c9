#!/usr/bin/env python3
"""Holds the product's includes to its layers, and finds circles among its modules. Prints each fault."""

import re
import sys
from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

# Lowest first. A file belongs to the deepest of these folders that holds it, and may include from that
# folder and from earlier ones.
LAYER_NAMES = """
    include
    src/runtime/core src/runtime/profile
    src/runtime/backends/host src/runtime/backends/check src/runtime/backends/gpu
    src/runtime/backends/cuda src/runtime/backends/opencl src/runtime/backends
    src/algorithms src/algorithms/sort src/vector
    src/sparse src/sparse/build src/sparse/graph src/sparse/product src/sparse/algebra src/sparse/io
    src/solver/system src/solver/precondition src/solver/multigrid src/solver/krylov src/solver
    src/bridge src/mpi
    tools/support
    tools/kernels/base tools/kernels/tree tools/kernels/parse tools/kernels/analyse tools/kernels/transform
    tools/kernels/print tools/kernels
    bench/loops bench/peers bench/harness bench/workloads tools/pith
    bench/driver bench/cases bench
"""
LAYERS = LAYER_NAMES.split()
ROOTS = ("include", "src", "tools", "bench", "tools/kernels")


def layer(file: Path) -> str | None:
    return next((str(folder) for folder in file.parents if str(folder) in LAYERS), None)


def module(file: Path) -> str:
    """A source and its header are one module."""
    return str(file.with_suffix(""))


def includes(file: Path) -> Iterator[Path]:
    """The project's own files that this one names."""
    for quote, name in re.findall(r'^\s*#\s*include (["<])([^">]+)', file.read_text(), re.MULTILINE):
        folders = (file.parent, *ROOTS) if quote == '"' else ("include",)
        found = next((path for folder in folders if (path := Path(folder, name)).is_file()), None)
        if found:
            yield found.resolve().relative_to(Path.cwd())


def faults() -> Iterator[str]:
    uses: dict[str, set[str]] = {}
    files = {file for root in ROOTS for file in Path(root).rglob("*.[ch]") if ".venv" not in file.parts}
    for file in sorted(files):
        own = layer(file)
        if own is None:
            yield f"{file} is in no layer"
            continue
        for included in includes(file):
            other = layer(included)
            if other and LAYERS.index(other) > LAYERS.index(own):
                yield f"{file} includes {included}, but {other} is a later layer than {own}"
            elif own == "src/mpi" and other not in ("include", "src/bridge", own):
                yield f"{file} includes {included}, but it may reach the library only through src/bridge"
            elif module(included) != module(file):
                uses.setdefault(module(file), set()).add(module(included))
    while True:
        try:
            TopologicalSorter(uses).prepare()
            return
        except CycleError as error:
            circle = error.args[1][::-1]
            yield "a circle of includes: " + " -> ".join(circle)
            uses[circle[0]].remove(circle[1])


if __name__ == "__main__":
    sys.exit("\n".join(faults()) or None)
