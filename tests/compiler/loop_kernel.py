"""A loop kernel as data: its parameters, its text, and the launches that suit it."""

from __future__ import annotations

import math
import random
from collections.abc import Callable
from dataclasses import dataclass, field

Sizes = dict[str, int]  # the integer arguments of one launch, by name

LARGE = 300_000  # iterations of the one launch that is long enough to start every thread
CHECKED = 20_000  # the same, where the check device has to run it


@dataclass(frozen=True)
class Element:
    name: str
    codes: str  # a letter for each scalar within it, and x for each byte of padding, as in Python's struct
    members: tuple[str, ...] = ("",)

    @property
    def real(self) -> bool:
        return self.codes[0] in "fd"


F32, F64 = Element("float", "f"), Element("double", "d")
I8, U8 = Element("int8_t", "b"), Element("uint8_t", "B")
I16, U16 = Element("int16_t", "h"), Element("uint16_t", "H")
I32, U32 = Element("int32_t", "i"), Element("uint32_t", "I")
I64, U64 = Element("int64_t", "q"), Element("uint64_t", "Q")
CF32, CF64 = Element("pith_cf32", "ff", (".re", ".im")), Element("pith_cf64", "dd", (".re", ".im"))
PIXEL, POINT = Element("pixel", "BBB", (".r", ".g", ".b")), Element("point", "fff", (".x", ".y", ".z"))
LOCATED = {
    F32: Element("pith_loc_f32", "fxxxxq"),
    F64: Element("pith_loc_f64", "dq"),
    U32: Element("pith_loc_u32", "Ixxxxq"),
    U64: Element("pith_loc_u64", "Qq"),
}


@dataclass(frozen=True)
class Extent:
    """The integer parameter `name`, times `times`, plus `plus`; without a name, a constant."""

    name: str = ""
    plus: int = 0
    times: int = 1

    def __str__(self) -> str:
        if not self.name:
            return str(self.plus)
        text = self.name if self.times == 1 else f"{self.times} * {self.name}"
        text += f" + {self.plus}" if self.plus else ""
        return text if text == self.name else f"({text})"

    def of(self, sizes: Sizes) -> int:
        return self.times * sizes.get(self.name, 0) + self.plus


@dataclass(frozen=True)
class Number:
    """An integer parameter. `draw` is told whether the launch is the large one; the range sets the others."""

    name: str
    mode: str
    type: str
    draw: Callable[[bool], int] | None


@dataclass
class View:
    """A view, or an array of results if `mode` is a reducer's."""

    name: str
    mode: str
    element: Element
    extents: list[Extent]
    ranked: bool = False  # reached by PITH_AT, and so of any layout
    grouped: bool = False  # a field of the struct of views, g
    aliased: bool = False
    overlaps: tuple[View, int] | None = None  # may be that view, or it moved one along that dimension
    fill: str = "ORDINARY"  # see loop_harness.h
    low: int = 0
    high: Extent = field(default_factory=Extent)
    identity: str = ""  # of a reducer, as an initialiser

    @property
    def path(self) -> str:
        return f"g.{self.name}" if self.grouped else self.name

    @property
    def order_matters(self) -> bool:
        """Even a real minimum depends on the order of its terms, through the sign of zero."""
        return self.mode in ("SUM", "MIN", "MAX") and self.element.real

    def declaration(self) -> str:
        options = [f"RANK({len(self.extents)})"] * self.ranked + ["ALIASED"] * self.aliased
        options += [f"ELEMENTS({self.extents[0]})"] if self.identity and self.extents else []
        return f"({', '.join([self.mode, self.element.name, self.name, *options])})"


@dataclass(frozen=True)
class Axis:
    """A dimension of the range. The body turns its index into cells of a grid with the extents `sizes`."""

    index: str
    sizes: list[str]  # more than one if the index is flat
    origin: str = ""  # the parameter that holds the index of cell 0
    guarded: bool = False  # the body skips indices outside the grid
    margin: int = 0  # cells at each end that the range must leave out


@dataclass(frozen=True)
class Placement:
    """Where a view lies within a larger one, all of which is compared."""

    owner: int  # the view whose memory it is
    column_major: bool
    whole: list[int]
    first: list[int]
    step: list[int]
    extent: list[int]


@dataclass(frozen=True)
class Launch:
    ranges: list[tuple[int, int]]
    tiles: list[int]
    grain: int  # of a dynamic schedule, or 0 for the default one
    large: bool
    sizes: Sizes
    placements: list[Placement]


@dataclass
class LoopKernel:
    seed: int
    name: str
    shape: str = ""
    axes: list[Axis] = field(default_factory=list)
    numbers: list[Number] = field(default_factory=list)
    views: list[View] = field(default_factory=list)
    helpers: dict[str, str] = field(default_factory=dict)
    body: list[str] = field(default_factory=list)
    quadratic: bool = False  # an inner loop is as long as a side of the grid

    @property
    def text(self) -> str:
        lines = [f"/* {self.shape} */", *self.helpers.values()]
        parameters = [f"({number.mode}, {number.type}, {number.name})" for number in self.numbers]
        parameters += [view.declaration() for view in self.views if not view.grouped]
        if fields := [view.declaration() for view in self.views if view.grouped]:
            lines += [f"PITH_VIEWS({self.name}_group, {', '.join(fields)});"]
            parameters += [f"(VIEWS, {self.name}_group, g)"]
        pattern = "PITH_REDUCE" if any(view.identity for view in self.views) else "PITH_FOR"
        pattern += f"_{len(self.axes)}D" if len(self.axes) > 1 else ""
        rows = [", ".join(parameters[k : k + 4]) for k in range(0, len(parameters), 4)]
        head = f"{pattern}({self.name}, {', '.join(axis.index for axis in self.axes)}, "
        return "\n".join([*lines, head + ",\n        ".join(rows) + ")", "{", *self.body, "}\n"])


