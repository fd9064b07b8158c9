"""Which runs the figures show."""

import statistics
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

from .names import Names
from .results import PITH, Case, Json, Limits, Run, Series, read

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
    value: float

    @property
    def verified(self) -> bool:
        return self.baseline.verified and self.subject.verified


@dataclass(frozen=True)
class Comparison:
    baseline: Series
    subject: Series
    ratios: list[Ratio]  # at least one, the highest first
    mean: float  # geometric

    @property
    def verified(self) -> bool:
        return all(ratio.verified for ratio in self.ratios)

    @property
    def losses(self) -> list[Ratio]:
        return [ratio for ratio in self.ratios if ratio.value < 1]


def ranked(ratios: Iterable[Ratio]) -> list[Ratio]:
    return sorted(ratios, key=lambda ratio: -ratio.value)


def speedup(baseline: Run, subject: Run) -> Ratio:
    """For runs that a figure chooses to set side by side."""
    return Ratio(baseline, subject, baseline.seconds / subject.seconds)


def _comparison(ratios: Sequence[Ratio], mean: float) -> Comparison:
    return Comparison(ratios[0].baseline.series, ratios[0].subject.series, ranked(ratios), mean)


def _peers(comparisons: Iterable[Json], runs: Sequence[Run]) -> Iterable[Comparison]:
    for comparison in comparisons:
        ratios = [
            Ratio(runs[case["baseline"]["run"]], runs[case["subject"]["run"]], case["ratio"])
            for case in comparison["cases"]
            if case["ratio"]
        ]
        if ratios:
            yield _comparison(ratios, comparison["geometric_mean"])


def _speedups(pairs: Iterable[tuple[Run, Run]]) -> Iterable[Comparison]:
    ratios = (speedup(baseline, subject) for baseline, subject in pairs if baseline.timing and subject.timing)
    for group in grouped(ratios, lambda ratio: ratio.subject.series).values():
        yield _comparison(group, statistics.geometric_mean(ratio.value for ratio in group))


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

    def __init__(self, request: Json) -> None:
        """tools/pith/report_request.h describes the request."""
        self.files = files = [read(file) for file in request["files"]]
        by_id = [run for file in files for run in file.runs]
        self.runs = [by_id[k] for k in request["distinct"]]
        if not self.runs:
            raise RefusalError("the files hold no results")
        self.home = {run: k for k, file in enumerate(files) for run in file.runs}
        self._breadth = [len({run.case.family for run in file.runs}) for file in files]
        self.own = [run for run in self.runs if run.series.implementation == PITH]
        self.suite = [by_id[k] for k in request["suite"]] or self.own
        devices = self._devices()
        self.names = Names(self.runs, devices)
        self.series = sorted(devices[:MOST_SERIES], key=_place)
        self.left_out = devices[MOST_SERIES:]
        self._limits = {s.hardware: limits for file in files for s, limits in file.limits.items()}
        self.peers = sorted(_peers(request["peers"], by_id), key=lambda c: (_place(c.subject), -c.mean))
        baseline = request["baseline"]
        self.baseline = self._named_series(baseline) if baseline else self._default_baseline()
        self.speedups = sorted(_speedups(self._baseline_pairs()), key=lambda c: _place(c.subject))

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
