"""Pith against other implementations, and where it wins and loses."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from .. import names, words
from ..drawing.canvas import INK, LOSS, Style
from ..drawing.chart import Scale
from ..drawing.rows import TWO_LINES, Mark, Row, RowChart
from ..results import PITH
from ..study import Comparison, Ratio, Study, grouped, ranked
from .parts import (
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

MOST_DETAILS = 30
EXTREMES = 10
MEAN = Style(INK, "|", scale=2.6)
SLOWER_KEY = ("Pith is slower", Style(LOSS))


def _scale(ratios: Iterable[Ratio]) -> Scale:
    return Scale.around([1, *(ratio.value for ratio in ratios)], lambda value: f"{words.figure(value)}×")


def _style(ratio: Ratio, palette: Palette) -> Style:
    style = palette[ratio.subject.series]
    return checked(replace(style, colour=LOSS) if ratio.value < 1 else style, ratio.verified)


def _unchecked_key(ratios: Iterable[Ratio]) -> list[tuple[str, Style]]:
    return [] if all(ratio.verified for ratio in ratios) else [UNCHECKED_KEY]


def _bar(label: str, ratio: Ratio, palette: Palette) -> Row:
    return Row(
        label, [Mark(ratio.value, _style(ratio, palette), start=1)], *ratio_note(ratio.value, ratio.verified)
    )


def _cell(value: float, verified: bool) -> Cell:
    return Cell(marked(words.times(value), verified), "bad" if value < 1 else "" if verified else "unsure")


def _case_names(comparisons: Iterable[Comparison]) -> dict[Ratio, str]:
    labels = {}
    for comparison in comparisons:
        cases = names.cases(ratio.subject.case for ratio in comparison.ratios)
        labels.update({ratio: cases[ratio.subject.case] for ratio in comparison.ratios})
    return labels


def _rival(study: Study, comparison: Comparison) -> str:
    """As "Kokkos on cuda", by the device that Pith ran on."""
    return study.names.series(replace(comparison.subject, implementation=comparison.baseline.implementation))


def _overview(study: Study, palette: Palette, ratios: Sequence[Ratio]) -> RowChart:
    def row(c: Comparison) -> Row:
        lanes = (0, -0.2, 0.2)
        marks = [
            Mark(r.value, replace(_style(r, palette), scale=0.8), lane=lanes[k % 3])
            for k, r in enumerate(c.ratios)
        ]
        return Row(
            names.implementation(c.baseline.implementation),
            [*marks, Mark(c.mean, MEAN)],
            *ratio_note(c.mean, c.verified),
        )

    groups = grouped(study.peers, lambda comparison: comparison.subject)
    rows = [
        line
        for series, group in groups.items()
        for line in (Row(f"On {study.names.device(series)}", bold=True), *map(row, group))
    ]
    devices = dict.fromkeys((study.names.device(series, threads=False), palette[series]) for series in groups)
    legend = [(f"a case on {device}", style) for device, style in devices]
    legend += [SLOWER_KEY] * any(ratio.value < 1 for ratio in ratios)
    return RowChart(
        name="peers",
        title="Each peer's time over Pith's; right of 1× Pith is faster",
        legend=[
            *legend,
            ("geometric mean, written at the right", replace(MEAN, scale=1.8)),
            *_unchecked_key(ratios),
        ],
        rows=rows,
        scale=_scale(ratios),
        reference=1,
        least_rows=24,
        pitch=2,
    )


def _detail(study: Study, palette: Palette, comparison: Comparison) -> RowChart:
    labels = _case_names([comparison])
    mean = mean_text(comparison)
    return RowChart(
        name=f"peer-{comparison.baseline.implementation}-{comparison.subject.backend}",
        title=f"{_rival(study, comparison)}: {mean}",
        legend=_unchecked_key(comparison.ratios),
        rows=[_bar(labels[ratio], ratio, palette) for ratio in comparison.ratios],
        scale=_scale(comparison.ratios),
        reference=1,
        width=1,
    )


def _summary_table(study: Study) -> Table:
    labels = _case_names(study.peers)
    rows = [
        (
            _rival(study, c),
            Cell(words.listing((ratio.baseline.version for ratio in c.ratios), most=2), "quiet"),
            str(len(c.ratios)),
            Cell(str(len(c.losses)), "bad" if c.losses else ""),
            _cell(c.mean, c.verified),
            _cell(c.ratios[-1].value, c.ratios[-1].verified),
            labels[c.ratios[-1]],
        )
        for c in study.peers
    ]
    headings = ("Peer", "Version", "Cases", "Slower in", "Geometric mean", "Worst", "Worst case")
    return Table("Peer's time over Pith's", headings, rows, numeric=(2, 3, 4, 5))


def _omission_table(study: Study) -> Table:
    compared = {ratio.baseline for comparison in study.peers for ratio in comparison.ratios}
    present = {run.series.implementation for run in study.runs}
    rows = [
        (
            names.implementation(o.implementation),
            "missing" + f" from {file.name}" * (o.implementation in present),
            o.reason,
        )
        for file in study.files
        for o in file.missing
    ]
    rows += [
        (names.implementation(o.implementation), f"{o.workload} is not comparable", o.reason)
        for file in study.files
        for o in file.not_comparable
    ]
    rows += [
        (
            study.names.series(run.series),
            f"{names.family(run.case)} has no ratio",
            "Pith has no time with equal parameters",
        )
        for run in study.runs
        if run.timing and run.series.implementation != PITH and run not in compared
    ]
    distinct = list(dict.fromkeys(rows))
    return Table("Not compared", ("Peer", "Status", "Reason"), distinct, folded=len(distinct) > 8)


def peers(study: Study, palette: Palette) -> Section | None:
    omissions = _omission_table(study)
    if not study.peers:
        return (
            Section("peers", "Peers", "No peer could be compared with Pith.", tables=[omissions])
            if omissions.rows
            else None
        )
    ratios = [ratio for comparison in study.peers for ratio in comparison.ratios]
    wins = sum(ratio.value > 1 for ratio in ratios)
    rivals = words.count(len({c.baseline.implementation for c in study.peers}), "peer")
    unsure = caveat(ratio.verified for ratio in ratios)
    by_mean = sorted(study.peers, key=lambda comparison: comparison.mean)
    low, high = (f"{mean_text(c)} against {_rival(study, c)}" for c in (by_mean[0], by_mean[-1]))
    sentences = [
        f"The geometric means run from {low} to {high}."
        if len(by_mean) > 1
        else f"The geometric mean is {low}."
    ]
    behind = [_rival(study, comparison) for comparison in by_mean if comparison.mean < 1]
    if behind:
        sentences.append(f"On the mean Pith is behind {words.listing(behind)}.")
    return Section(
        "peers",
        "Peers",
        f"Pith is faster in {wins:,} of {words.count(len(ratios), 'comparison')} with {rivals}{unsure}.",
        sentences,
        [_overview(study, palette, ratios)],
        [_summary_table(study), omissions],
        [
            Tile(
                f"{wins:,} of {len(ratios):,}",
                f"comparisons with peers won{unsure}",
                bad=2 * wins < len(ratios),
            )
        ],
        [_detail(study, palette, comparison) for comparison in study.peers[:MOST_DETAILS]],
    )


def wins_and_losses(study: Study, palette: Palette) -> Section | None:
    """Against the peers, or without any against the baseline."""
    comparisons = study.peers or study.speedups
    if not comparisons:
        return None
    cases = _case_names(comparisons)
    rivals = {
        ratio: _rival(study, c) if study.peers else study.names.series(c.baseline)
        for c in comparisons
        for ratio in c.ratios
    }
    ratios = ranked(cases)
    wins = [ratio for ratio in ratios if ratio.value > 1]
    losses = [ratio for ratio in reversed(ratios) if ratio.value < 1]

    def what(ratio: Ratio) -> str:
        return (
            cases[ratio] if study.peers else f"{cases[ratio]} on {study.names.series(ratio.subject.series)}"
        )

    def told(ratio: Ratio) -> str:
        return (
            f"{marked(words.times(ratio.value), ratio.verified)}, for {what(ratio)} against {rivals[ratio]}"
        )

    def chart(name: str, title: str, group: Sequence[Ratio]) -> RowChart:
        """A case appears once for each device, against the rival that makes it the most extreme."""
        shown = [same[0] for same in grouped(group, lambda r: (r.subject.series, r.subject.case)).values()][
            :EXTREMES
        ]
        return RowChart(
            name=name,
            title=title,
            legend=_unchecked_key(shown),
            rows=[replace(_bar(what(r), r, palette), below=f"vs {rivals[r]}") for r in shown],
            scale=_scale(shown),
            reference=1,
            label_share=0.56,
            pitch=TWO_LINES,
            width=2,
        )

    charts = [chart("wins", "Largest wins", wins)] if wins else []
    charts += [chart("losses", "Largest losses", losses)] if losses else []
    sentences = [f"The largest win is {told(wins[0])}." if wins else "No comparison is a win."]
    if losses:
        share = f"{len(losses):,} of {words.count(len(ratios), 'comparison')}"
        verb = "is a loss" if len(losses) == 1 else "are losses"
        headline = f"{share} {verb}; the worst is {told(losses[0])}."
    else:
        headline = f"No comparison is a loss; the closest is {told(ratios[-1])}."
    rows = [
        (
            what(r),
            rivals[r],
            words.seconds(r.subject.seconds),
            words.seconds(r.baseline.seconds),
            _cell(r.value, r.verified),
        )
        for r in losses
    ]
    table = Table(
        "Every loss",
        ("Case", "Against", "Time", "Their time", "Ratio"),
        rows,
        (2, 3, 4),
        len(rows) > EXTREMES,
    )
    worst = ratios[-1]
    label = marked(f"worst case: {what(worst)} against {rivals[worst]}", worst.verified)
    tile = Tile(words.times(worst.value), label, bad=bool(losses))
    return Section("wins-and-losses", "Wins and losses", headline, sentences, charts, [table], [tile])
