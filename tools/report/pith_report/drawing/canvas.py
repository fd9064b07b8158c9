"""A matplotlib figure that is addressed in points from its top left, and the look that all figures share."""

import functools
import io
import logging
import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

import matplotlib
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties, fontManager
from matplotlib.lines import Line2D
from matplotlib.textpath import text_to_path

INK = "#1b2430"
MUTED = "#5b6675"
GRID = "#dde2e8"
BAND = "#f4f6f8"
LOSS = "#c8372d"
CREATOR = "pith report"
LEADING = 1.35

Fill = Literal["full", "left", "none"]
Align = Literal["left", "center", "right"]


def configure() -> None:
    """Sets the user's matplotlibrc aside. Text is never parsed as mathematics, and stays text in files."""
    logging.getLogger("matplotlib").setLevel(logging.ERROR)
    logging.getLogger("fontTools").setLevel(logging.ERROR)
    warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
    installed = {font.name for font in fontManager.ttflist}
    same_metrics = [name for name in ("Liberation Sans", "Arial") if name in installed][:1]
    matplotlib.rcdefaults()
    matplotlib.rcParams.update(
        {
            "font.family": [*same_metrics, "sans-serif"],
            "font.sans-serif": ["DejaVu Sans"],
            "text.parse_math": False,
            "svg.fonttype": "none",
            "svg.hashsalt": CREATOR,
            "pdf.fonttype": 42,
        }
    )


@dataclass(frozen=True)
class Box:
    x: float
    y: float
    width: float
    height: float

    @property
    def right(self) -> float:
        return self.x + self.width

    @property
    def bottom(self) -> float:
        return self.y + self.height

    def inset(self, left: float = 0, top: float = 0, right: float = 0, bottom: float = 0) -> "Box":
        return Box(self.x + left, self.y + top, self.width - left - right, self.height - top - bottom)

    def columns(self, count: int, gap: float) -> list["Box"]:
        width = (self.width - gap * (count - 1)) / count
        return [Box(self.x + k * (width + gap), self.y, width, self.height) for k in range(count)]

    def meets(self, other: "Box") -> bool:
        return (
            self.x < other.right and other.x < self.right and self.y < other.bottom and other.y < self.bottom
        )


@dataclass(frozen=True)
class Font:
    size: float
    colour: str = INK
    bold: bool = False

    def width(self, text: str) -> float:
        return self.size * sum(_advance(character, self.bold) for character in text)

    def fit(self, text: str, width: float) -> str:
        """Drops the middle of a text that is too wide, since names tend to differ at their ends."""
        keep = min(len(text), int(width))
        while keep > 0 and self.width(_abridged(text, keep)) > width + 1e-6:
            keep -= 1
        return _abridged(text, keep)

    def wrap(self, text: str, width: float, most_lines: int) -> list[str]:
        lines: list[str] = []
        for word in text.split():
            if lines and (len(lines) == most_lines or self.width(f"{lines[-1]} {word}") <= width):
                lines[-1] += f" {word}"
            else:
                lines.append(word)
        return [self.fit(line, width) for line in lines]


def _abridged(text: str, keep: int) -> str:
    return text if keep >= len(text) else f"{text[: keep - keep // 2]}…{text[len(text) - keep // 2 :]}"


@functools.cache
def _advance(character: str, bold: bool) -> float:
    """In ems. Bars on both sides give a space its width too."""
    font = FontProperties(size=100, weight="bold" if bold else "normal")
    between, bars = (
        text_to_path.get_text_width_height_descent(text, font, ismath=False)[0]
        for text in (f"|{character}|", "||")
    )
    return (between - bars) / 100


@dataclass(frozen=True)
class Style:
    """Of a mark. One that is not filled is not verified."""

    colour: str
    marker: str = "o"
    fill: Fill = "full"
    scale: float = 1

    def properties(self, size: float) -> dict[str, Any]:
        return {
            "color": self.colour,
            "marker": self.marker,
            "fillstyle": self.fill,
            "markersize": size * self.scale * {"s": 0.88, "D": 0.8}.get(self.marker, 1),
            "markeredgewidth": size / (3 if self.marker == "|" else 6),
            "linestyle": "none",
        }


Legend = Sequence[tuple[str, Style]]


class Canvas:
    def __init__(self, width: float, height: float) -> None:
        self.box = Box(0, 0, width, height)
        self.figure = Figure(figsize=(width / 72, height / 72), dpi=72)

    def _at(self, x: float, y: float) -> tuple[float, float]:
        return x / self.box.width, 1 - y / self.box.height

    def text(self, x: float, y: float, text: str, font: Font, align: Align = "left") -> None:
        """One line, whose middle is at y."""
        weight = "bold" if font.bold else "normal"
        left, baseline = self._at(x, y + 0.35 * font.size)
        self.figure.text(left, baseline, text, size=font.size, color=font.colour, weight=weight, ha=align)

    def paragraph(self, box: Box, text: str, font: Font, most_lines: int) -> Box:
        """Returns the rest of the box."""
        lines = font.wrap(text, box.width, most_lines)
        for k, line in enumerate(lines):
            self.text(box.x, box.y + (k + 0.5) * LEADING * font.size, line, font)
        return box.inset(top=len(lines) * LEADING * font.size)

    def fill(self, boxes: Sequence[Box], colour: str) -> None:
        """Behind everything else."""
        corners = [
            [self._at(x, y) for x, y in ((b.x, b.y), (b.right, b.y), (b.right, b.bottom), (b.x, b.bottom))]
            for b in boxes
        ]
        shapes = PolyCollection(corners, facecolors=colour, linewidths=0, zorder=-1)
        self.figure.add_artist(shapes)

    def mark(self, x: float, y: float, style: Style, size: float) -> None:
        left, bottom = self._at(x, y)
        self.figure.add_artist(Line2D([left], [bottom], **style.properties(size)))

    def axes(self, box: Box, font_size: float) -> Axes:
        left, bottom = self._at(box.x, box.bottom)
        axes = self.figure.add_axes((left, bottom, box.width / self.box.width, box.height / self.box.height))
        axes.set_frame_on(False)
        axes.set_axisbelow(True)
        axes.tick_params(length=0, pad=5, labelsize=font_size, labelcolor=MUTED, grid_color=GRID)
        return axes

    def svg(self, title: str) -> bytes:
        stream = io.BytesIO()
        self.figure.savefig(stream, format="svg", metadata={"Creator": CREATOR, "Title": title, "Date": None})
        # A viewer without the first font should take one of the same widths.
        return stream.getvalue().replace(b"'Liberation Sans', ", b"'Liberation Sans', Arial, Helvetica, ")
