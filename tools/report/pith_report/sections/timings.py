"""The devices side by side: verdicts, times, speed-ups and spreads."""

import statistics
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from .. import names, words
from ..drawing.canvas import LOSS, MUTED, Style
from ..drawing.chart import Scale
from ..drawing.rows import Mark, Row, RowChart
from ..results import Run, Series, Verdict
from ..study import Study, grouped, ranked
from .parts import (
    FAILED,
    UNCHECKED_KEY,
    Cell,
    Palette,
    Section,
    Table,
    Tile,
    caveat,
    checked,
    marked,
    mean_text,
    ratio_note,
)


def lane(series: Series, among: Sequence[Series], height: float = 0.3) -> float:
    """Shifts each device a little within a row, so that equal values do not hide each other."""
    return height * (among.index(series) / (len(among) - 1) - 0.5) if len(among) > 1 else 0


def described(study: Study, run: Run) -> str:
    return f"{names.family(run.case)} on {study.names.device(run.series)}"


def _verdict_style(runs: Sequence[Run], palette: Palette) -> Style:
    if not all(run.timing for run in runs):
        return FAILED
    style = replace(palette[runs[0].series], scale=1.2)
    passed = sum(run.verified for run in runs)
    return replace(style, fill="full" if passed == len(runs) else "left" if passed else "none")


def _verdict_chart(study: Study, palette: Palette) -> RowChart:
    places = {replace(series, units=0): k for k, series in enumerate(study.series)}
    rows = []
    for workload, runs in sorted(grouped(study.own, lambda run: run.case.workload).items()):
        cells = grouped(runs, lambda run: replace(run.series, units=0))
        marks = [Mark(places[s], _verdict_style(group, palette)) for s, group in cells.items() if s in places]
        rows.append(Row(workload, marks))
    fills = {mark.style.fill for row in rows for mark in row.marks}
    legend = [(study.names.device(series, threads=False), palette[series]) for series in study.series]
    legend += [("half: partly unchecked", Style(MUTED, fill="left"))] * ("left" in fills)
    legend += [UNCHECKED_KEY] * ("none" in fills)
    legend += [("failed", FAILED)] * any(not run.timing for run in study.own)
    return RowChart(
        name="verdicts",
        title="Verdicts by workload and device, over all variants and sizes; filled marks passed",
        legend=legend,
        rows=rows,
        scale=Scale(-0.5, len(places) - 0.5, str, logarithmic=False, bare=True),
        column_width=9 + 1.4 * len(places),
        label_share=0.6,
        least_rows=8,
    )


def verdicts(study: Study, palette: Palette) -> Section | None:
    if not study.own:
        return None
    tally = Counter(run.verdict for run in study.own)
    total = words.count(len(study.own), "run")
    headline = f"{tally[Verdict.PASS]:,} of {total} of Pith passed their checks"
    others = [
        f"{tally[v]:,} {word}"
        for v, word in ((Verdict.FAIL, "failed"), (Verdict.UNCHECKED, "went unchecked"))
        if tally[v]
    ]
    workloads = words.count(len({run.case.workload for run in study.own}), "workload")
    variants = words.count(len({run.case.family for run in study.own}), "variant")
    backends = words.listing(series.backend for series in study.series)
    failures: list[Sequence[str | Cell]] = [
        (
            Cell(names.family(run.case), "bad"),
            study.names.series(run.series),
            names.settings(run.case.params),
            run.reason,
        )
        for run in study.runs
        if not run.timing
    ]
    return Section(
        "verdicts",
        "Verdicts",
        f"{headline}; {words.listing(others)}." if others else f"{headline}.",
        [f"They cover {workloads} in {variants}, on {backends}."],
        [_verdict_chart(study, palette)],
        [Table("Failed runs", ("Case", "Run by", "Parameters", "Reason"), failures)],
        [
            Tile(
                f"{tally[Verdict.PASS]:,} of {len(study.own):,}",
                "runs of Pith verified",
                bad=bool(tally[Verdict.FAIL]),
            )
        ],
    )


def times(study: Study, palette: Palette) -> Section | None:
    cases = study.leading(study.suite)
    timed = sorted(
        (run for runs in cases.values() for run in runs if run.timing), key=lambda run: run.seconds
    )
    if not timed:
        return None
    rows = [
        Row(
            names.family(case),
            [
                Mark(r.seconds, checked(palette[r.series], r.verified), lane=lane(r.series, study.series))
                for r in runs
                if r.timing
            ],
            note="" if all(run.timing for run in runs) else "failed",
            note_colour=LOSS,
        )
        for case, runs in sorted(cases.items(), key=lambda item: names.family(item[0]))
    ]
    chart = RowChart(
        name="time",
        title="Median time of one repetition; left is faster",
        legend=palette.legend((run.series for run in timed), (run.verified for run in timed)),
        rows=rows,
        scale=Scale.around((run.seconds for run in timed), words.seconds),
    )
    first, last = (
        f"{marked(words.seconds(r.seconds), r.verified)} for {described(study, r)}"
        for r in (timed[0], timed[-1])
    )
    contests = [runs for runs in grouped(timed, lambda run: run.case).values() if len(runs) > 1]
    winners = Counter(runs[0].series for runs in contests).most_common()
    sentences = []
    if winners:
        total = words.count(len(contests), "case")
        shares = words.listing(f"{study.names.series(series)} in {count}" for series, count in winners)
        unsure = caveat(all(run.verified for run in runs) for runs in contests)
        sentences.append(f"Of {total} run on several devices{unsure}, the fastest is {shares}.")
    headline = f"Times run from {first} to {last}." if len(timed) > 1 else f"The one time is {first}."
    return Section("time", "Time", headline, sentences, [chart])


