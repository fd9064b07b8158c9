"""Results against what their device was measured to do."""

import statistics
from collections.abc import Sequence
from dataclasses import replace

from .. import names, words
from ..drawing.canvas import MUTED, Style
from ..drawing.chart import Scale
from ..drawing.plane import Line, PlaneChart, Point
from ..drawing.rows import Mark, Row, RowChart
from ..results import Limits, Run, Series
from ..study import Study, grouped
from .parts import UNCHECKED_KEY, Palette, Section, Tile, caveat, checked, marked
from .timings import described, lane

GOAL = 0.8
PRECISION_MARKERS = {"f32": "o", "f64": "s", "integer": "^", "": "D"}
NOTHING_BOUND = "No run was both memory-bound and larger than the cache, so none is held against a limit."
NO_LIMITS = "No file has a device's measured limits; `pith run --limits` records them."


def _candidates(study: Study) -> list[Run]:
    """The suite's leading cases, and those of the families that only the benchmarks have."""
    leading = study.leading(study.suite)
    families = {case.family for case in leading}
    leading |= study.leading(run for run in study.own if run.case.family not in families)
    return [
        run for runs in leading.values() for run in runs if run.timing and run.bytes and not run.crosses_link
    ]


def _bandwidth_chart(
    study: Study, palette: Palette, values: dict[Run, float], title: str, scale: Scale
) -> RowChart:
    shown = [series for series in study.series if any(run.series == series for run in values)]
    groups = sorted(
        grouped(values, lambda run: run.case).values(), key=lambda runs: -min(values[r] for r in runs)
    )
    rows = [
        Row(
            names.family(runs[0].case),
            [
                Mark(values[r], checked(palette[r.series], r.verified), lane=lane(r.series, shown))
                for r in runs
            ],
        )
        for runs in groups
    ]
    legend = palette.legend(shown, (run.verified for run in values))
    reference = None if scale.logarithmic else 1
    return RowChart(name="bandwidth", title=title, legend=legend, rows=rows, scale=scale, reference=reference)


def _plain_bandwidth(study: Study, palette: Palette, runs: Sequence[Run], why: str) -> Section:
    rates = {run: run.bytes / run.seconds for run in runs}
    best = max(rates, key=lambda run: rates[run])
    scale = Scale.around(rates.values(), lambda value: words.rate(value, "B"))
    rate = marked(words.rate(rates[best], "B"), best.verified)
    chart = _bandwidth_chart(study, palette, rates, "Bytes over time", scale)
    return Section(
        "bandwidth",
        "Bandwidth",
        f"The highest bandwidth is {rate}, for {described(study, best)}.",
        [why],
        [chart],
    )


def bandwidth(study: Study, palette: Palette) -> Section | None:
    candidates = _candidates(study)
    bound = [run for run in candidates if run.bound == "memory"]
    ceilings = {s: limits.bytes for s in study.series if (limits := study.limits(s)) and limits.bytes}
    measured = [run for run in bound if run.series in ceilings]
    shares = {
        run: run.bytes / run.seconds / ceilings[run.series] for run in measured if not run.fits_in_cache
    }
    if not shares:
        why = NOTHING_BOUND if ceilings else NO_LIMITS
        return _plain_bandwidth(study, palette, bound or candidates, why) if candidates else None

    scale = Scale(0, max(1, *shares.values()) * 1.04, words.percent, logarithmic=False)
    chart = _bandwidth_chart(
        study, palette, shares, "Memory-bound workloads: share of the device's measured bandwidth", scale
    )
    reached = sum(share >= GOAL for share in shares.values())
    unsure = caveat(run.verified for run in shares)
    by_series = grouped(shares, lambda run: run.series)
    medians = [
        f"{words.percent(statistics.median(shares[run] for run in by_series[series]))} "
        f"of {words.rate(ceiling, 'B')} on {study.names.series(series)}"
        for series, ceiling in ceilings.items()
        if series in by_series
    ]
    lowest = min(shares, key=lambda run: shares[run])
    sentences = [
        f"The median is {words.listing(medians)}.",
        f"The lowest is {marked(words.percent(shares[lowest]), lowest.verified)}, "
        f"for {described(study, lowest)}.",
    ]
    if len(measured) > len(shares):
        sentences.append(
            f"Left out: {words.count(len(measured) - len(shares), 'run')} whose data fit in the cache."
        )
    if max(shares.values()) > 1.05:
        sentences.append(
            "A share passes 100% where a cache serves some of the bytes that the workload counts."
        )
    return Section(
        "bandwidth",
        "Bandwidth",
        f"{reached} of {words.count(len(shares), 'memory-bound run')} "
        f"reached {GOAL:.0%} of the measured bandwidth{unsure}.",
        sentences,
        [chart],
        tiles=[
            Tile(
                words.percent(statistics.median(shares.values())),
                f"of measured bandwidth, median of memory-bound runs{unsure}",
            )
        ],
    )


