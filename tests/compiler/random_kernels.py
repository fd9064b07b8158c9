#!/usr/bin/env python3
"""Compares random kernels on Pith's devices, bit for bit, with the same text compiled as plain C.

The family `semantics` stresses C's rules. The family `loops` is shaped like numerical code, and tests the
compiler's passes, which run only at level 3. Kernel number S of a family is the same in every run, so
`--seed S --kernels 1` repeats it alone.
"""

from __future__ import annotations

import argparse
import os
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

import loop_program
import semantics_program
from kernels import Generator
from loop_shapes import Shapes

HERE = Path(__file__).resolve().parent
INCLUDE = HERE.parents[1] / "include"
SKIPPED = 77
LEVELS = {"0": (["--debug"], "-O0"), "1": (["--debug"], "-O1"), "3": ([], "-O3")}


class Kernel(Protocol):
    @property
    def seed(self) -> int: ...
    @property
    def text(self) -> str: ...


@dataclass(frozen=True)
class Family:
    """`files` are kernels.h, plain.c with the same bodies, and main.c. Given a device, their program prints a
    line for each kernel, which is empty if it agrees."""

    generate: Callable[[int], Kernel]
    files: Callable[[Sequence[Any]], dict[str, str]]
    levels: str  # the default of --levels
    harness: list[Path]  # sources that every batch is linked with


FAMILIES = {
    "semantics": Family(
        lambda seed: Generator(seed).kernel(), semantics_program.files, "3,0,1,0,0,1,0,0", []
    ),
    "loops": Family(lambda seed: Shapes(seed).generate(), loop_program.files, "3", [HERE / "loop_harness.c"]),
}


@dataclass(frozen=True)
class Batch:
    family: str
    build: Path
    compiler: list[str]
    libraries: list[str]  # after the family's harness
    devices: list[str]
    seeds: range
    level: str


class StepError(Exception):
    pass


class NoDeviceError(Exception):
    pass


def execute(folder: Path, *command: str | Path) -> str:
    try:
        ran = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=600, check=False)
    except subprocess.TimeoutExpired as error:
        raise StepError(str(error)) from error
    if ran.returncode == SKIPPED:
        raise NoDeviceError(ran.stderr)
    if ran.returncode:
        raise StepError(f"{shlex.join(map(str, command))} ended with {ran.returncode}:\n{ran.stderr[:3000]}")
    return ran.stdout


def compare(batch: Batch, kernels: list[Kernel], folder: Path) -> list[tuple[int, str]]:
    for name, text in FAMILIES[batch.family].files(kernels).items():
        (folder / name).write_text(text)
    options, level = LEVELS[batch.level]
    cc = batch.compiler
    execute(folder, batch.build / "pith-kernels", *options, "kernels.h", "-o", "kernels.o", "--", *cc, level)
    # Without -frounding-math, gcc gives 0.0 - (double)0 a minus sign.
    execute(folder, *cc, "-frounding-math", "-c", "plain.c")
    execute(folder, *cc, "main.c", "kernels.o", "plain.o", *batch.libraries, "-o", "main")
    return [
        (kernel.seed, difference)
        for device in batch.devices
        for kernel, difference in zip(
            kernels, execute(folder, folder / "main", device).splitlines(), strict=True
        )
        if difference
    ]


def failures(batch: Batch, kernels: list[Kernel] | None = None) -> list[tuple[int, str]]:
    """What fails to build or to run is halved until the kernels at fault stand alone. Gives their
    seeds, each with a reason."""
    kernels = kernels or [FAMILIES[batch.family].generate(seed) for seed in batch.seeds]
    try:
        with tempfile.TemporaryDirectory(prefix="pith-random-") as folder:
            return compare(batch, kernels, Path(folder))
    except StepError as error:
        half = len(kernels) // 2
        found = failures(batch, kernels[:half]) + failures(batch, kernels[half:]) if half else []
        return found or [(kernel.seed, str(error)) for kernel in kernels]


def report(batches: list[Batch], jobs: int) -> int:
    failed: set[int] = set()
    with ProcessPoolExecutor(jobs) as pool:
        try:
            for batch, found in zip(batches, pool.map(failures, batches), strict=True):
                for seed, reason in found:
                    kernel = FAMILIES[batch.family].generate(seed)
                    options = f"--family {batch.family} --seed {seed} --kernels 1 --levels {batch.level}"
                    print(f"FAILED {options}: {reason}")
                    print(kernel.text if seed not in failed and len(failed) < 3 else "", flush=True)
                    failed.add(seed)
        except NoDeviceError as error:
            print(f"skipped: {error}")
            pool.shutdown(cancel_futures=True)
            return 1 if failed else SKIPPED
    count = sum(len(batch.seeds) for batch in batches)
    print(f"{count - len(failed)} of {count} kernels agree with plain C on {','.join(batches[0].devices)}")
    return 1 if failed else 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="the folder that holds pith-kernels and libpith.a")
    parser.add_argument("--family", choices=FAMILIES, default="semantics")
    parser.add_argument("--seed", type=int, default=1, help="the number of the first kernel")
    parser.add_argument("--kernels", type=int, default=25)
    parser.add_argument("--devices", default="serial", help="separated by commas")
    parser.add_argument("--jobs", type=int, default=1)
    parser.add_argument("--batch", type=int, default=25, help="kernels in a file")
    parser.add_argument("--levels", help="optimisation of each batch in turn: 0, 1 or 3")
    parser.add_argument("--cc", default=os.environ.get("CC", "cc"), help="the compiler and its flags")
    parser.add_argument(
        "--libraries", default="-fopenmp -pthread -lm -lklu -lz -ldl", help="what libpith.a needs"
    )
    parser.add_argument("--print", action="store_true", help="only print the kernel file")
    given = parser.parse_args()
    family = FAMILIES[given.family]
    seeds, levels = range(given.seed, given.seed + given.kernels), (given.levels or family.levels).split(",")
    if given.seed < 0 or min(given.kernels, given.batch, given.jobs) < 1 or not set(levels) <= set(LEVELS):
        parser.error("counts are positive, a seed is not negative, and a level is 0, 1 or 3")
    if given.print:
        print(family.files([family.generate(seed) for seed in seeds])["kernels.h"])
        return 0

    build, devices = given.build.resolve(), given.devices.split(",")
    compiler = [*shlex.split(given.cc), "-w", f"-I{INCLUDE}", f"-I{HERE}", "-ffp-contract=off"]
    with tempfile.TemporaryDirectory(prefix="pith-random-") as folder:
        for source in family.harness:
            execute(Path(folder), *compiler, "-O2", "-c", source)
        libraries = [
            *map(str, Path(folder).glob("*.o")),
            str(build / "libpith.a"),
            *shlex.split(given.libraries),
        ]
        shared = (given.family, build, compiler, libraries, devices)
        batches = [
            Batch(*shared, seeds[first : first + given.batch], levels[k % len(levels)])
            for k, first in enumerate(range(0, len(seeds), given.batch))
        ]
        return report(batches, given.jobs)


if __name__ == "__main__":
    sys.exit(main())