def speedup(study: Study, palette: Palette) -> Section | None:
    if not study.speedups or not study.baseline:
        return None
    baseline = study.names.in_full(study.baseline)
    subjects = [comparison.subject for comparison in study.speedups]
    ratios = ranked(ratio for comparison in study.speedups for ratio in comparison.ratios)

    def row(label: str, values: Sequence[tuple[Series, float, bool]]) -> Row:
        """Takes each device's ratio, and whether that is verified."""
        marks = [Mark(v, checked(palette[s], verified), lane=lane(s, subjects)) for s, v, verified in values]
        return Row(label, marks, *ratio_note(*values[0][1:])) if len(subjects) == 1 else Row(label, marks)

    means = row("geometric mean", [(c.subject, c.mean, c.verified) for c in study.speedups])
    rows = [
        row(names.family(case), [(r.subject.series, r.value, r.verified) for r in group])
        for case, group in grouped(ratios, lambda ratio: ratio.subject.case).items()
    ]
    chart = RowChart(
        name="speedup",
        title=f"Speed-up over {baseline}; right is faster",
        legend=palette.legend(subjects, (ratio.verified for ratio in ratios)),
        rows=[replace(means, bold=True), *rows],
        scale=Scale.around([1, *(ratio.value for ratio in ratios)], lambda value: f"{words.figure(value)}×"),
        reference=1,
    )
    phrases = [f"{mean_text(c)} on {study.names.series(c.subject)}" for c in study.speedups]
    sentences = []
    for c in study.speedups:
        best, worst = (
            f"{marked(words.times(r.value), r.verified)} ({names.family(r.subject.case)})"
            for r in (c.ratios[0], c.ratios[-1])
        )
        sentences.append(
            f"On {study.names.series(c.subject)} it ranges from {worst} to {best}, "
            f"and is below 1 in {len(c.losses) or 'none'} of {words.count(len(c.ratios), 'case')}."
        )
    top = max(study.speedups, key=lambda comparison: comparison.mean)
    label = marked(f"{study.names.series(top.subject)} over {baseline}, geometric mean", top.verified)
    return Section(
        "speedup",
        "Speed-up",
        f"The geometric mean of the speed-up over {baseline} is {words.listing(phrases, most=3)}.",
        sentences,
        [chart],
        tiles=[Tile(words.times(top.mean), label)],
    )


def spread(study: Study, palette: Palette) -> Section | None:
    extremes = {
        run: (run.timing.least / run.seconds, run.timing.most / run.seconds)
        for runs in study.leading(study.suite).values()
        for run in runs
        if run.timing and run.timing.repetitions != 1
    }
    if not extremes:
        return None
    shown = [series for series in study.series if any(run.series == series for run in extremes)]
    edge = 2.0  # or one stalled repetition would flatten all the other bars

    def bar(run: Run) -> Mark:
        least, most = extremes[run]
        style = checked(palette[run.series], run.verified)
        offset = lane(run.series, shown, 0.78 * (1 - 1 / len(shown)))
        return Mark(min(most, edge), style, least, offset, 0.56 / len(shown))

    def row(runs: Sequence[Run]) -> Row:
        slowest = max(extremes[run][1] for run in runs)
        note = words.times(slowest) if slowest > edge else ""
        return Row(names.family(runs[0].case), [bar(run) for run in runs], note, MUTED)

    rows = sorted(map(row, grouped(extremes, lambda run: run.case).values()), key=lambda row: row.label)
    ends = [min(end, edge) for pair in extremes.values() for end in pair]
    chart = RowChart(
        name="spread",
        title="Fastest to slowest repetition, against the median"
        + f"; bars are cut at {edge:g}×" * any(row.note for row in rows),
        legend=palette.legend(shown, (run.verified for run in extremes)),
        rows=rows,
        scale=Scale(min(ends) - 0.02, max(ends) + 0.02, lambda value: f"{value:.3g}×", logarithmic=False),
        reference=1,
    )
    widths = {run: most - least for run, (least, most) in extremes.items()}
    widest = max(widths, key=lambda run: widths[run])
    extent = marked(f"{words.percent(widths[widest])} of the median", widest.verified)
    unsure = caveat(run.verified for run in widths)
    typical = [
        f"{words.percent(statistics.median(width for run, width in widths.items() if run.series == series))} "
        f"on {study.names.series(series)}"
        for series in shown
    ]
    return Section(
        "spread",
        "Spread",
        f"The fastest and slowest repetition typically differ by {words.listing(typical, most=3)}{unsure}.",
        [f"The widest spread is {extent}, for {described(study, widest)}."],
        [chart],
    )