class Planner:
    """Draws the launches of a kernel."""

    def __init__(self, kernel: LoopKernel) -> None:
        self.kernel, self.random = kernel, random.Random(f"launches of {kernel.seed}")
        self.names = [size for axis in kernel.axes for size in axis.sizes]

    def launches(self) -> list[Launch]:
        """The order is random and one launch is repeated, for compilers that specialise on what they see."""
        draw = self.random.randint
        rows = [draw(1, 4), draw(3, 8), draw(31, 35), draw(63, 72), draw(290, 310)]
        launches = [self.launch(self.small_grid(row), large=False) for row in rows]
        launches += [self.launch(self.large_grid(), large=True)]
        self.random.shuffle(launches)
        again = self.random.choice([k for k, launch in enumerate(launches) if not launch.large])
        launches.insert(again, launches[again])
        return launches

    def small_grid(self, row: int) -> list[int]:
        grid = [row]
        while len(grid) < len(self.names):
            fitting = [n for n in (1, 2, 3, 4, 5, 7, 9, 18, 37, 67) if n * math.prod(grid) <= 3000]
            grid.insert(0, self.random.choice(fitting))
        return grid

    def large_grid(self) -> list[int]:
        rank = len(self.names)
        cells = CHECKED if any(view.order_matters for view in self.kernel.views) else LARGE
        if self.kernel.quadratic:
            cells = round(cells ** (rank / (rank + 1)))
        side = round(cells ** (1 / rank))
        grid = [side + self.random.randint(-1, 2) for _ in range(rank - 1)]
        if grid and not self.kernel.quadratic:
            grid[-1] = self.random.choice([grid[-1], grid[-1], self.random.randint(2, 8), 64])
        return [max(1, cells // math.prod(grid)) + self.random.randint(0, 3), *grid]

    def launch(self, grid: list[int], large: bool) -> Launch:
        choice = self.random.choice
        sizes = dict(zip(self.names, grid, strict=True))
        sizes |= {number.name: number.draw(large) for number in self.kernel.numbers if number.draw}
        ranges = [self.range(axis, sizes) for axis in self.kernel.axes]
        tiled = len(ranges) in (2, 3) and self.random.random() < 0.2
        tiles = [choice([0, 1, 2, 3, 8, 16]) for _ in ranges] if tiled else []
        dense = self.random.random() < 0.4  # since one odd view is enough to leave a fast version
        placements: list[Placement] = []
        for view in self.kernel.views:
            placements.append(self.place(view, sizes, dense, placements))
        return Launch(ranges, tiles, choice([0, 0, 0, 0, 1, 1000]), large, sizes, placements)

    def range(self, axis: Axis, sizes: Sizes) -> tuple[int, int]:
        cells = math.prod(sizes[name] for name in axis.sizes)
        begin, end = axis.margin, cells - axis.margin
        if self.random.random() < 0.4:
            trims = [0, 1, 2, cells // 5] if cells > 4 else [0, 0, 0, 1]
            begin, end = begin + self.random.choice(trims), end - self.random.choice(trims)
        if axis.guarded:
            begin, end = begin - self.random.choice([0, 1, 3]), end + self.random.choice([0, 1, 5])
        origin = sizes.get(axis.origin, 0)
        return origin + begin, origin + max(begin, end)

    def place(self, view: View, sizes: Sizes, dense: bool, earlier: list[Placement]) -> Placement:
        choice = self.random.choice
        extents = [extent.of(sizes) for extent in view.extents]
        if view.overlaps and self.random.random() < 0.7:
            other, dimension = view.overlaps
            base, shift = earlier[self.kernel.views.index(other)], choice([0, 1])
            first = list(base.first)
            if view.ranked:
                first[dimension] += shift * base.step[dimension]
            else:
                first[0] += shift * math.prod(extents[dimension + 1 :])
            return Placement(base.owner, base.column_major, base.whole, first, base.step, base.extent)

        if not view.ranked:
            count = math.prod(extents)
            before = 0 if dense or view.identity else choice([0, 1, 3, 16])
            after = 0 if view.identity else count if view.aliased else choice([0, 17])
            return Placement(len(earlier), False, [before + count + after], [before], [1], [count])
        first, step, spare = [0] * len(extents), [1] * len(extents), [int(view.aliased)] * len(extents)
        for _ in range(0 if dense else choice([0, 1, 2])):
            d = choice([-1, self.random.randrange(len(extents))])
            first[d], step[d], spare[d] = choice([0, 1, 3]), choice([1, 1, 2]), choice([1, 2])
        whole = [f + s * (n + more) for f, s, n, more in zip(first, step, extents, spare, strict=True)]
        return Placement(len(earlier), not dense and self.random.random() < 0.35, whole, first, step, extents)
