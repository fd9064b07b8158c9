"""What a report says. The page and the slides are two layouts of the same sections."""

from collections.abc import Sequence
from dataclasses import dataclass

from ..study import Study
from . import ceilings, peers, scaling, setting, timings
from .parts import Palette, Section, Tile
from .solves import Solve, convergence, endings


@dataclass(frozen=True)
class Report:
    title: str
    subtitle: str
    alerts: list[str]
    findings: list[Section]  # those that the summary quotes
    background: list[Section]  # machines and method
    appendix: Section

    @property
    def tiles(self) -> list[Tile]:
        return [tile for section in self.findings for tile in section.tiles]


def compose(study: Study | None, solves: Sequence[Solve] = ()) -> Report:
    if not study:
        return Report("Pith's solves", "", [], list(filter(None, [convergence(solves)])), [], endings(solves))
    palette = Palette(study)
    findings = (
        timings.verdicts(study, palette),
        peers.peers(study, palette),
        peers.wins_and_losses(study, palette),
        timings.speedup(study, palette),
        timings.times(study, palette),
        ceilings.bandwidth(study, palette),
        ceilings.roofline(study, palette),
        scaling.sizes(study, palette),
        scaling.threads(study),
        timings.spread(study, palette),
        convergence(solves),
    )
    return Report(
        title=setting.title(study),
        subtitle=setting.subtitle(study),
        alerts=setting.alerts(study),
        findings=[section for section in findings if section],
        background=[setting.machines(study), setting.method(study), *([endings(solves)] if solves else [])],
        appendix=setting.all_results(study),
    )
