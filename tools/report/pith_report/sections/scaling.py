"""Sweeps: over a parameter, and over the thread count."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

from .. import names, words
from ..drawing.canvas import MUTED
from ..drawing.chart import Scale
from ..drawing.plane import Line, PlaneChart, Point
from ..results import Case, Run, Series
from ..study import Ratio, Study, grouped, speedup
from .parts import SPARE_STYLES, UNCHECKED_KEY, Palette, Section, caveat, checked, marked

MOST_CHARTS = 12
LINES_PER_CHART = 6


@dataclass(frozen=True)
class Sweep:
    """Timed runs that differ only in one parameter, in its order, for each device."""

    parameter: str
    curves: dict[Series, list[Run]]

    @property
    def runs(self) -> list[Run]:
        return [run for curve in self.curves.values() for run in curve]

    def x(self, run: Run) -> float:
        return float(dict(run.case.params)[self.parameter])

    def measure(self) -> tuple[str, Callable[[Run], float], Callable[[float], str]]:
        """The name, value and spelling of the rate that suits the workload."""
        if all(run.operations and run.bound == "compute" for run in self.runs):
            return (
                "operations per second",
                lambda run: run.operations / run.seconds,
                lambda v: words.rate(v, "op"),
            )
        if all(run.bytes for run in self.runs):
            return "bandwidth", lambda run: run.bytes / run.seconds, lambda v: words.rate(v, "B")
        return "time", lambda run: run.seconds, words.seconds


def _fits_a_scale(value: float) -> bool:
    return value == 0 or 1e-30 <= abs(value) <= 1e30


def _curve(study: Study, runs: Sequence[Run]) -> list[Run]:
    """The runs that were swept within a file, or else three or more from files of their own."""
    per_file = Counter(study.home[run] for run in runs)
    return [run for run in runs if per_file[study.home[run]] > 1] or (list(runs) if len(runs) > 2 else [])


def _sweeps(study: Study) -> Iterable[Sweep]:
    others: dict[tuple[str, Case], list[tuple[float, Run]]] = {}
    for run in study.suite:
        for name, value in run.case.params:
            if (
                run.timing
                and run.series in study.series
                and isinstance(value, float)
                and _fits_a_scale(value)
            ):
                rest = Case(run.case.workload, tuple(pair for pair in run.case.params if pair[0] != name))
                others.setdefault((name, rest), []).append((value, run))
    for (name, _), points in others.items():
        curves = grouped(
            (run for _, run in sorted(points, key=lambda point: point[0])), lambda run: run.series
        )
        kept = {series: curve for series, runs in curves.items() if (curve := _curve(study, runs))}
        if kept:
            yield Sweep(name, kept)


def _sweep_chart(sweep: Sweep, label: str, palette: Palette) -> PlaneChart:
    quantity, value, spell = sweep.measure()
    xs = [sweep.x(run) for run in sweep.runs]
    slack = (max(xs) - min(xs)) / 20
    return PlaneChart(
        name=f"size-{label}",
        title=f"{label}: {quantity}",
        legend=palette.legend(sweep.curves, (run.verified for run in sweep.runs)),
        x=Scale.around(xs, words.short)
        if min(xs) > 0
        else Scale(min(xs) - slack, max(xs) + slack, words.short, False),
        y=Scale.around(map(value, sweep.runs), spell),
        x_title=sweep.parameter,
        lines=[
            Line([(sweep.x(r), value(r)) for r in runs], palette[s].colour)
            for s, runs in sweep.curves.items()
        ],
        points=[Point(sweep.x(r), value(r), checked(palette[r.series], r.verified)) for r in sweep.runs],
    )


def _overtaking(study: Study, sweep: Sweep) -> str:
    """From which value on the device that is fastest in the end has been the fastest."""
    contests = [runs for _, runs in sorted(grouped(sweep.runs, sweep.x).items()) if len(runs) > 1]
    leaders = [min(runs, key=lambda run: run.seconds) for runs in contests]
    if not leaders:
        quantity, value, spell = sweep.measure()
        curve = next(iter(sweep.curves.values()))
        first, last = (
            f"{spell(value(r))} at {sweep.parameter}={words.exact(sweep.x(r))}" for r in (curve[0], curve[-1])
        )
        return f"{quantity} goes from {first} to {last}"
    winner = study.names.series(leaders[-1].series)
    behind = [k for k, run in enumerate(leaders) if run.series != leaders[-1].series]
    if not behind:
        return f"{winner} is the fastest at every {sweep.parameter}"
    return f"{winner} is the fastest from {sweep.parameter}={words.exact(sweep.x(leaders[behind[-1] + 1]))}"


def _side_by_side(charts: Sequence[PlaneChart]) -> list[PlaneChart]:
    """Two to a row of the page, or three if that fills the rows better."""
    return [replace(chart, width=2 if len(charts) in (1, 2, 4) else 1) for chart in charts]


def _left_out(total: int, shown: int) -> list[str]:
    return (
        [f"The figures show {shown} of the {total}; the table of all results has the rest."]
        if total > shown
        else []
    )


def sizes(study: Study, palette: Palette) -> Section | None:
    sweeps = sorted(_sweeps(study), key=lambda sweep: -len(sweep.runs))
    if not sweeps:
        return None
    shown = sweeps[:MOST_CHARTS]
    fixed = [
        replace(s.runs[0].case, params=tuple(p for p in s.runs[0].case.params if p[0] != s.parameter))
        for s in shown
    ]
    labels = names.cases(fixed)
    told = [
        f"For {labels[case]}, {marked(_overtaking(study, sweep), all(run.verified for run in sweep.runs))}."
        for case, sweep in zip(fixed, shown, strict=True)
    ]
    charts = _side_by_side(
        [_sweep_chart(sweep, labels[case], palette) for case, sweep in zip(fixed, shown, strict=True)]
    )
    return Section(
        "sizes", "Scaling with size", told[0], [*told[1:], *_left_out(len(sweeps), len(shown))], charts
    )


def _thread_chart(study: Study, curves: Sequence[Sequence[Ratio]], labels: dict[Case, str]) -> PlaneChart:
    base = curves[0][0].baseline.series
    device = study.names.device(base, threads=False)
    ratios = [ratio for curve in curves for ratio in curve]
    counts = sorted({ratio.subject.series.units for ratio in ratios})
    styled = list(zip(curves, SPARE_STYLES, strict=False))
    legend = [(labels[curve[0].subject.case], style) for curve, style in styled]
    ideal = Line(
        [(count, count / base.units) for count in (counts[0], counts[-1])], MUTED, dashed=True, label="ideal"
    )
    return PlaneChart(
        name="threads",
        title=f"Speed-up over {words.count(base.units, 'thread')} of {device}",
        legend=legend if all(ratio.verified for ratio in ratios) else [*legend, UNCHECKED_KEY],
        x=replace(Scale.around(counts, words.figure), stops=[float(count) for count in counts]),
        y=Scale.around(
            [ideal.corners[-1][1], *(r.value for r in ratios)], lambda value: f"{words.figure(value)}×"
        ),
        x_title="threads",
        lines=[
            ideal,
            *(Line([(r.subject.series.units, r.value) for r in curve], s.colour) for curve, s in styled),
        ],
        points=[Point(r.subject.series.units, r.value, checked(s, r.verified)) for c, s in styled for r in c],
    )


def threads(study: Study) -> Section | None:
    threaded = (
        run for run in study.suite if run.timing and run.series.backend == "openmp" and run.series.units
    )
    groups = grouped(
        sorted(threaded, key=lambda run: run.series.units), lambda run: (run.series.machine, run.case)
    )
    curves = [[speedup(runs[0], run) for run in runs] for runs in groups.values() if len(runs) > 1]
    if not curves:
        return None
    curves.sort(key=lambda curve: -curve[-1].value)
    labels = names.cases(curve[0].subject.case for curve in curves)
    parts = [
        group[start : start + LINES_PER_CHART]
        for group in grouped(curves, lambda curve: curve[0].baseline.series).values()
        for start in range(0, len(group), LINES_PER_CHART)
    ][:MOST_CHARTS]

    def span(ratio: Ratio) -> str:
        return f"from {ratio.baseline.series.units} to {ratio.subject.series.units} threads"

    def told(ratio: Ratio) -> str:
        return f"{words.times(ratio.value)} for {labels[ratio.subject.case]}"

    best, worst = curves[0][-1], curves[-1][-1]
    unsure = caveat(curve[-1].verified for curve in curves)
    headline = f"The speed-up {span(best)} is {told(best)}"
    if worst is not best:
        other_span = "" if span(worst) == span(best) else f" {span(worst)}"
        headline += f" at best, and{other_span} {told(worst)} at worst"
    charts = _side_by_side([_thread_chart(study, part, labels) for part in parts])
    return Section(
        "threads",
        "Scaling with threads",
        f"{headline}{unsure}.",
        _left_out(len(curves), sum(map(len, parts))),
        charts,
    )
