"""Charts with a labelled row for each thing measured, in as many columns as the width allows."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from matplotlib.axes import Axes

from .canvas import BAND, INK, MUTED, Box, Canvas, Font, Style
from .chart import Chart, Scale

MOST_ROWS = 180
PITCH, LEAST_PITCH, MOST_PITCH = 1.55, 1.3, 2.9  # of rows, in ems
TWO_LINES = 2.8
AXIS_HEIGHT = 1.9
TALL = 36  # rows in a column, from which it has a scale above it as well
GAP = 2


@dataclass(frozen=True)
class Mark:
    """A dot, or with a `start` a bar from there. Its lane shifts it by that share of the row's height."""

    value: float
    style: Style
    start: float | None = None
    lane: float = 0
    thickness: float = 0.62


@dataclass(frozen=True)
class Row:
    label: str
    marks: Sequence[Mark] = ()
    note: str = ""  # at the right
    note_colour: str = INK
    bold: bool = False
    below: str = ""  # a second line for the label, which needs a pitch of TWO_LINES


def abridged(rows: Sequence[Row], most: int) -> Sequence[Row]:
    """Keeps both ends, so that a ranking loses neither its best nor its worst."""
    if len(rows) <= most:
        return rows
    tail = most // 2
    head = max(most - tail - 1, 0)
    return [*rows[:head], Row(f"… {len(rows) - head - tail} more"), *rows[len(rows) - tail :]]


@dataclass(kw_only=True)
class RowChart(Chart):
    rows: Sequence[Row]
    scale: Scale
    reference: float | None = None  # gets a line
    column_width: float = 30  # the least, in ems
    label_share: float = 0.48  # the most of a column that labels may take
    least_rows: int = 12  # before a further column begins
    pitch: float = PITCH

    def plot_height(self, width: float, font: Font) -> float:
        length = math.ceil(min(len(self.rows), MOST_ROWS) / self._columns(width, font))
        return (
            length * self.pitch + AXIS_HEIGHT * (2 if length >= TALL and not self.scale.bare else 1)
        ) * font.size

    def plot(self, canvas: Canvas, box: Box, font: Font) -> None:
        tall = not self.scale.bare and box.height > (TALL * self.pitch + AXIS_HEIGHT) * font.size
        box = box.inset(top=AXIS_HEIGHT * font.size if tall else 0)
        columns = box.columns(self._columns(box.width, font), GAP * font.size)
        height = box.height - AXIS_HEIGHT * font.size
        rows = abridged(
            self.rows, min(MOST_ROWS, len(columns) * max(int(height / (LEAST_PITCH * font.size)), 1))
        )
        length = math.ceil(len(rows) / len(columns))
        pitch = min(height / length, MOST_PITCH * font.size)
        labels = max(
            replace(font, bold=row.bold).width(text) for row in rows for text in (row.label, row.below)
        )
        notes = max(replace(font, bold=row.bold).width(row.note) for row in rows)
        margins = (
            min(labels, self.label_share * columns[0].width) + 1.3 * font.size,
            min(notes, columns[0].width / 4) + font.size,
        )
        for k, column in enumerate(columns):
            part = rows[k * length : (k + 1) * length]
            if part:
                axes = self._draw_column(
                    canvas, replace(column, height=pitch * len(part)), part, margins, font
                )
                axes.tick_params(labeltop=tall)

    def _columns(self, width: float, font: Font) -> int:
        fitting = int((width / font.size + GAP) / (self.column_width + GAP))
        return max(1, min(fitting, math.ceil(len(self.rows) / self.least_rows)))

    def _draw_column(
        self, canvas: Canvas, box: Box, rows: Sequence[Row], margins: tuple[float, float], font: Font
    ) -> Axes:
        pitch = box.height / len(rows)
        padding = 0.35 * font.size
        canvas.fill([Box(box.x, box.y + k * pitch, box.width, pitch) for k in range(0, len(rows), 2)], BAND)
        for k, row in enumerate(rows):
            y = box.y + (k + 0.5) * pitch
            own = replace(font, bold=row.bold)
            room = margins[0] - 1.3 * font.size
            shift = 0.58 * font.size if row.below else 0
            canvas.text(box.x + padding, y - shift, own.fit(row.label, room), own)
            if row.below:
                quiet = replace(font, size=0.9 * font.size, colour=MUTED)
                canvas.text(box.x + padding, y + shift, quiet.fit(row.below, room), quiet)
            if row.note:
                note = own.fit(row.note, margins[1] - font.size)
                canvas.text(box.right - padding, y, note, replace(own, colour=row.note_colour), "right")
        area = box.inset(left=margins[0], right=margins[1])
        axes = canvas.axes(area, 0.92 * font.size)
        self.scale.along_x(axes, area.width, font)
        axes.set_yticks([])
        axes.set_ylim(len(rows) - 0.5, -0.5)
        if self.reference is not None:
            axes.axvline(self.reference, color=MUTED, linewidth=1, zorder=1.8)
        _draw_marks(axes, rows, font)
        return axes


def _draw_marks(axes: Axes, rows: Sequence[Row], font: Font) -> None:
    dots: dict[Style, list[tuple[float, float]]] = {}
    for k, row in enumerate(rows):
        for mark in row.marks:
            y = k + mark.lane
            if mark.start is None:
                dots.setdefault(mark.style, []).append((mark.value, y))
                continue
            top, bottom = y - mark.thickness / 2, y + mark.thickness / 2
            axes.fill(
                (mark.start, mark.value, mark.value, mark.start),
                (top, top, bottom, bottom),
                facecolor=mark.style.colour if mark.style.fill == "full" else "white",
                edgecolor=mark.style.colour,
                linewidth=0.7,
                zorder=1.9,
            )
    for style, points in sorted(dots.items(), key=lambda item: item[0].scale):
        axes.plot(*zip(*points, strict=True), clip_on=False, **style.properties(0.55 * font.size))