def _roof_share(run: Run, limits: Limits) -> float:
    peak = limits.f64 if run.precision == "f64" else limits.f32
    return run.operations / run.seconds / min(peak, limits.bytes * run.operations / run.bytes)


def _roofline_chart(
    study: Study, style: Style, series: Series, limits: Limits, runs: Sequence[Run]
) -> PlaneChart:
    def kind(run: Run) -> str:
        return run.precision if run.precision in PRECISION_MARKERS else ""

    firsts = {group[0] for group in grouped(runs, lambda run: run.case.workload).values()}
    points = [
        Point(
            run.operations / run.bytes,
            run.operations / run.seconds,
            checked(replace(style, marker=PRECISION_MARKERS[kind(run)]), run.verified),
            run.case.workload if run in firsts else names.family(run.case),
        )
        for run in sorted(runs, key=lambda run: run not in firsts)
    ]
    ridges = (limits.f64 / limits.bytes / 4, limits.f32 / limits.bytes * 8)
    x = Scale.around([*ridges, *(point.x for point in points)], words.short, margin=0.07)
    y = Scale.around(
        [limits.f64, limits.f32 * 1.2, *(point.y for point in points)],
        lambda v: words.rate(v, "op"),
        margin=0.07,
    )
    slope = (x.low, x.low * limits.bytes)
    f32, f64 = ([(peak / limits.bytes, peak), (x.high, peak)] for peak in (limits.f32, limits.f64))
    roofs = [
        Line([slope, *f32], label=f"f32: {words.rate(limits.f32, 'op')}"),
        Line(f64, MUTED, dashed=True, label=f"f64: {words.rate(limits.f64, 'op')}"),
    ]
    kinds = set(map(kind, runs))
    legend = [
        (k or "type not stated", replace(style, marker=m)) for k, m in PRECISION_MARKERS.items() if k in kinds
    ]
    return PlaneChart(
        name=f"roofline-{series.backend}",
        title=f"Roofline of {study.names.series(series)}; the slope is {words.rate(limits.bytes, 'B')}",
        legend=legend if all(run.verified for run in runs) else [*legend, UNCHECKED_KEY],
        x=x,
        y=y,
        x_title="operations per byte",
        lines=roofs,
        points=points,
    )


def roofline(study: Study, palette: Palette) -> Section | None:
    runs = grouped((run for run in _candidates(study) if run.operations), lambda run: run.series)
    roofs = {
        series: limits
        for series in study.series
        if series in runs and (limits := study.limits(series)) and limits.bytes and limits.f32 and limits.f64
    }
    if not roofs:
        return None
    shares = {run: _roof_share(run, limits) for series, limits in roofs.items() for run in runs[series]}
    medians = [
        f"{words.percent(statistics.median(shares[run] for run in runs[series]))} "
        f"on {study.names.series(series)}"
        for series in roofs
    ]
    unsure = caveat(run.verified for run in shares)
    above = sum(share > 1.05 for share in shares.values())
    sentences = [
        "Operations are as each workload counts them, "
        "so one that calls sin, exp or a division lies well below the roof."
    ]
    if above:
        sentences.append(
            f"Above a roof: {words.count(above, 'point')}, where a cache or a shortcut saved counted work."
        )
    return Section(
        "roofline",
        "Roofline",
        f"The median share of the roof is {words.listing(medians, most=3)}{unsure}.",
        sentences,
        [
            _roofline_chart(study, palette[series], series, limits, runs[series])
            for series, limits in roofs.items()
        ],
    )
