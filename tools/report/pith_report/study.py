"""Which runs the figures show, and which runs are set against each other."""

import statistics
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

from .names import Names
from .results import PITH, Case, Limits, ResultFile, Run, Series, distinct

MOST_SERIES = 8
BACKEND_ORDER = ("cuda", "opencl", "openmp", "serial", "check")

Item = TypeVar("Item")
Key = TypeVar("Key", bound=Hashable)


class RefusalError(Exception):
    """Bad usage or bad input, in one line."""


def grouped(items: Iterable[Item], key: Callable[[Item], Key]) -> dict[Key, list[Item]]:
    groups: dict[Key, list[Item]] = {}
    for item in items:
        groups.setdefault(key(item), []).append(item)
    return groups


@dataclass(frozen=True)
class Ratio:
    """Two timed runs of one case. Above 1, the subject is the faster."""

    baseline: Run
    subject: Run

    @property
    def value(self) -> float:
        return self.baseline.seconds / self.subject.seconds

    @property
    def verified(self) -> bool:
        return self.baseline.verified and self.subject.verified


@dataclass(frozen=True)
class Comparison:
    baseline: Series
    subject: Series
    ratios: list[Ratio]  # at least one, the highest first

    @property
    def mean(self) -> float:
        return statistics.geometric_mean(ratio.value for ratio in self.ratios)

    @property
    def verified(self) -> bool:
        return all(ratio.verified for ratio in self.ratios)

    @property
    def losses(self) -> list[Ratio]:
        return [ratio for ratio in self.ratios if ratio.value < 1]


def ranked(ratios: Iterable[Ratio]) -> list[Ratio]:
    return sorted(ratios, key=lambda ratio: -ratio.value)


def _comparisons(pairs: Iterable[tuple[Run, Run]]) -> list[Comparison]:
    ratios = (Ratio(baseline, subject) for baseline, subject in pairs if baseline.timing and subject.timing)
    groups = grouped(ratios, lambda ratio: (ratio.baseline.series, ratio.subject.series))
    return [Comparison(baseline, subject, ranked(group)) for (baseline, subject), group in groups.items()]


def _place(series: Series) -> int:
    return (*BACKEND_ORDER, series.backend).index(series.backend)


class Study:
    """All the files of a report.

    runs      every run, with repeats folded
    home      the place in `files` of each run
    own       those of Pith
    suite     those of them from files without peers, which have sizes and cases of their own; or else all
    series    the devices that stand side by side, each with the thread count that ran the most workloads
    peers     Pith against each peer
    speedups  the series against `baseline`
    """

    def __init__(self, files: Sequence[ResultFile], baseline: str = "") -> None:
        self.files = files
        self.runs = distinct(run for file in files for run in file.runs)
        if not self.runs:
            raise RefusalError("the files hold no results")
        self.home = {run: k for k, file in enumerate(files) for run in file.runs}
        self._breadth = [len({run.case.family for run in file.runs}) for file in files]
        self.own = [run for run in self.runs if run.series.implementation == PITH]
        self.suite = distinct(run for file in files if not file.has_peers for run in file.runs) or self.own
        devices = self._devices()
        self.names = Names(self.runs, devices)
        self.series = sorted(devices[:MOST_SERIES], key=_place)
        self.left_out = devices[MOST_SERIES:]
        self._limits = {s.hardware: limits for file in files for s, limits in file.limits.items()}
        self.peers = sorted(_comparisons(self._peer_pairs()), key=lambda c: (_place(c.subject), -c.mean))
        self.baseline = self._named_series(baseline) if baseline else self._default_baseline()
        self.speedups = sorted(_comparisons(self._baseline_pairs()), key=lambda c: _place(c.subject))

    def limits(self, series: Series) -> Limits | None:
        return self._limits.get(series.hardware)

    def leading(self, runs: Iterable[Run]) -> dict[Case, list[Run]]:
        """One case for each workload and variant, with its runs on `series`.

        It is the case that the most devices ran with a check, then the most at all, then that of the file
        with the most workloads, then the largest.
        """
        cases = grouped((run for run in runs if run.series in self.series), lambda run: run.case)
        families = grouped(cases, lambda case: case.family)

        def merit(case: Case) -> tuple[float, ...]:
            group = cases[case]
            checks = sum(run.verified or not run.timing for run in group)
            breadth = max(self._breadth[self.home[run]] for run in group)
            return checks, len(group), breadth, group[0].bytes, group[0].operations

        return {case: cases[case] for case in (max(family, key=merit) for family in families.values())}

    def _devices(self) -> list[Series]:
        """Those with the most workloads first."""
        families = Counter(
            series for series, _ in dict.fromkeys((r.series, r.case.family) for r in self.suite)
        )
        candidates = dict.fromkeys(run.series for run in self.own)
        devices = grouped(candidates, lambda series: replace(series, units=0))
        chosen = (max(group, key=lambda s: (families[s], s.units)) for group in devices.values())
        return sorted(chosen, key=lambda series: -families[series])

    def _peer_pairs(self) -> Iterable[tuple[Run, Run]]:
        """A peer meets Pith's run from its own file, and failing that from another of the same machine."""
        anywhere = grouped(self.own, lambda run: run.case)
        home = self.home
        at_home = grouped(
            (run for run in home if run.series.implementation == PITH), lambda run: (home[run], run.case)
        )
        for peer in self.runs:
            if peer.series.implementation == PITH:
                continue
            for candidates in (at_home.get((home[peer], peer.case), []), anywhere.get(peer.case, [])):
                wanted = replace(peer.series, implementation=PITH)
                rivals = [r for r in candidates if wanted in (r.series, replace(r.series, units=0))]
                if rivals:
                    yield peer, max(rivals, key=lambda run: run.series.units)
                    break

    def _default_baseline(self) -> Series | None:
        """The plainest back end that ran at least half as many workloads as any."""
        families = Counter(run.series for runs in self.leading(self.suite).values() for run in runs)
        broad = [
            series for series in self.series if 2 * families[series] >= max(families.values(), default=0)
        ]
        return max(broad, key=lambda s: _place(s) if s.backend != "check" else -1, default=None)

    def _named_series(self, name: str) -> Series:
        every = list(dict.fromkeys(run.series for run in self.runs))
        wanted = name.casefold()
        for found in (
            [series for series in every if self.names.series(series).casefold() == wanted],
            [series for series in self.series if series.backend == wanted],
            [series for series in every if series.implementation == wanted],
        ):
            if len(found) == 1:
                return found[0]
        choices = "; ".join(f"'{self.names.series(series)}'" for series in every[:40])
        raise RefusalError(f"--baseline '{name}' does not name one of: {choices}")

    def _baseline_pairs(self) -> Iterable[tuple[Run, Run]]:
        for pool in (self.suite, self.runs):
            base = {run.case: run for run in pool if run.series == self.baseline}
            shared = self.leading(run for run in pool if run.case in base and run.series != self.baseline)
            if shared:
                return [(base[case], run) for case, runs in shared.items() for run in runs]
        return []
