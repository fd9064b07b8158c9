"""What all charts have: a title, a legend and scales."""

import itertools
import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator, NullLocator

from .canvas import LEADING, MUTED, Box, Canvas, Font, Legend, Style

LOG_STEPS = (
    (1, 1.1, 1.2, 1.5, 2, 3, 4, 5, 6, 7, 8, 9),
    (1, 1.2, 1.5, 2, 3, 4, 6, 8),
    (1, 1.5, 2, 3, 5, 7),
    (1, 2, 5),
    (1, 3),
)


@dataclass(frozen=True)
class Scale:
    low: float
    high: float
    label: Callable[[float], str]
    logarithmic: bool = True
    stops: Sequence[float] = ()  # in place of round numbers
    bare: bool = False  # without ticks

    @staticmethod
    def around(values: Iterable[float], label: Callable[[float], str], margin: float = 0.05) -> "Scale":
        """Logarithmic, with a margin as a share of the span."""
        ordered = sorted(values)
        slack = max((ordered[-1] / ordered[0]) ** margin, 1.08)
        return Scale(ordered[0] / slack, ordered[-1] * slack, label)

    def share(self, value: float) -> float:
        """How far along the scale a value lies."""
        if self.logarithmic:
            return math.log(value / self.low) / math.log(self.high / self.low)
        return (value - self.low) / (self.high - self.low)

    def ticks(self, length: float, room: Callable[[str], float]) -> list[float]:
        """The finest round values whose labels, each taking `room`, fit into `length`."""
        for values in self._candidates():
            ticks = [value for value in values if self.low <= value <= self.high]
            if all(
                length * (self.share(b) - self.share(a)) >= (room(self.label(a)) + room(self.label(b))) / 2
                for a, b in itertools.pairwise(ticks)
            ):
                return ticks
        return []

    def _candidates(self) -> Iterable[Sequence[float]]:
        if self.bare:
            yield ()
        elif self.stops:
            yield from (self.stops[::-stride][::-1] for stride in range(1, len(self.stops) + 1))
        elif self.logarithmic:
            powers = range(math.floor(math.log10(self.low)), math.ceil(math.log10(self.high)) + 1)
            yield from ([step * 10.0**power for power in powers for step in steps] for steps in LOG_STEPS)
            yield from (
                [10.0**power for power in powers if power % stride == 0] for stride in (1, 2, 3, 6, 12, 24)
            )
        else:
            for bins in (8, 6, 4, 3, 2):
                yield list(MaxNLocator(bins, steps=[1, 2, 2.5, 5, 10]).tick_values(self.low, self.high))

    def along_x(self, axes: Axes, length: float, font: Font) -> None:
        ticks = self.ticks(length, lambda text: font.width(text) + font.size)
        axes.set_xscale("log" if self.logarithmic else "linear")
        axes.set_xticks(ticks, [self.label(tick) for tick in ticks])
        axes.xaxis.set_minor_locator(NullLocator())
        axes.set_xlim(self.low, self.high)
        axes.xaxis.grid(True)

    def along_y(self, axes: Axes, ticks: Sequence[float]) -> None:
        axes.set_yscale("log" if self.logarithmic else "linear")
        axes.set_yticks(ticks, [self.label(tick) for tick in ticks])
        axes.yaxis.set_minor_locator(NullLocator())
        axes.set_ylim(self.low, self.high)
        axes.yaxis.grid(True)


@dataclass(kw_only=True)
class Chart(ABC):
    name: str  # of its file
    title: str
    legend: Legend = ()
    width: int = 3  # on the page: 1 is a third, 2 a half and 3 all of it

    @abstractmethod
    def plot_height(self, width: float, font: Font) -> float:
        """What the plot would like at this width."""

    @abstractmethod
    def plot(self, canvas: Canvas, box: Box, font: Font) -> None:
        """Stays within the box, whatever its size."""

    def draw(self, canvas: Canvas, box: Box, font: Font) -> None:
        rest = canvas.paragraph(box, self.title, replace(font, bold=True), most_lines=3)
        for x, y, text, style in self._legend_places(box.width, font):
            canvas.mark(box.x + x + 0.4 * font.size, rest.y + y, style, 0.55 * font.size)
            canvas.text(box.x + x + 1.1 * font.size, rest.y + y, text, replace(font, colour=MUTED))
        self.plot(canvas, box.inset(top=self._heading_height(box.width, font)), font)

    def font_size(self, box: Box, largest: float, smallest: float) -> float:
        """The largest at which the chart is at ease in the box."""
        size = largest
        while size > smallest and not self._at_ease(box, Font(size)):
            size -= 0.5
        return size

    def _at_ease(self, box: Box, font: Font) -> bool:
        height = self._heading_height(box.width, font) + 0.92 * self.plot_height(box.width, font)
        return height <= box.height and box.width >= 28 * font.size

    def alone(self, width: float) -> Canvas:
        font = Font(12)
        margin = 8
        inner = width - 2 * margin
        canvas = Canvas(width, self._heading_height(inner, font) + self.plot_height(inner, font) + 2 * margin)
        self.draw(canvas, canvas.box.inset(margin, margin, margin, margin), font)
        return canvas

    def svg(self, width: float) -> bytes:
        return self.alone(width).svg(self.title)

    def _heading_height(self, width: float, font: Font) -> float:
        lines = replace(font, bold=True).wrap(self.title, width, most_lines=3)
        legend = max((y + 0.7 * font.size for _, y, _, _ in self._legend_places(width, font)), default=0)
        return (len(lines) * LEADING + 0.7) * font.size + legend

    def _legend_places(self, width: float, font: Font) -> Iterable[tuple[float, float, str, Style]]:
        x, y = 0.0, 0.9 * font.size
        for label, style in self.legend:
            text = font.fit(label, width - 1.1 * font.size)
            needed = 1.1 * font.size + font.width(text)
            if x and x + needed > width:
                x, y = 0, y + LEADING * font.size
            yield x, y, text, style
            x += needed + 1.3 * font.size
