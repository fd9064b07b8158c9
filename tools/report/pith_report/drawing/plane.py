"""Charts of one quantity against another: lines, points, and labels wherever there is room for them."""

import itertools
import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from .canvas import INK, MUTED, Box, Canvas, Font, Style
from .chart import Chart, Scale


@dataclass(frozen=True)
class Point:
    x: float
    y: float
    style: Style
    label: str = ""


@dataclass(frozen=True)
class Line:
    corners: Sequence[tuple[float, float]]
    colour: str = INK
    dashed: bool = False
    label: str = ""  # above its right end


@dataclass(kw_only=True)
class PlaneChart(Chart):
    x: Scale
    y: Scale
    x_title: str
    lines: Sequence[Line]
    points: Sequence[Point]

    def plot_height(self, width: float, font: Font) -> float:
        return min(max(0.42 * width, 20 * font.size), 36 * font.size)

    def plot(self, canvas: Canvas, box: Box, font: Font) -> None:
        small = replace(font, size=0.92 * font.size, colour=MUTED)
        area = box.inset(top=0.3 * font.size, right=font.size, bottom=3.2 * font.size)
        ticks = self.y.ticks(area.height, lambda _: 2.2 * font.size)
        area = area.inset(left=max((small.width(self.y.label(tick)) for tick in ticks), default=0) + 8)
        axes = canvas.axes(area, small.size)
        self.x.along_x(axes, area.width, font)
        self.y.along_y(axes, ticks)
        canvas.text(
            area.x + area.width / 2,
            box.bottom - 0.7 * font.size,
            small.fit(self.x_title, area.width),
            small,
            "center",
        )
        for line in self.lines:
            dashes = (0, (4, 3)) if line.dashed else "solid"
            axes.plot(
                *zip(*line.corners, strict=True),
                color=line.colour,
                linestyle=dashes,
                linewidth=1 if line.dashed else 1.6,
            )
        for style in dict.fromkeys(point.style for point in self.points):
            places = [(point.x, point.y) for point in self.points if point.style == style]
            axes.plot(*zip(*places, strict=True), clip_on=False, **style.properties(0.48 * font.size))
        self._draw_labels(canvas, area, small)

    def _place(self, area: Box, x: float, y: float) -> tuple[float, float]:
        return area.x + area.width * self.x.share(x), area.bottom - area.height * self.y.share(y)

    def _obstacles(self, area: Box, radius: float) -> Iterable[Box]:
        for point in self.points:
            x, y = self._place(area, point.x, point.y)
            yield Box(x - radius - 1.5, y - radius, 2 * radius + 3, 2 * radius)
        for line in self.lines:
            for a, b in itertools.pairwise(self._place(area, *corner) for corner in line.corners):
                steps = min(int(math.dist(a, b) / 5) + 1, 400)
                for k in range(steps):
                    yield Box(
                        a[0] + (b[0] - a[0]) * k / steps - 1, a[1] + (b[1] - a[1]) * k / steps - 1, 2, 2
                    )

    def _draw_labels(self, canvas: Canvas, area: Box, font: Font) -> None:
        """Each takes the first free place beside its owner. A point's label is dropped if there is none."""
        radius = 0.32 * font.size
        taken = list(self._obstacles(area, radius))
        height, gap = 1.05 * font.size, radius + 2

        def put(text: str, colour: str, corners: Iterable[tuple[float, float]]) -> None:
            for left, top in corners:
                box = Box(left, top, font.width(text), height)
                inside = (
                    area.x <= box.x
                    and box.right <= area.right + 1
                    and area.y <= box.y
                    and box.bottom <= area.bottom
                )
                if inside and not any(box.meets(other) for other in taken):
                    canvas.text(box.x, box.y + height / 2, text, replace(font, colour=colour))
                    taken.append(box.inset(left=-3, right=-3))
                    return

        for line in self.lines:
            if line.label:
                x, y = self._place(area, *line.corners[-1])
                left = x - font.width(line.label)
                put(
                    line.label,
                    INK,
                    ((left - shift, top) for shift in range(0, 160, 16) for top in (y - height - 2, y + 3)),
                )
        for point in self.points:
            if point.label:
                x, y = self._place(area, point.x, point.y)
                width = font.width(point.label)
                beside = ((x + gap, y - height / 2), (x - gap - width, y - height / 2))
                put(
                    point.label,
                    MUTED,
                    (*beside, (x - width / 2, y + gap - 1), (x - width / 2, y - gap - height + 1)),
                )
