"""What sections are made of."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from .. import words
from ..drawing.canvas import INK, LOSS, MUTED, Style
from ..drawing.chart import Chart
from ..results import Series
from ..study import Comparison, Study

# Far apart for the common kinds of colour blindness, and from the red of a loss. Shapes differ too.
BACKEND_STYLES = {
    "cuda": Style("#11926b", "o"),
    "opencl": Style("#d99412", "D"),
    "openmp": Style("#2166c4", "s"),
    "serial": Style("#6c7686", "^"),
}
SPARE_STYLES = (
    Style("#8455b8", "v"),
    Style("#38a9d4", "P"),
    Style("#c9679f", "p"),
    Style("#85622f", "h"),
    Style("#7f9420", "<"),
    Style("#17535e", ">"),
    Style("#41307a", "d"),
    Style("#3d3d3d", "*"),
)
FAILED = Style(LOSS, "X", scale=1.3)
UNCHECKED_KEY = ("hollow or ?: unchecked", Style(MUTED, fill="none"))


@dataclass(frozen=True)
class Cell:
    text: str
    tone: str = ""  # "bad", "unsure" or "quiet"


@dataclass(frozen=True)
class Table:
    title: str
    headings: Sequence[str]
    rows: Sequence[Sequence[str | Cell]]
    numeric: Sequence[int] = ()  # the columns that align right
    folded: bool = False

    @property
    def cells(self) -> list[list[Cell]]:
        return [[cell if isinstance(cell, Cell) else Cell(cell) for cell in row] for row in self.rows]


@dataclass(frozen=True)
class Tile:
    """A figure for the summary."""

    value: str
    label: str
    bad: bool = False


@dataclass(frozen=True)
class Section:
    key: str
    title: str
    headline: str  # one sentence: the finding
    sentences: Sequence[str] = ()
    charts: Sequence[Chart] = ()
    tables: Sequence[Table] = ()
    tiles: Sequence[Tile] = ()
    details: Sequence[Chart] = ()  # charts for the page alone


def checked(style: Style, verified: bool) -> Style:
    return style if verified else replace(style, fill="none")


def marked(text: str, verified: bool) -> str:
    return text if verified else f"{text} (unchecked)"


def caveat(verified: Iterable[bool]) -> str:
    """To end a sentence that sums up several timings."""
    flags = list(verified)
    return "" if all(flags) else f" ({flags.count(False)} of {len(flags)} unchecked)"


def ratio_note(value: float, verified: bool) -> tuple[str, str]:
    """The text and colour to go beside a row."""
    return words.times(value) + ("" if verified else "?"), LOSS if value < 1 else INK


def mean_text(comparison: Comparison) -> str:
    return words.times(comparison.mean) + caveat(ratio.verified for ratio in comparison.ratios)


class Palette:
    """A device has one look throughout a report, and a back end the same from report to report."""

    def __init__(self, study: Study) -> None:
        self._study = study
        backends, spare = dict(BACKEND_STYLES), iter(SPARE_STYLES)
        self._styles = {
            replace(series, units=0): backends.pop(series.backend)
            if series.backend in backends
            else next(spare)
            for series in study.series
        }

    def __getitem__(self, series: Series) -> Style:
        return self._styles.get(replace(series, units=0), Style(INK))

    def legend(self, shown: Iterable[Series], verified: Iterable[bool]) -> list[tuple[str, Style]]:
        present = set(shown)
        keys = [(self._study.names.series(s), self[s]) for s in self._study.series if s in present]
        return keys if all(verified) else [*keys, UNCHECKED_KEY]
