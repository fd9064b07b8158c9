"""Names for series and cases: as short as still tells them apart."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from string import ascii_uppercase

from . import words
from .results import PITH, Case, Machine, Run, Series, Value

IMPLEMENTATIONS = {
    PITH: "Pith",
    "cub": "CUB",
    "cublas": "cuBLAS",
    "cuda-driver": "CUDA driver",
    "cusparse": "cuSPARSE",
    "hecbench": "HeCBench",
    "kokkos": "Kokkos",
    "kokkos-fast-math": "Kokkos -ffast-math",
    "mkl": "MKL",
    "openblas": "OpenBLAS",
    "petsc": "PETSc",
    "plain-openmp": "plain OpenMP",
    "scipy": "SciPy",
}


def implementation(name: str) -> str:
    return IMPLEMENTATIONS.get(name, name)


def family(case: Case) -> str:
    return " ".join(words.exact(part) for part in case.family).strip()


def settings(params: Iterable[tuple[str, Value]]) -> str:
    return " ".join(f"{name}={words.exact(value)}" for name, value in params if name != "variant")


def cases(among: Iterable[Case]) -> dict[Case, str]:
    """Each with the parameters that not all of its family share."""
    shared: dict[tuple[str, Value], set[tuple[str, Value]]] = {}
    every = list(among)
    for case in every:
        shared.setdefault(case.family, set(case.params)).intersection_update(case.params)
    return {
        case: f"{family(case)} {settings(p for p in case.params if p not in shared[case.family])}".strip()
        for case in every
    }


class Names:
    def __init__(self, runs: Sequence[Run], usual: Sequence[Series]) -> None:
        """The thread counts of the `usual` series go without saying."""
        self._usual = set(usual)
        every = dict.fromkeys(run.series for run in runs)
        self.machines = {
            machine: ascii_uppercase[k % 26] * (k // 26 + 1)
            for k, machine in enumerate(dict.fromkeys(s.machine for s in every))
        }
        self._devices: dict[tuple[Machine, str], set[str]] = {}
        for series in every:
            self._devices.setdefault((series.machine, series.backend), set()).add(series.device)

    def machine(self, machine: Machine) -> str:
        """Its letter; empty if there is only one."""
        return self.machines.get(machine, "") if len(self.machines) > 1 else ""

    def device(self, series: Series, threads: bool = True) -> str:
        """As "cuda", or "openmp (4 threads, B)" on the second of several machines."""
        details = []
        if len(self._devices[series.machine, series.backend]) > 1:
            details.append(series.device)
        if threads and series.units and replace(series, implementation=PITH) not in self._usual:
            details.append(words.count(series.units, "thread" if series.backend == "openmp" else "unit"))
        if self.machine(series.machine):
            details.append(self.machine(series.machine))
        return f"{series.backend} ({', '.join(details)})" if details else series.backend

    def in_full(self, series: Series) -> str:
        """With the thread count even if it is the usual one."""
        name = self.series(series)
        unsaid = series.backend == "openmp" and series.units and "thread" not in name
        return f"{name} with {words.count(series.units, 'thread')}" if unsaid else name

    def series(self, series: Series) -> str:
        """As "cuda" for Pith, or "Kokkos on cuda"."""
        if series.implementation == PITH:
            return self.device(series)
        return f"{implementation(series.implementation)} on {self.device(series)}"
