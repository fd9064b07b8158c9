"""The commands of a wheel, which run the programs within the package."""

import os
import sys
from pathlib import Path


def _run(name: str) -> None:
    program = Path(__file__).parent / "bin" / name
    os.environ.setdefault("PITH_PYTHON", sys.executable)
    os.execv(program, [str(program), *sys.argv[1:]])


def pith() -> None:
    _run("pith")


def pith_kernels() -> None:
    _run("pith-kernels")
