"""Where and how the results were measured, and all of them as a table."""

import re
from collections import Counter
from collections.abc import Sequence

from .. import names, words
from ..results import PITH, Run, Series, Verdict
from ..study import Study
from .parts import Cell, Section, Table


def title(study: Study) -> str:
    models = (re.sub(r"\((R|TM)\)| Processor$| CPU @.*", "", s.device) or s.backend for s in study.series)
    return f"Pith on {words.listing(models, most=3)}" if study.series else "Peers of Pith"


def _dates(study: Study) -> str:
    dates = sorted({file.date for file in study.files if file.date})
    return " to ".join(dict.fromkeys((*dates[:1], *dates[-1:])))


def subtitle(study: Study) -> str:
    machines = study.names.machines
    parts = (
        ("Version ", words.listing(machine.version for machine in machines)),
        ("commit ", words.listing((machine.commit for machine in machines), most=3)),
        ("", words.listing((machine.compiler for machine in machines), most=3)),
        ("", _dates(study)),
    )
    return " · ".join(prefix + text for prefix, text in parts if text)


def alerts(study: Study) -> list[str]:
    failed = [
        f"{names.family(run.case)} ({study.names.series(run.series)})" for run in study.runs if not run.timing
    ]
    partial = [file.name for file in study.files if not file.complete]
    left_out = [study.names.series(series) for series in study.left_out]
    notices = (
        (failed, "Failed, and so shown with no speed"),
        (partial, "From a run that did not finish"),
        (left_out, "Only in the tables, since a figure has no room for more devices"),
    )
    return [f"{text}: {words.listing(items)}." for items, text in notices if items]


def _device_row(study: Study, series: Series) -> Sequence[str | Cell]:
    limits = study.limits(series)
    rates = ((limits.bytes, "B"), (limits.f32, "op"), (limits.f64, "op")) if limits else ((0, ""),) * 3
    target = words.listing((run.target for run in study.own if run.series == series), most=2)
    return (
        study.names.series(series),
        series.device,
        target,
        str(series.units or ""),
        *(words.rate(rate, unit) if rate else Cell("not measured", "quiet") for rate, unit in rates),
    )


def machines(study: Study) -> Section:
    hosts = [
        (
            letter,
            m.cpu,
            str(m.cores or ""),
            words.size(m.memory_bytes) if m.memory_bytes else "",
            m.system,
            m.compiler,
            m.commit or "unknown",
        )
        for m, letter in study.names.machines.items()
    ]
    headings = ("Machine", "Processor", "Cores", "Memory", "System", "Compiler", "Commit")
    devices = [_device_row(study, series) for series in (*study.series, *study.left_out)]
    skipped = list(dict.fromkeys((o.backend, o.reason) for file in study.files for o in file.skipped))
    return Section(
        "machines",
        "Machines",
        f"The results come from {words.count(len(devices), 'back end')} "
        f"on {words.count(len(hosts), 'machine')}.",
        ["Each build counts as a machine of its own."]
        * (len(hosts) > len({m.cpu for m in study.names.machines})),
        tables=[
            Table("Hosts and builds", headings, hosts),
            Table(
                "Devices and their measured limits",
                ("Back end", "Device", "Target", "Threads or SMs", "Bandwidth", "Peak f32", "Peak f64"),
                devices,
                numeric=(3, 4, 5, 6),
            ),
            Table("Back ends that were skipped", ("Back end", "Reason"), skipped),
        ],
    )


def method(study: Study) -> Section:
    repetitions = sorted(
        run.timing.repetitions for run in study.runs if run.timing and run.timing.repetitions
    )
    span = " to ".join(f"{count:,}" for count in dict.fromkeys((*repetitions[:1], *repetitions[-1:])))
    tally = Counter(run.verdict for run in study.runs)
    fates = {
        Verdict.PASS: "passed a check",
        Verdict.FAIL: "failed and got no speed",
        Verdict.UNCHECKED: "went unchecked, as marked throughout",
    }
    sentences = [
        f"A time is the median of {span or 'its'} repetitions. Pith's follow a warm-up, "
        "end after a fence, and leave out compiling and transfers.",
        f"Of the runs, {words.listing(f'{tally[v]:,} {fate}' for v, fate in fates.items() if tally[v])}.",
    ]
    ratios = sum(len(comparison.ratios) for comparison in (*study.peers, *study.speedups))
    if ratios:
        sentences.append(
            f"Only runs with equal parameters are compared, which gives {words.count(ratios, 'ratio')}. "
            "Their means are geometric."
        )
    if study.peers:
        rivals = words.listing(
            (names.implementation(c.baseline.implementation) for c in study.peers), most=14
        )
        sentences.append(f"Each peer stands against Pith on the same machine and device: {rivals}.")
    measured = [study.names.series(series) for series in study.series if study.limits(series)]
    if measured:
        sentences.append(
            f"The limits of {words.listing(measured)} are measured by Pith kernels: bandwidth as the best of "
            "copy, triad and dot beyond the cache, and arithmetic by chains of multiply-adds."
        )
    leading, cases = len(study.leading(study.suite)), len({run.case for run in study.suite})
    if leading < cases:
        sentences.append(
            f"Figures across devices show {leading:,} of {cases:,} cases: for each workload and variant, "
            "the one that the most devices ran with a check."
        )
    runs = words.count(len(study.runs), "run")
    headline = f"This report is computed from {runs} in {words.count(len(study.files), 'file')}."
    files = [
        (f.name, f.date, study.names.machines.get(f.machine, ""), f"{len(f.runs):,}") for f in study.files
    ]
    table = Table("Files", ("File", "Date", "Machine", "Runs"), files, numeric=(3,), folded=True)
    return Section("method", "Method", headline, sentences, tables=[table])


def _result_row(study: Study, run: Run) -> Sequence[str | Cell]:
    timing = run.timing
    figures = [""] * 5
    if timing:
        figures = [words.seconds(seconds) for seconds in (timing.median, timing.least, timing.most)]
        figures += [
            words.rate(n / timing.median, unit) if n else ""
            for n, unit in ((run.bytes, "B"), (run.operations, "op"))
        ]
    tone = "" if run.verified else "unsure" if timing else "bad"
    return (
        names.family(run.case),
        study.names.series(run.series),
        Cell(run.verdict.name, tone),
        *(Cell(text, tone) for text in figures),
        Cell(names.settings(run.case.params), "quiet"),
    )


def all_results(study: Study) -> Section:
    headings = (
        "Case",
        "Run by",
        "Verdict",
        "Median",
        "Fastest",
        "Slowest",
        "Bandwidth",
        "Arithmetic",
        "Parameters",
    )
    runs = sorted(study.runs, key=lambda run: names.family(run.case))
    tables = [
        Table(
            name,
            headings,
            [_result_row(study, r) for r in runs if (r.series.implementation == PITH) == own],
            range(3, 8),
            True,
        )
        for name, own in (("Pith", True), ("Peers", False))
    ]
    return Section(
        "results",
        "All results",
        f"Times and parameters of the {words.count(len(runs), 'run')}.",
        tables=tables,
    )
